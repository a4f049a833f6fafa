import Foundation
import GearbusDatabase
import GearbusTestSupport
import Testing

@testable import GearbusSharing

@Suite struct ChannelTests {
  private static let booking = ShareContent(kind: .booking, booking: Sample.booking.id)
  private let sharing: SharingFixture
  private var member: ServiceClient { sharing.member }

  init() async throws { sharing = try await SharingFixture() }

  private func addMates(_ ids: Account.ID...) {
    sharing.peers.crew.withLock {
      $0 = ids.map { CrewMate(account: $0, name: "Sample mate", level: 1, status: .accepted) }
    }
  }

  private func channels(
    _ client: ServiceClient, for content: ShareContent = Sample.note, exclude: [ShareChannel]? = nil
  ) async throws -> [ShareChannel] {
    try await client.call(ListChannels(content: content, exclude: exclude)).channels.map(\.channel)
  }

  @Test func onlyTheChannelsThatFitTheCallerAreOffered() async throws {
    let desk = sharing.bus.client(as: .desk)
    #expect(try await channels(member) == [.link, .email, .download])
    #expect(try await channels(desk) == [.link, .download])
    #expect(try await channels(sharing.staff) == [.link, .email, .download])
    addMates("mate")
    #expect(try await channels(member, exclude: [.email]) == [.link, .download, .crew])
    let offers = try await desk.call(ListChannels(content: Self.booking, extra: [Self.booking]))
    #expect(
      offers.channels.first { $0.channel == .email }?.targets == [
        .init(id: "student@example.edu", name: "Sample Student")
      ])
  }

  @Test func contentIsLookedUpAsTheCaller() async throws {
    try await member.call(
      Share(
        content: Self.booking,
        extra: [
          ShareContent(kind: .agreement, booking: Sample.booking.id),
          ShareContent(kind: .calendar, person: Sample.person.id),
        ], channel: .link))
    let lookUps = sharing.peers.stubs.requests.filter {
      !["inventory.changes", "inventory.listRooms"].contains($0.operation)
    }
    #expect(lookUps.map(\.headers.token) == Array(repeating: member.headers.token, count: 4))
    #expect(await member.status(of: CreateLink(kind: .booking, booking: "other")) == .notFound)
  }

  @Test func aDownloadHasAnAttachmentForEachItem() async throws {
    let file = try await member.upload(Data([0, 255]), named: "a.bin", to: "sharing")
    let response = try await member.send(
      Share(content: Sample.note, extra: [.init(kind: .file, file: file.id)], channel: .download))
    #expect(response.reply.files.map(\.fileName) == ["text.txt", "a.bin"])
    #expect(response.attachments == [Data("Call time is 7:00.".utf8), Data([0, 255])])
  }

  @Test func filesOfMoreThanFifteenMebibytesGoOnlyByLink() async throws {
    let file = try await member.upload(Data(count: 1 << 20), named: "a", to: "sharing")
    let content = ShareContent(kind: .file, file: file.id)
    func offered(copies: Int) async throws -> [ShareChannel] {
      let extra = Array(repeating: content, count: copies - 1)
      return try await member.call(ListChannels(content: content, extra: extra)).channels
        .map(\.channel)
    }
    #expect(try await offered(copies: 15) == [.link, .email, .download])
    #expect(try await offered(copies: 16) == [.link])
  }

  @Test func aCrewMateReceivesWhatIsSharedWithThemUntilItIsRevoked() async throws {
    addMates("desk", "other")
    var share = Share(content: Sample.note, channel: .crew)
    #expect(await member.refusedField(of: share) == "to")
    share.to = ["desk", "stranger"]
    #expect(await member.refusedField(of: share) == "to[1]")
    share.to = ["desk"]
    let links = try await member.call(share).links
    let mate = sharing.bus.client(as: .desk)
    #expect(try await mate.call(ListReceived()).items == links && links.count == 1)
    #expect(try await sharing.admin.call(ListReceived()).items == [])
    try await member.call(RevokeLink(id: links[0].id))
    #expect(try await mate.call(ListReceived()).items == [])
  }

  @Test func turningLinksOffClosesThemButNotThoseOfACrew() async throws {
    addMates("mate")
    let link = try await member.call(Share(content: Sample.note, channel: .link)).links[0]
    let mates = try await member.call(Share(content: Sample.note, channel: .crew)).links[0]
    try await sharing.admin.call(UpdateSharingSettings(disabledChannels: [.link]))
    #expect(try await channels(member) == [.email, .download, .crew])
    #expect(await member.status(of: Share(content: Sample.note, channel: .link)) == .forbidden)
    #expect(await sharing.status(ofOpening: link) == .notFound)
    #expect(await sharing.status(ofOpening: mates) == .ok)
  }

  @Test func aMemberMailsOnlyTheirOwnAddressAndStaffAnyThatIsWellFormed() async throws {
    func mail(_ address: String) -> Share {
      Share(content: Sample.note, channel: .email, to: [address])
    }
    #expect(await member.status(of: mail("stranger@example.org")) == .forbidden)
    #expect(await sharing.staff.status(of: mail("a@example.org>,<b@example.org")) == .invalid)
    try await member.call(mail("STUDENT@example.edu"))
    try await sharing.staff.call(mail("stranger@example.org"))
    #expect(
      try await sharing.mails().map(\.to).sorted() == [
        "stranger@example.org", "student@example.edu",
      ])
  }

  @Test func aMemberSendsThirtyMailsInADay() async throws {
    func status(sending count: Int) async -> Status {
      let to = Array(repeating: "student@example.edu", count: count)
      return await member.status(of: Share(content: Sample.note, channel: .email, to: to))
    }
    #expect(await status(sending: 20) == .ok)
    #expect(await status(sending: 11) == .rateLimited)
    #expect(await status(sending: 10) == .ok)
    sharing.clock.advance(by: .days(1))
    #expect(await status(sending: 1) == .ok)
  }
}
