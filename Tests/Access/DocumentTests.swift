import Foundation
import GearbusServiceHost
import GearbusSmoothing
import GearbusTestSupport
import Testing

@Suite struct DocumentTests {
  private let campus: Campus

  init() async throws { campus = try await Campus() }

  private func text(of request: some ServiceRequest, as client: ServiceClient? = nil) async throws
    -> String
  {
    try await ReadPDF((client ?? campus.admin).send(request).attachments[0]).text.replacing(
      /[ ]+/, with: " ")
  }

  @Test func anAgreementWaitsForSmoothingAndKeepsTheTermsThatWereSigned() async throws {
    try await campus.admin.call(UpdateRoom(terms: "The signed terms."))
    await campus.bus.stop("smoothing")
    try await campus.checkOut("CAM-001")
    try await campus.admin.call(UpdateRoom(terms: "Later terms."))
    #expect(
      try await eventually {
        try await campus.admin.call(ListDeliveries(failing: true)).items.contains {
          $0.kind == "agreement"
        }
      })
    try await campus.bus.start(.smoothing, environment: .init(now: campus.clock.now))
    campus.clock.advance(by: .seconds(20))
    // Nobody has asked for it, so it is the feed that had it drawn.
    let drawn = ReadChanges(service: "sharing", cursor: ReadChanges.beginning)
    #expect(
      try await eventually { try await campus.admin.call(drawn).items.map(\.kind) == ["agreement"] }
    )
    await campus.bus.stop("smoothing")
    #expect(try await text(of: GetAgreement(booking: campus.booking)).contains("The signed terms."))
  }

  @Test func aQuoteAReceiptAndAPickListShowTheStoredFigures() async throws {
    let admin = campus.admin
    let id = campus.booking
    _ = try await admin.send(
      ImportFile(), attachments: [Data("Tag,Location\nCAM-001,Shelf 7".utf8)])
    try await admin.call(CreateEntry(booking: id, kind: .payment, amount: 1500, method: "cash"))
    #expect(
      try await text(of: GetDocument(booking: id, kind: .quote), as: campus.owner.client).contains(
        "Total 2 40.00 USD"))
    let receipt = try await text(of: GetDocument(booking: id, kind: .receipt))
    let list = try await text(of: GetDocument(booking: id, kind: .pickList))
    #expect(receipt.contains("cash 15.00 USD") && receipt.contains("Still to pay 25.00 USD"))
    #expect(
      list.contains("Kept in Shelf 7") && list.contains("Private plan") && !list.contains("USD"))
  }

  @Test(arguments: PrintLabels.Sheet.known) func aDecoderReadsEachLabelsBareTag(
    sheet: PrintLabels.Sheet
  ) async throws {
    let tags = ["00042", "FILM-SCHOOL/2031-000123", "lower case"]
    let model = try await campus.admin.call(
      CreateModel(
        name: "Камера 相机 with a name that is far too long for any label at all", tags: tags)
    ).id
    let pdf = try await campus.admin.send(PrintLabels(model: model, sheet: sheet, skip: 9))
      .attachments[0]
    #expect(try await ReadPDF.codes(in: pdf) == tags)
    let text = try await ReadPDF(pdf).text
    // The ellipsis that ends a cut name stands for the rest of it in the PDF's text.
    #expect(text.contains("Камера") && text.contains("any label at all"))
  }

  @Test func aPrintedInvitationWorksWithoutMail() async throws {
    try await campus.admin.call(UpdateSharingSettings(publicAddress: "https://gear.example.edu/"))
    let person = try await campus.admin.call(CreatePerson(name: "Sample One")).id
    let links = try await campus.admin.call(InvitePeople(people: [person])).invitations.compactMap(
      \.link)
    let codes = try await ReadPDF.codes(
      in: campus.admin.send(PrintAccountLinks(links: links)).attachments[0])
    #expect(codes == ["https://gear.example.edu" + links[0].path])
    #expect(
      try await campus.bus.client().call(UseAccountLink(link: codes[0], password: Campus.password))
        .user.username == "sample.one")
  }
}
