import Foundation
import GearbusDatabase
import GearbusTestSupport
import Testing

@Suite struct ErasureTests {
  private let sharing: SharingFixture
  private var member: ServiceClient { sharing.member }

  /// Has a link and a mail of somebody else's, which no erasure may touch.
  init() async throws {
    sharing = try await SharingFixture()
    try await sharing.admin.call(CreateLink(kind: .text, text: "Kept", title: "Kept"))
    try await sharing.admin.call(
      Share(content: Sample.note, channel: .email, to: ["other@example.edu"], title: "Kept"))
  }

  private func expectOnlyOthersDataLeft() async throws {
    #expect(try await sharing.deliveries().map(\.subject) == ["Kept"])
    #expect(try await sharing.admin.call(ListLinks(all: true)).items.map(\.title) == ["Kept"])
    #expect(try await sharing.filedMails().count == 1)
    #expect(try await sharing.database.read { try $0.count("gearbus_files") } == 0)
  }

  @Test(arguments: [false, true])
  func aPersonsAgreementsLinksAndMailsGoAndTheHashStays(isMissedInTheFeed: Bool) async throws {
    let agreement = GetAgreement(booking: Sample.booking.id)
    let hash = try await member.call(agreement).sha256
    let link = try await sharing.staff.call(
      CreateLink(kind: .agreement, booking: Sample.booking.id),
      options: CallOptions(idempotencyKey: "key"))
    try await sharing.staff.call(CreateLink(kind: .calendar, person: Sample.person.id))
    try await sharing.changeBooking()
    #expect(try await sharing.filedMails().count == 2)

    sharing.peers.people.withLock { $0[0].erasedAt = Sample.now }
    sharing.peers.inventoryFeed.add(
      ErasePerson.changeKind, Sample.person.id, missed: isMissedInTheFeed)
    try await expectOnlyOthersDataLeft()
    let refusal = await failure { try await member.call(agreement) }
    #expect(refusal?.status == .notFound && refusal?.details["sha256"] == .string(hash))
    let replies: [Data] = try await sharing.database.read {
      try $0.rows("SELECT reply FROM gearbus_keys") { try $0["reply"] }
    }
    #expect(!replies.contains { $0.range(of: Data(link.id.description.utf8)) != nil })
  }

  @Test func anAccountsUploadsLinksAndMailsGo() async throws {
    let file = try await member.upload(Data([1]), named: "a", to: "sharing")
    try await member.call(CreateLink(kind: .file, file: file.id))
    try await member.call(Share(content: Sample.note, channel: .email))
    sharing.peers.crew.withLock {
      $0 = [CrewMate(account: "member", name: "Sample Student", level: 1, status: .accepted)]
    }
    try await sharing.staff.call(Share(content: Sample.note, channel: .crew))
    #expect(try await sharing.filedMails().count == 2)
    sharing.peers.authFeed.add(EraseAccount.changeKind, "member")
    try await expectOnlyOthersDataLeft()
  }

  @Test func noAgreementIsDrawnForSomebodyWhoHasBeenErased() async throws {
    sharing.peers.handOvers.withLock { $0[0].person.erasedAt = Sample.now }
    sharing.peers.inventoryFeed.add("handOver", Sample.handOver.id)
    #expect(await member.status(of: GetAgreement(booking: Sample.booking.id)) == .notFound)
    try await expectOnlyOthersDataLeft()
  }
}
