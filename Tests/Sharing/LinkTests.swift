import Foundation
import GearbusDatabase
import GearbusTestSupport
import Testing

@Suite struct LinkTests {
  private static let text = CreateLink(kind: .text, text: "Hello")
  private let sharing: SharingFixture
  private var member: ServiceClient { sharing.member }

  init() async throws { sharing = try await SharingFixture() }

  @Test func aPageShowsEachItemAndUsersTextOnlyAsText() async throws {
    let link = try await member.call(
      Share(
        content: ShareContent(kind: .text, text: "<script>1</script>"),
        extra: [
          ShareContent(kind: .booking, booking: Sample.booking.id),
          ShareContent(kind: .drawing, strokes: Sample.strokes),
        ], channel: .link, title: "<b>", message: "<i>See you", expiresAt: Sample.now + .days(1))
    ).links[0]
    let page = try await sharing.text(of: link)
    for shown in [
      "&#60;script&#62;", "&#60;b&#62;", "&#60;i&#62;See you", "2 × Camera", "40.00 USD",
      "Shared by member", "until 2031-03-02", "/2\" alt=\"A drawing\"",
    ] { #expect(page.contains(shown)) }
    for markup in ["<script", "<b>", "<i>"] { #expect(!page.contains(markup)) }
    #expect(try await sharing.text(of: link, item: 0) == "<script>1</script>")
    #expect(try await sharing.open(link, item: 1).reply.document.fileName == "booking-7.pdf")
    #expect(try await sharing.open(link, item: 2).attachments == [StubPeers.picture])
    #expect(await sharing.status(ofOpening: link, item: 3) == .notFound)
  }

  @Test func eachOpeningIsCountedUnlessItIsPartOfAnother() async throws {
    let link = try await member.call(Self.text)
    _ = try await sharing.open(link, item: 0, counts: false)
    _ = try await sharing.open(link, item: 0, offset: 1)
    #expect(try await member.call(ListLinks()).items.map(\.views) == [0])
    #expect(try await sharing.open(link).reply.isPage)
    #expect(try await !sharing.open(link, item: 0).reply.isPage)
    #expect(try await eventually { try await member.call(ListLinks()).items.map(\.views) == [2] })
  }

  @Test func aLinkOpensEvenWhenItsViewCannotBeWritten() async throws {
    let link = try await member.call(Self.text)
    try await sharing.database.write {
      try $0.runScript("ALTER TABLE links ADD COLUMN unopened BIGINT CHECK (views = 0)")
    }
    #expect(try await sharing.text(of: link, item: 0) == "Hello")
    #expect(try await member.call(ListLinks()).items.map(\.views) == [0])
  }

  @Test func aLinkEndsAtItsTimeAndIsListedForThirtyMoreDays() async throws {
    var request = Self.text
    request.expiresAt = Sample.now
    #expect(await member.refusedField(of: request) == "expiresAt")
    request.expiresAt = Sample.now + .minutes(5)
    let link = try await member.call(request)
    sharing.clock.advance(by: .seconds(299))
    #expect(await sharing.status(ofOpening: link) == .ok)
    sharing.clock.advance(by: .seconds(1))
    #expect(await sharing.status(ofOpening: link) == .notFound)
    sharing.clock.advance(by: .days(30))
    let second = try await member.call(Self.text)
    #expect(try await member.call(ListLinks()).items.map(\.id) == [second.id, link.id])
    sharing.clock.advance(by: .seconds(1))
    let third = try await member.call(Self.text)
    #expect(try await member.call(ListLinks()).items.map(\.id) == [third.id, second.id])
  }

  @Test func onlyItsMakerAndItsRoomsStaffListAndRevokeALink() async throws {
    let note = try await member.call(Self.text)
    let booking = try await member.call(CreateLink(kind: .booking, booking: Sample.booking.id))
    let outsider = sharing.bus.client(as: .staff, in: Sample.otherRoom)
    #expect(try await sharing.staff.call(ListLinks()).items == [])
    #expect(try await sharing.staff.call(ListLinks(all: true)).items == [booking])
    #expect(try await outsider.call(ListLinks(all: true)).items == [])
    #expect(try await sharing.admin.call(ListLinks(kind: .text, all: true)).items == [note])
    #expect(await outsider.status(of: RevokeLink(id: booking.id)) == .notFound)
    #expect(await sharing.staff.status(of: RevokeLink(id: note.id)) == .notFound)
    #expect(await sharing.status(ofOpening: note) == .ok)
    #expect(try await sharing.staff.call(RevokeLink(id: booking.id)).revokedAt == Sample.now)
    try await member.call(RevokeLink(id: note.id))
    for link in [note, booking] { #expect(await sharing.status(ofOpening: link) == .notFound) }
    #expect(try await !sharing.database.read { try $0.exists("links WHERE record LIKE '%Hello%'") })
  }

  @Test func aFileComesInChunksAndItsLinkLastsNinetyDaysAtMost() async throws {
    let data = Data(repeating: 1, count: StoredFile.chunkBytes) + [2, 3]
    let file = try await member.upload(
      data, named: "a.png", to: "sharing", contentType: "image/png")
    let link = try await member.call(
      CreateLink(kind: .file, file: file.id, expiresAt: Sample.now + .days(200)))
    #expect(link.title == "a.png" && link.expiresAt == Sample.now + .days(90))
    let page = try await sharing.text(of: link)
    #expect(page.contains("1 MB") && page.contains("<img class=\"picture\""))
    let first = try await sharing.open(link, item: 0)
    let last = try await sharing.open(link, item: 0, offset: first.reply.next)
    #expect(first.reply.document == DrawnDocument(fileName: "a.png", contentType: "image/png"))
    #expect(first.attachments[0] + last.attachments[0] == data && last.reply.next == nil)
  }

  @Test func onlyAnUploadThatIsCompleteAndOnesOwnCanBeShared() async throws {
    let begun = try await member.call(
      BeginUpload(service: "sharing", name: "a", contentType: "text/plain", size: 5))
    #expect(await member.status(of: CreateLink(kind: .file, file: begun.id)) == .conflict)
    let others = try await sharing.staff.upload(Data([1]), named: "b", to: "sharing")
    #expect(await member.status(of: CreateLink(kind: .file, file: others.id)) == .notFound)
  }

  @Test func anAgreementsLinkGivesTheSameFileAndSaysWhenItIsVoided() async throws {
    let link = try await member.call(CreateLink(kind: .agreement, booking: Sample.booking.id))
    #expect(link.title == "Loan agreement 7")
    #expect(try await sharing.text(of: link).contains("Signed on 2031-03-01 12:00 at Sample room"))
    #expect(
      try await sharing.open(link, item: 0).attachments
        == member.send(GetAgreement(booking: Sample.booking.id)).attachments)
    sharing.peers.handOvers.withLock { $0[0].voidedAt = Sample.now + .days(1) }
    #expect(try await sharing.text(of: link).contains("voided on 2031-03-02"))
  }

  @Test func aRepeatedCallMakesOneLink() async throws {
    let once = CallOptions(idempotencyKey: "key")
    let link = try await member.call(Self.text, options: once)
    #expect(try await member.call(Self.text, options: once) == link)
    #expect(try await member.call(ListLinks()).items == [link])
  }
}
