import Foundation
import GearbusServiceHost

extension Command {
  static let importFile = Command(
    "import", ["FILE"], summary: "Import gear, people, bookings, rules or training",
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
        "as", "CONTENT",
        help: "what the rows are: gear, models, people, bookings, payments, rules or training"),
      Option("tab", "NAME", help: "read only this tab of a workbook", repeats: true),
      Option("class", "NAME", help: "enrol all the people in this class"), .room, .json,
    ],
    example: "gear import inventory.xlsx --dry-run --map 'Inv. Nr=tag'"
  ) { invocation in
    // A heading may hold a `=`, and a field's name does not.
    let map = try invocation.all("map").map { text in
      let pair = try Values.pair(String(text.reversed()), option: "map", like: "Inv. Nr=tag")
      return (String(pair.value.reversed()).trimmed, String(pair.name.reversed()).trimmed)
    }
    var request = try ImportFile(
      dryRun: invocation.has("dry-run"), dateOrder: invocation.choice("date-order"),
      decimalMark: invocation.choice("decimal-mark"), content: invocation.choice("as"),
      map: Dictionary(map) { $1 }, tabs: invocation.options["tab"], className: invocation["class"],
      job: [UInt8].random(count: 8).hex)
    let data = try invocation.terminal.read(invocation.operands[0], limit: ImportFile.byteLimit)
    let client = try await Session(invocation).client
    let bar = ProgressBar(invocation.terminal)
    if data.count > ImportFile.attachmentLimit {
      request.file = try await client.upload(
        data, named: "import", to: "inventory", progress: bar.showUpload
      ).id
    }
    let report = try await run(request, data: data, client: client, bar: bar)
    if invocation.has("json") {
      try invocation.terminal.printJSON(report)
    } else {
      try show(report, isDryRun: request.dryRun == true, on: invocation.terminal)
    }
    guard report.errors.isEmpty else {
      throw ServiceError(
        .invalid, "Nothing was imported, because of \(counted(report.errors.count, "error")).")
    }
  }

  private static func run(
    _ request: ImportFile, data: Data, client: ServiceClient, bar: ProgressBar
  ) async throws
    -> ImportReport
  {
    let watching = Task {
      while bar.isShown {
        try await Task.sleep(for: .milliseconds(200))
        guard let progress = try? await client.call(GetImportProgress(job: request.job ?? ""))
        else { continue }
        bar.show(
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
    bar.clear()
    // An upload that cannot be deleted now goes by itself in a day.
    if let file = request.file {
      _ = try? await client.call(DeleteFile(service: "inventory", id: file))
    }
    return try result.get()
  }

  private static func show(_ report: ImportReport, isDryRun: Bool, on terminal: Terminal) throws {
    for table in report.tables where isDryRun || report.tables.count > 1 {
      let source = table.source.map { ", from \($0)" } ?? ""
      try terminal.print(
        "\(table.tab.map { "Tab \($0.quoted)" } ?? "The file"): \(counted(table.rows, "row")) of \(table.content)\(source)."
      )
      guard isDryRun else { continue }
      try terminal.print(
        Table.render(
          table.columns.filter { $0.sample != nil }, empty: "",
          .text("  HEADING") { "  " + $0.heading },
          .text("FIELD") { $0.field ?? "(not used)" },
          .text("FIRST VALUE") { $0.sample.map { String($0.prefix(40)) } }))
      try terminal.print("  Fields: \(table.fields.joined(separator: ", ")), custom, ignore\n")
    }
    if report.errors.isEmpty {
      for change in report.changes { try terminal.print(text(of: change)) }
      if report.changes.count == ImportReport.findingLimit {
        try terminal.print("These are the first \(report.changes.count) changes.")
      }
      let counts =
        "\(report.created) created, \(report.updated) updated, \(report.unchanged) unchanged."
      try terminal.print(
        isDryRun ? "Dry run, nothing was changed. Rows that would be: \(counts)" : "Rows: \(counts)"
      )
    }
    for warning in report.warnings { terminal.warn("warning: " + text(of: warning)) }
    for error in report.errors { terminal.warn("error: " + text(of: error)) }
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
