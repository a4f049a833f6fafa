import Foundation
import GearbusCrypto
import GearbusInk
import GearbusServiceHost
import GearbusSharing
import GearbusTestSupport
import Testing

private func handOver(name: String = "Sample Student", lines count: Int = 2, price: Int64 = 4550)
  throws -> HandOver
{
  let from = try Timestamp(parsing: "2031-03-08T10:00:00-05:00")
  let room = Room(
    id: "room", name: "Sample cage", timeZone: "America/New_York", currency: .dollar,
    terms: "Bring it back.\nOn time, & <b>first</b>.", version: 1)
  let lines = (1...count).map {
    Booking.Line(
      id: $0, model: "", name: "Camera \($0)", quantity: 2,
      pieces: [.init(tag: "TAG-\($0)", stage: .out), .init()],
      amount: Money(minorUnits: price))
  }
  let booking = Booking(
    id: "booking", room: room.id, number: 12, person: "person", personName: name, status: .out,
    from: from, to: from + .days(3), lines: lines,
    chargedDays: 3, currency: .dollar, total: Money(minorUnits: price * Int64(count)), version: 2)
  return HandOver(
    id: "first", sequence: 1, at: from, staff: "desk", room: room,
    person: Person(id: "person", room: room.id, name: name, version: 1), booking: booking,
    tags: lines.flatMap(\.tags),
    signature: Signature(strokes: [[InkPoint(x: 0, y: 0), InkPoint(x: 90, y: 30)]]))
}

@Suite struct AgreementTests {
  private let peers = StubServices { Issue.record("\($0) was not expected") }
  private let bus: InProcessBus
  private let lifetime: BusLifetime
  private let member: ServiceClient

  init() async throws {
    bus = InProcessBus(fallback: peers)
    lifetime = BusLifetime(bus)
    member = bus.client(as: .member)
    peers.stub(Smooth.self) { _ in Smooth.Reply(paths: ["M0 0 C30 40 60 -10 90 30"]) }
    peers.stub(ReadChanges.self) { _ in try await Latch<ReadChanges.Reply>().wait() }
    try await bus.start(.sharing, environment: .init(TestStorage()))
  }

  private func agreement(of handOver: HandOver) async throws -> Response<GetAgreement.Reply> {
    peers.stub(ListHandOvers.self) { _ in Page(items: [handOver]) }
    return try await member.send(GetAgreement(booking: "booking"))
  }

  @Test func itShowsWhatWasSignedWithTheInkAsVectors() async throws {
    let response = try await agreement(of: handOver())
    let pdf = try await ReadPDF(response.attachments[0])
    for text in [
      "Sample cage", "no. 12", "Sample Student", "2031-03-08 10:00", "2031-03-11 10:00", "Camera 2",
      "TAG-2", "1 not collected", "45.50 USD", "91.00 USD", "On time, & <b>first</b>.",
      "Page 1 of 1",
    ] {
      #expect(pdf.text.contains(text))
    }
    #expect(pdf.hasVectorInk)
    #expect(response.reply.sha256 == Digest.sha256(Array(response.attachments[0])).hex)
  }

  @Test(arguments: [
    (Signature(typedName: "S. Student"), "typed"), (Signature(witnessed: true), "itnessed"),
  ])
  func aSignatureThatWasNotDrawnIsMarkedAsSuch(signature: Signature, mark: String) async throws {
    var signed = try handOver()
    #expect(try await !pdfText(agreement(of: signed).attachments[0]).contains(mark))
    signed.id = "second"
    signed.signature = signature
    let text = try await pdfText(agreement(of: signed).attachments[0])
    #expect(text.contains(mark) && text.contains(signature.typedName ?? "desk"), "\(text)")
  }

  @Test(arguments: ["Пример Имени", "示例姓名", "نموذج", "Odd \u{FFFF} name"])
  func aNameInAnyScriptCanBeExtracted(name: String) async throws {
    let text = try await pdfText(agreement(of: handOver(name: name)).attachments[0])
    #expect(
      text.unicodeScalars.firstRange(
        of: name.replacing("\u{FFFF}", with: "\u{FFFD}").unicodeScalars) != nil)
  }

  @Test func threeHundredLinesRunOverNumberedPages() async throws {
    let text = try await pdfText(agreement(of: handOver(lines: 300)).attachments[0])
    let pages = text.count { $0 == "\u{C}" }
    #expect(
      pages > 10 && text.contains("Page \(pages) of \(pages)") && text.contains("13650.00 USD"))
    #expect(text.matches(of: /Handed over: TAG-\d+/).count == 300)
  }

  @Test(arguments: [("USD", "612 x 792"), ("EUR", "595.276 x 841.89")]) func thePaperFollowsTheRoom(
    currency: String, size: String
  ) async throws {
    var signed = try handOver()
    signed.room.currency = try Currency(parsing: currency)
    #expect(try await pdfFacts(agreement(of: signed).attachments[0]).contains(size))
  }

  @Test func aRoomWithoutPricesShowsNoMoney() async throws {
    let text = try await pdfText(agreement(of: handOver(price: 0)).attachments[0])
    #expect(!text.contains("USD") && !text.contains("Amount") && text.contains("Camera 2"))
  }

  @Test func theRowsOfTheBillAddUpToTheTotal() async throws {
    var priced = try handOver()
    priced.booking.subtotal = 9100
    priced.booking.discount = 910
    priced.booking.taxPercent = 8.875
    priced.booking.tax = 727
    priced.booking.total = 8917
    priced.booking.deposit = 5000
    let text = try await pdfText(agreement(of: priced).attachments[0])
    for row in [
      "Subtotal 91.00", "Discount -9.10", "Tax, 8.875% 7.27", "Total 4 89.17",
      "Deposit, refundable 50.00",
    ] { #expect(text.contains(row)) }
  }

  @Test func aHandOverWithoutASignatureSaysSo() async throws {
    var unsigned = try handOver()
    unsigned.signature = nil
    let pdf = try await ReadPDF(agreement(of: unsigned).attachments[0])
    #expect(pdf.text.contains("No signature was taken") && !pdf.hasVectorInk)
  }

  @Test func aVoidedHandOverIsGivenOnlyByItsID() async throws {
    var voided = try handOver()
    voided.voidedAt = voided.at
    #expect(await failure { try await agreement(of: voided) }?.status == .conflict)
    #expect(
      try await member.call(GetAgreement(booking: "booking", handOver: voided.id)).voidedAt
        == voided.at)
  }

  @Test func itIsDrawnOnceAndThenNeedsNoSmoothing() async throws {
    let first = try await agreement(of: handOver())
    peers.stub(Smooth.self) { _ in throw ServiceError(.unavailable, "Down.") }
    #expect(try await agreement(of: handOver(name: "Renamed")).attachments == first.attachments)
  }

  @Test func inventoryDecidesWhoMaySeeItEveryTime() async throws {
    _ = try await agreement(of: handOver())
    #expect(
      peers.requests.filter { $0.operation == "inventory.listHandOvers" }.allSatisfy {
        $0.headers.token == member.headers.token
      })
    peers.stub(ListHandOvers.self) { _ in throw ServiceError(.notFound, "No such booking.") }
    #expect(
      await failure { try await member.call(GetAgreement(booking: "booking")) }?.status == .notFound
    )
  }

  @Test func thereIsNoneBeforeACheckOut() async {
    peers.stub(ListHandOvers.self) { _ in Page(items: []) }
    #expect(
      await failure { try await member.call(GetAgreement(booking: "booking")) }?.status == .conflict
    )
  }
}
