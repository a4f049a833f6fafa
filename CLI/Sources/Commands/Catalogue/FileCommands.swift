import Foundation
import GearbusServiceHost

extension Command {
  static let importFile = Command(
    "import", ["FILE"], summary: "Import gear, people, classes, loans or bookings",
    details: """
      FILE is CSV, TSV or .xlsx, or - for standard input. The headings say what each table holds.
      It is all or nothing, and importing a file again changes nothing. --dry-run shows how each
      column is read, and the fields that --map can name.
      """,
    options: [
      Option("dry-run", help: "say what would change, and change nothing"),
      Option(
        "date-order", "mdy|dmy",
        help: "for dates such as 03/04/2023, if the file does not settle it"),
      Option(
        "decimal-mark", "point|comma",
        help: "for amounts such as 1,234, if the file does not settle it"),
      Option(
        "map", "HEADING=FIELD", help: "what a column holds: a field, custom or ignore",
        repeats: true),
      Option(
        "as", "CONTENT", help: "what the rows are: gear, models, people, bookings or payments"),
      Option("tab", "NAME", help: "read only this tab of a workbook", repeats: true),
      Option("class", "NAME", help: "enrol all the people in this class"), .room, .json,
    ],
    example: "gear import inventory.xlsx --dry-run --map 'Inv. Nr=tag'"
  ) { arguments in
    // A heading may hold a `=`, and a field's name does not.
    let map = try arguments.all("map").map { text in
      let pair = try Values.pair(String(text.reversed()), option: "map", like: "Inv. Nr=tag")
      return (String(pair.value.reversed()).trimmed, String(pair.name.reversed()).trimmed)
    }
    var request = try ImportFile(
      dryRun: arguments.has("dry-run"), dateOrder: arguments.choice("date-order"),
      decimalMark: arguments.choice("decimal-mark"), content: arguments.choice("as"),
      map: Dictionary(map) { $1 }, tabs: arguments.options["tab"], className: arguments["class"],
      job: [UInt8].random(count: 8).hex)
    let data = try Terminal.input(arguments.operands[0], limit: ImportFile.byteLimit)
    let client = try await Session(arguments).client
    if data.count > ImportFile.attachmentLimit {
      request.file = try await client.upload(data, named: "import", to: "inventory") {
        ProgressBar.show("Uploading", done: Int($0.completedBytes), of: Int($0.totalBytes))
      }.id
    }
    let report = try await run(request, data: data, client: client)
    if arguments.has("json") {
      try Terminal.printJSON(report)
    } else {
      show(report, isDryRun: request.dryRun == true)
    }
    guard report.errors.isEmpty else {
      throw ServiceError(
        .invalid, "Nothing was imported, because of \(counted(report.errors.count, "error")).")
    }
  }

  static let export = Command(
    "export", ["WHAT"], summary: "Write units, people, bookings or payments as CSV or .xlsx",
    details: """
      WHAT is units, models, people, classes, bookings, payments, or all for a workbook with a tab
      for each. The file can be edited in a spreadsheet and imported back.
      """,
    options: [.spreadsheet, .spreadsheetFormat, .room],
    example: "gear export units --output units.xlsx"
  ) { arguments in
    let kind: ExportTable.Kind = try arguments.operand(0, named: "WHAT")
    try await export(ExportTable(kind: kind), arguments)
  }

  /// Saves a spreadsheet as `--output` and `--format` ask.
  static func export(_ given: ExportTable, _ arguments: Arguments) async throws {
    var request = given
    let path = arguments["output"] ?? "-"
    request.format =
      try arguments.choice("format")
      ?? (path.lowercased().hasSuffix(".xlsx") || request.kind == .all ? .xlsx : .csv)
    guard request.format == .csv || path != "-" || isatty(STDOUT_FILENO) == 0 else {
      throw UsageError("A workbook is not for the terminal. Name a file with --output.")
    }
    let client = try await Session(arguments).client
    try await Terminal.output(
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

  private static func run(_ request: ImportFile, data: Data, client: ServiceClient) async throws
    -> ImportReport
  {
    let watching = Task {
      while ProgressBar.isShown {
        try await Task.sleep(for: .milliseconds(200))
        guard let progress = try? await client.call(GetImportProgress(job: request.job ?? ""))
        else { continue }
        ProgressBar.show(
          progress.total == nil ? "Reading" : "Importing", done: progress.done, of: progress.total)
      }
    }
    let result = await Task {
      try await client.send(
        request, attachments: request.file == nil ? [data] : [],
        options: CallOptions(timeout: .minutes(10))
      ).reply
    }.result
    watching.cancel()
    _ = await watching.result
    ProgressBar.clear()
    // An upload that cannot be deleted now goes by itself in a day.
    if let file = request.file {
      _ = try? await client.call(DeleteFile(service: "inventory", id: file))
    }
    return try result.get()
  }

  private static func show(_ report: ImportReport, isDryRun: Bool) {
    for table in report.tables where isDryRun || report.tables.count > 1 {
      let source = table.source.map { ", from \($0)" } ?? ""
      Terminal.print(
        "\(table.tab.map { "Tab \($0.quoted)" } ?? "The file"): \(counted(table.rows, "row")) of \(table.content)\(source)."
      )
      guard isDryRun else { continue }
      Terminal.print(
        Table.render(
          table.columns.filter { $0.sample != nil }, empty: "",
          .text("  HEADING") { "  " + $0.heading },
          .text("FIELD") { $0.field ?? "(not used)" },
          .text("FIRST VALUE") { $0.sample.map { String($0.prefix(40)) } }))
      Terminal.print("  Fields: \(table.fields.joined(separator: ", ")), custom, ignore\n")
    }
    if report.errors.isEmpty {
      for change in report.changes { Terminal.print(text(of: change)) }
      if report.changes.count == ImportReport.findingLimit {
        Terminal.print("These are the first \(report.changes.count) changes.")
      }
      let counts =
        "\(report.created) created, \(report.updated) updated, \(report.unchanged) unchanged."
      Terminal.print(
        isDryRun ? "Dry run, nothing was changed. Rows that would be: \(counts)" : "Rows: \(counts)"
      )
    }
    for warning in report.warnings { Terminal.warn("warning: " + text(of: warning)) }
    for error in report.errors { Terminal.warn("error: " + text(of: error)) }
  }

  private static func text(of finding: ImportReport.Finding) -> String {
    let place = [
      finding.tab.map { "tab \($0.quoted)" }, finding.row.map { "row \($0)" },
      finding.column.map { "column \($0.quoted)" },
    ]
    .compactMap(\.self)
    return (place.isEmpty ? "" : place.joined(separator: ", ") + ": ") + finding.message
  }
}

extension Option {
  static let spreadsheet = Option(
    "output", "FILE", help: "a .csv or .xlsx file to write (default: standard output)")
  static let spreadsheetFormat = Option(
    "format", "csv|xlsx", help: "if the file's name does not say")
}
