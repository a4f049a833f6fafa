import Foundation
import GearbusServiceHost

extension Command {
  private static let pdfOutput = Option(
    "output", "FILE", help: "where to save it, or - (default: a name of its own)")

  static let document = Command(
    "document", ["KIND", "BOOKING"],
    summary: "Save a booking's pick list, quote or receipt as a PDF",
    details: "KIND is pick-list, quote or receipt.",
    options: [pdfOutput, .room, .json], example: "gear document pick-list 12"
  ) { invocation in
    let kind: GetDocument.Kind = try invocation.operand(0, named: "KIND")
    let session: Session = try await Session(invocation)
    try save(
      await session.client.send(
        GetDocument(booking: session.booking(invocation.operands[1]).id, kind: kind)), invocation)
  }

  static let statement = Command(
    "statement", ["PERSON"], summary: "Save a borrower's statement as a PDF",
    options: [
      Option("since", "DAY", help: "how far back it lists what is settled (default: 90 days)"),
      pdfOutput, .room, .json,
    ],
    example: "gear statement S1001"
  ) { invocation in
    let since = try invocation["since"].map { try Values.day($0, named: "--since") }
    let session: Session = try await Session(invocation)
    try save(
      await session.client.send(
        GetStatement(person: session.person(invocation.operands[0]).id, since: since)), invocation)
  }

  static let labels = Command(
    "labels", ["[TAG...]"], summary: "Save sheets of QR labels as a PDF",
    details:
      "Without a TAG or --model, every unit gets one. Print at actual size. The sheets are:\n"
      + PrintLabels.Sheet.known.map(\.name).joined(separator: ", "),
    options: [
      Option("model", "MODEL", help: "all its units"),
      Option("sheet", "SHEET", help: "the kind of labels (default: one for the room's paper)"),
      Option("skip", "N", help: "labels that are gone from the first sheet"), pdfOutput, .room,
      .json,
    ],
    example: "gear labels --model 'Sony FX3' --sheet avery-l7651"
  ) { invocation in
    let sheet: PrintLabels.Sheet? = try invocation.choice("sheet")
    let session: Session = try await Session(invocation)
    let request = try await PrintLabels(
      tags: invocation.operands.isEmpty ? nil : invocation.operands,
      model: invocation["model"].asyncMap(session.model)?.id, sheet: sheet,
      skip: invocation.number("skip", in: 0...100))
    try save(
      await session.client.send(request, options: CallOptions(timeout: .minutes(2))), invocation)
  }

  private static func save(_ response: Response<DrawnDocument>, _ invocation: Invocation) throws {
    let path = invocation["output"] ?? URL(filePath: response.reply.fileName).lastPathComponent
    try invocation.terminal.save(response.attachments.first ?? Data(), to: path)
    if path != "-" { try invocation.show(response.reply) { "Saved \(path)." } }
  }
}
