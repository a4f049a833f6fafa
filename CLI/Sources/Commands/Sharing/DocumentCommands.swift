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
  ) { arguments in
    let kind: GetDocument.Kind = try arguments.operand(0, named: "KIND")
    let session: Session = try await Session(arguments)
    try save(
      await session.client.send(
        GetDocument(booking: session.booking(arguments.operands[1]).id, kind: kind)), arguments)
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
  ) { arguments in
    let sheet: PrintLabels.Sheet? = try arguments.choice("sheet")
    let session: Session = try await Session(arguments)
    let request = try await PrintLabels(
      tags: arguments.operands.isEmpty ? nil : arguments.operands,
      model: arguments["model"].asyncMap(session.model)?.id, sheet: sheet,
      skip: arguments.number("skip", in: 0...100))
    try save(
      await session.client.send(request, options: CallOptions(timeout: .minutes(2))), arguments)
  }

  static let stationeryShow = Command(
    "stationery show", summary: "Show how the room's documents and mails look",
    options: [.room, .json], example: "gear stationery show"
  ) { arguments in
    try show(await Session(arguments).client.call(GetStationery()), arguments)
  }

  static let stationerySet = Command(
    "stationery set", summary: "Set the room's paper, logo and reminders",
    options: [
      Option("paper", "a4|letter", help: "for documents"),
      Option("logo", "FILE", help: "a PNG or JPEG, or empty for none"),
      Option("reply-to", "ADDRESS", help: "where answers to its mails go"),
      Option("due-soon", "HOURS", help: "how long before gear is due its borrower is reminded"),
      .room, .json,
    ],
    example: "gear stationery set --paper a4 --logo logo.png"
  ) { arguments in
    let request = try UpdateStationery(
      paper: arguments.choice("paper"), replyTo: arguments["reply-to"],
      dueSoonHours: arguments.number("due-soon", in: 1...720))
    let client = try await Session(arguments).client
    if let path = arguments["logo"] {
      _ = try await client.send(
        SetLogo(), attachments: path.isEmpty ? [] : [Files.read(path, limit: SetLogo.byteLimit)])
    }
    try show(await client.call(request), arguments)
  }

  private static func show(_ stationery: Stationery, _ arguments: Arguments) throws {
    try Terminal.show(stationery, arguments) {
      Facts.render([
        "Paper": stationery.paper.name, "Logo": stationery.hasLogo ? "set" : "none",
        "Reply to": stationery.replyTo,
        "Reminder": "\(counted(stationery.dueSoonHours, "hour")) before gear is due",
        "Mails": stationery.texts.map { $0.kind.name + ($0.enabled == false ? " (off)" : "") }
          .joined(separator: ", "),
      ])
    }
  }

  private static func save(_ response: Response<DrawnDocument>, _ arguments: Arguments) throws {
    let path = arguments["output"] ?? URL(filePath: response.reply.fileName).lastPathComponent
    try Terminal.output(response.attachments.first ?? Data(), to: path)
    if path != "-" { try Terminal.show(response.reply, arguments) { "Saved \(path)." } }
  }
}
