import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct DocumentTests {
  private let sharing: SharingFixture

  init() async throws { sharing = try await SharingFixture() }

  private func text(_ kind: GetDocument.Kind, for client: ServiceClient) async throws -> String {
    try await pdfText(
      client.send(GetDocument(booking: Sample.booking.id, kind: kind)).attachments[0])
  }

  @Test func aQuoteShowsThePricesAndNotTheNotes() async throws {
    let quote = try await text(.quote, for: sharing.member)
    for row in ["Quote no. 7", "student@example.edu", "Camera 2 40.00 USD", "Total 2 40.00 USD"] {
      #expect(quote.contains(row))
    }
    #expect(!quote.contains("Bring a case"))
  }

  @Test func aReceiptShowsThePaymentsOnlyToThoseWhoMaySeeThem() async throws {
    let request = GetDocument(booking: Sample.booking.id, kind: .receipt)
    #expect(await sharing.member.status(of: request) == .forbidden)
    let payment = LedgerEntry(
      id: "ent_a", room: Sample.room.id, booking: Sample.booking.id, kind: .payment, amount: 4500,
      currency: .dollar, method: "cash", at: Sample.now)
    sharing.peers.bookings.withLock {
      $0[0].included = .init(entries: [payment])
      $0[0].paid = 4500
      $0[0].balance = -500
    }
    let receipt = try await text(.receipt, for: sharing.member)
    for row in [
      "2031-03-01 · payment · cash 45.00 USD", "Paid 45.00 USD", "Owed to the borrower 5.00 USD",
    ] { #expect(receipt.contains(row)) }
  }

  @Test func aPickListTellsOnlyTheDeskWhereGearIsKept() async throws {
    let units = [
      Sample.unit("A", in: "Shelf 1"), Sample.unit("B", in: "Shelf 2"),
      Sample.unit("C", in: "Bin", .retired),
    ]
    sharing.peers.units.withLock { $0 = units }
    let list = try await text(.pickList, for: sharing.staff)
    #expect(list.contains("Kept in Shelf 1, Shelf 2") && list.contains("Bring a case"))
    #expect(!list.contains("Bin") && !list.contains("USD"))
    #expect(try await !text(.pickList, for: sharing.member).contains("Shelf"))
    sharing.peers.bookings.withLock {
      $0[0].lines[0].pieces = [.init(unit: units[1].id, tag: "B"), .init(stage: .out)]
    }
    #expect(
      try await text(.pickList, for: sharing.staff)
        .contains("Take B · Kept in Shelf 2 · 1 no longer to pick"))
  }

  @Test func aDecoderReadsTheTagOfEachUnitThatIsNotRetired() async throws {
    #expect(await sharing.staff.status(of: PrintLabels()) == .conflict)
    sharing.peers.units.withLock {
      $0 = [Sample.unit("00042"), Sample.unit("OLD", .retired), Sample.unit("lower case")]
    }
    let pdf = try await sharing.staff.send(PrintLabels(sheet: .roll62)).attachments[0]
    #expect(try await cornerCodes(pdf) == ["00042", "lower case"])
    #expect(await sharing.staff.refusedField(of: PrintLabels(tags: ["OLD", "X"])) == "tags[1]")
  }

  @Test(
    arguments: [
      (nil, 30), (.letter80, 80), (.letter10, 10), (.a4With21, 21), (.a4With65, 65), (.roll57, 1),
    ] as [(PrintLabels.Sheet?, Int)])
  func labelsGoOnAfterTheLastPlaceOfASheet(sheet: PrintLabels.Sheet?, places: Int) async throws {
    sharing.peers.units.withLock { $0 = [Sample.unit("FIRST"), Sample.unit("SECOND")] }
    let request = PrintLabels(tags: ["FIRST", "SECOND"], sheet: sheet, skip: places - 1)
    let pages = try await pdfText(sharing.staff.send(request).attachments[0])
      .split(separator: "\u{C}").map { $0.split(whereSeparator: \.isWhitespace) }
    #expect(
      pages == [["FIRST", "Camera", "Sample", "room"], ["SECOND", "Camera", "Sample", "room"]])
  }

  @Test func anAccountCardHasItsLinkAtThePublicAddress() async throws {
    try await sharing.admin.call(UpdateSharingSettings(publicAddress: "https://gear.example.edu/"))
    let pdf = try await sharing.staff.send(PrintAccountLinks.example).attachments[0]
    #expect(try await cornerCodes(pdf) == ["https://gear.example.edu/account#SECRET"])
    #expect(try await pdfText(pdf).contains("Username: sample.student"))
  }

  @Test func aQRCodeIsASquareWithItsFinderPatterns() async throws {
    let rows = try await sharing.member.call(DrawQRCode(text: "CAM-001")).rows
    #expect(rows.map(\.count) == Array(repeating: 21, count: 21))
    #expect(rows.prefix(3).map { $0.prefix(8) } == ["11111110", "10000010", "10111010"])
  }

  @Test(arguments: [("PNG", "image 700 150"), ("JPEG", "image 1400 300 rgb 3 8 jpeg")])
  func aLogoGoesOnTheRoomsPaperUntilItIsRemoved(format: String, picture: String) async throws {
    let staff = sharing.staff
    func facts() async throws -> String {
      try await pdfFacts(
        staff.send(GetDocument(booking: Sample.booking.id, kind: .quote)).attachments[0])
    }
    let logo = try await python(
      "from PIL import Image\nImage.new('RGB', (1400, 300), 'navy').save(path, '\(format)')"
    ).file
    for (wrong, status) in [(logo.prefix(60), Status.invalid), (Data(count: 3 << 20), .tooLarge)] {
      #expect(
        await failure { try await staff.send(SetLogo(), attachments: [wrong]) }?.status == status)
    }
    #expect(try await staff.send(SetLogo(), attachments: [logo]).reply.hasLogo)
    try await staff.call(UpdateDocumentSettings(paper: .a4))
    let withLogo = try await facts()
    #expect(withLogo.contains("(A4)") && withLogo.contains(picture))
    #expect(try await !staff.call(SetLogo()).hasLogo)
    #expect(try await !facts().contains(picture))
  }
}
