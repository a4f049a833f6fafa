import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct ShareTests {
  private static let note = ShareContent(kind: .text, text: "Call time is 7:00.")
  private let campus: Campus
  private let storage: TestStorage
  private var owner: ServiceClient { campus.owner.client }

  init() async throws {
    storage = try TestStorage(lasting: true)
    campus = try await Campus(storage: storage)
  }

  private func open(_ link: ShareLink, item: Int? = nil) async throws -> Data {
    try await campus.bus.client().send(
      OpenLink(secret: String(link.url.split(separator: "/").last ?? ""), item: item)
    ).attachments[0]
  }

  private func subjects(until count: Int) async throws -> [String] {
    var filed: [QueuedDelivery] = []
    _ = try await eventually {
      filed = try await campus.signIn("admin").call(ListDeliveries(status: .filed)).items
      return filed.count >= count
    }
    return filed.map(\.subject).sorted()
  }

  @Test func nobodySharesWhatTheyMayNotRead() async throws {
    try await campus.checkOut("CAM-001")
    let mate = try await campus.addMate("mate")
    let file = try await owner.upload(Data([1]), named: "f", to: "sharing").id
    try await owner.call(NameCrewMate(id: campus.booking, mate: mate.id, may: .see))
    let refused = [
      ShareContent(kind: .agreement, booking: campus.booking),
      ShareContent(kind: .file, file: file), ShareContent(kind: .calendar, person: campus.person),
      ShareContent(kind: .calendar, model: campus.model), ShareContent(kind: .calendar),
    ]
    for content in refused {
      #expect(
        await [.notFound, .forbidden].contains(
          status(Share(content: Self.note, extra: [content], channel: .download), mate.client)),
        "\(content)")
    }
    #expect(
      await status(GetDocument(booking: campus.booking, kind: .receipt), mate.client) == .forbidden)
  }

  @Test func aMemberCannotMailAStrangerEvenByTheirProfile() async throws {
    try await owner.call(UpdateProfile(email: "stranger@example.org"))
    #expect(
      await status(Share(content: Self.note, channel: .email, to: ["stranger@example.org"]), owner)
        == .forbidden)
    #expect(await status(Share(content: Self.note, channel: .email), owner) == .ok)
  }

  @Test func aCrewMateReceivesASmoothedDrawing() async throws {
    let mate = try await campus.addMate("mate")
    try await owner.call(
      Share(
        content: ShareContent(kind: .drawing, strokes: Campus.signature.strokes), channel: .crew,
        to: [mate.id.description]))
    #expect(
      try await open(mate.client.call(ListReceived()).items[0], item: 0).dropFirst().starts(
        with: "PNG".utf8))
  }

  @Test func aCancelledBookingKeepsItsUIDAndAFeedEndsWithItsMakersRole() async throws {
    func events(_ link: ShareLink) async throws -> String {
      let script =
        "import icalendar\nfor e in icalendar.Calendar.from_ical(open(path, 'rb').read()).walk('VEVENT'): print(e['UID'], e['SEQUENCE'], e['STATUS'], e['SUMMARY'], e.decoded('DTEND'))"
      return try await python(script, on: open(link, item: 0)).output
    }
    let worker = try await campus.add("worker", .desk)
    let room = try await worker.client.call(CreateLink(kind: .calendar))
    let model = try await campus.admin.call(CreateLink(kind: .calendar, model: campus.model))
    let own = try await owner.call(CreateLink(kind: .calendar))
    #expect(
      try await events(own)
        == "\(campus.booking)@gearbus 1 CONFIRMED 2 × Camera 2031-03-03 12:00:00+00:00\n")
    try await owner.call(CancelBooking(id: campus.booking))
    for link in [room, model] {
      #expect(
        try await events(link)
          == "\(campus.booking)@gearbus 2 CANCELLED Private Name: 2 × Camera 2031-03-03 12:00:00+00:00\n"
      )
    }
    #expect(
      try await events(campus.admin.call(CreateLink(room: campus.rooms[1], kind: .calendar))) == "")
    try await campus.admin.call(SetRole(id: worker.id, role: .member, inRoom: campus.rooms[0]))
    #expect(await failure { try await open(room) }?.status == .notFound)
  }

  @Test func aLoansMailsAreFiledInTheRoomsOwnWordsAndAnImportSendsNone() async throws {
    let admin = campus.admin
    #expect(
      await failure {
        try await admin.call(
          UpdateDocumentSettings(texts: [MailText(kind: .overdue, body: "{link}")]))
      }?.field == "texts[0].body")
    try await admin.call(
      UpdateDocumentSettings(texts: [
        MailText(kind: .overdue, subject: "{name}, bring back {number}")
      ]))
    _ = try await admin.send(
      ImportFile(),
      attachments: [
        Data(
          "Model,Tags,Borrower,Email,From,To\nCamera,,New One,n@example.edu,2031-05-01,2031-05-02"
            .utf8)
      ])
    #expect(try await subjects(until: 1) == ["Booking 1 is confirmed"])
    try await campus.checkOut("CAM-001")
    _ = try await subjects(until: 2)
    campus.clock.advance(by: .hours(25))
    _ = try await subjects(until: 3)
    campus.clock.advance(by: .hours(25))
    #expect(
      try await subjects(until: 4) == [
        "Booking 1 is confirmed", "Booking 1 is due back 2031-03-03 12:00",
        "Private Name, bring back 1", "Your agreement for booking 1",
      ])
    #expect(
      try FileManager.default.contentsOfDirectory(atPath: #require(storage.folder).path + "/mail")
        .count { $0.hasSuffix(".eml") } == 4)
    #expect(
      try await campus.signIn("admin").call(GetSharingSettings()).warnings.first?.contains(".eml")
        == true)
  }
}
