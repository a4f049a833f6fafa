import GearbusServiceHost

extension Command {
  static let importFile = Command(
    "import", ["FILE"], summary: "Import gear from a CSV or TSV file",
    details:
      "It is all or nothing, and importing a file again changes nothing. FILE may be - for standard input.",
    options: [
      Option("dry-run", help: "say what would change, and change nothing"),
      Option(
        "date-order", "mdy|dmy",
        help: "for dates such as 03/04/2023, if the file does not settle it"),
      Option(
        "decimal-mark", "point|comma",
        help: "for amounts such as 1,234, if the file does not settle it"), .room, .json,
    ],
    example: "gear import inventory.csv --dry-run"
  ) { arguments in
    let request = try ImportFile(
      dryRun: arguments.has("dry-run"), dateOrder: arguments.choice("date-order"),
      decimalMark: arguments.choice("decimal-mark"))
    let file = try Terminal.input(arguments.operands[0], limit: ImportFile.byteLimit)
    let report = try await Session(arguments).client.send(
      request, attachments: [file], options: CallOptions(timeout: .minutes(10))
    ).reply
    if arguments.has("json") {
      try Terminal.printJSON(report)
    } else {
      if report.errors.isEmpty {
        let counts =
          "\(report.created) created, \(report.updated) updated, \(report.unchanged) unchanged."
        Terminal.print(
          request.dryRun == true
            ? "Dry run, nothing was changed. Rows that would be: \(counts)" : "Rows: \(counts)")
      }
      for warning in report.warnings { Terminal.warn("warning: " + text(of: warning)) }
      for error in report.errors { Terminal.warn("error: " + text(of: error)) }
    }
    guard report.errors.isEmpty else {
      throw ServiceError(
        .invalid, "Nothing was imported, because of \(counted(report.errors.count, "error")).")
    }
  }

  static let export = Command(
    "export", ["units"], summary: "Write the tagged units as CSV, which imports back unchanged",
    options: [.room],
    example: "gear export units > units.csv"
  ) { arguments in
    guard arguments.operands[0] == "units" else {
      throw UsageError("`gear export` writes units, not \(arguments.operands[0].quoted).")
    }
    let session = try await Session(arguments)
    let currency = try await session.room(arguments).currency
    let models = Dictionary(
      try await (session.models() + session.models(archived: true)).map { ($0.id, $0) }
    ) { $1 }
    let columns: KeyValuePairs<String, (GearUnit) -> String?> = [
      "Tag": { $0.tag }, "Model": { $0.modelName }, "Name": { $0.name },
      "Category": { models[$0.model]?.category },
      "Manufacturer": { models[$0.model]?.manufacturer }, "Serial": { $0.serial },
      "Location": { $0.location },
      "Condition": { $0.condition.name }, "Purchase Date": { $0.purchaseDate?.description },
      "Purchase Cost": { $0.purchaseCost.map(currency.decimal) },
      "Day Rate": { models[$0.model]?.dayRate.map(currency.decimal) },
      "Week Rate": { models[$0.model]?.weekRate.map(currency.decimal) }, "Notes": { $0.notes },
    ]
    Terminal.write(csvLine(columns.map(\.key)))
    for try await unit in session.client.items(ListUnits(limit: 250)) {
      Terminal.write(csvLine(columns.map { $0.value(unit) ?? "" }))
    }
  }

  static func csvLine(_ cells: [String]) -> [UInt8] {
    let quoted = cells.map(SpreadsheetText.guarded).map { cell -> [UInt8] in
      // A spreadsheet set up for semicolons would split there, and could find a formula behind one.
      guard cell.utf8.contains(where: ",;\t\"\r\n".utf8.contains) else { return Array(cell.utf8) }
      return [0x22] + cell.utf8.flatMap { $0 == 0x22 ? [$0, $0] : [$0] } + [0x22]
    }
    return quoted.joined(separator: [0x2C]) + [13, 10]
  }

  private static func text(of finding: ImportReport.Finding) -> String {
    let place = [finding.row.map { "row \($0)" }, finding.column.map { "column \($0.quoted)" }]
      .compactMap(\.self)
    return (place.isEmpty ? "" : place.joined(separator: ", ") + ": ") + finding.message
  }
}
