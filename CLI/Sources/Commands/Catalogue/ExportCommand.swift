import Foundation
import GearbusServiceHost

extension Option {
  static let spreadsheet = Option(
    "output", "FILE", help: "a .csv or .xlsx file to write (default: standard output)")
  static let spreadsheetFormat = Option(
    "format", "csv|xlsx", help: "if the file's name does not say")
}

extension Command {
  static let export = Command(
    "export", ["WHAT"], summary: "Write units, people, bookings or payments as CSV or .xlsx",
    details: """
      WHAT is units, models, people, classes, bookings, payments, rules, training, or all for a
      workbook with a tab for each. The file can be edited in a spreadsheet and imported back.
      WHAT can also be repairs, waitlist or draws, which cannot be imported.
      """,
    options: [.spreadsheet, .spreadsheetFormat, .room],
    example: "gear export units --output units.xlsx"
  ) { invocation in
    let kind: ExportTable.Kind = try invocation.operand(0, named: "WHAT")
    try await export(ExportTable(kind: kind), invocation)
  }

  /// Saves a spreadsheet as `--output` and `--format` ask.
  static func export(_ given: ExportTable, _ invocation: Invocation) async throws {
    var request = given
    let path = invocation["output"] ?? "-"
    request.format =
      try invocation.choice("format")
      ?? (path.lowercased().hasSuffix(".xlsx") || request.kind == .all ? .xlsx : .csv)
    guard request.format == .csv || path != "-" || !invocation.terminal.output.isTerminal else {
      throw UsageError("A workbook is not for the terminal. Name a file with --output.")
    }
    let client = try await Session(invocation).client
    try await invocation.terminal.save(
      contents(of: client.send(request, options: CallOptions(timeout: .minutes(10))), client),
      to: path)
  }

  static func contents(of export: Response<ExportedFile>, _ client: ServiceClient) async throws
    -> Data
  {
    guard let file = export.reply.file else { return export.attachments.first ?? Data() }
    var data = Data()
    try await client.download(file, from: "inventory") { data += $0 }
    try await client.call(DeleteFile(service: "inventory", id: file))
    return data
  }
}
