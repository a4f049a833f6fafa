import GearbusServiceHost

extension Command {
  static let report = Command(
    "report", ["KIND"], summary: "Report on use, turned-away demand, overdue gear, money or value",
    details: "KIND is use, turned-away, overdue, revenue, deposits or value.",
    options: [
      Option("from", "DATE", help: "the first day (default: a year before the last)"),
      Option("to", "DATE", help: "the last day (default: today)"), .spreadsheet, .spreadsheetFormat,
      .room, .json,
    ],
    example: "gear report use --from 2031-01-01"
  ) { invocation in
    let kind: Report.Kind = try invocation.operand(0, named: "KIND")
    let from = try invocation["from"].map { try Values.day($0, named: "--from") }
    let to = try invocation["to"].map { try Values.day($0, named: "--to") }
    guard !invocation.has("output"), !invocation.has("format") else {
      return try await export(ExportTable(report: kind, from: from, to: to), invocation)
    }
    let report = try await Session(invocation).client.call(
      GetReport(kind: kind, from: from, to: to), options: CallOptions(timeout: .minutes(5)))
    try invocation.show(report) {
      let columns = report.columns.map { column in
        Table<[String: JSONValue]>.Column(
          title: column.title.uppercased(),
          alignsRight: column.content != .text && column.content != .time
        ) {
          text(of: $0[column.name], as: column.content, in: report.currency)
        }
      }
      let totals = report.totals.merging([report.columns[0].name: "Total"]) { sum, _ in sum }
      let days = report.from.flatMap { from in report.to.map { ", \(from) to \($0)" } } ?? ""
      let table = Table.render(
        report.rows + (report.rows.count > 1 ? [totals] : []), empty: "Nothing to report.",
        columns: columns)
      return (["\(report.title)\(days)", "", table, ""] + report.notes).joined(separator: "\n")
    }
  }

  private static func text(
    of value: JSONValue?, as content: Report.Column.Content, in currency: Currency
  ) -> String? {
    let unit = content == .percent ? "%" : ""
    return switch value {
    case .integer(let number) where content == .money: currency.decimal(Money(minorUnits: number))
    case .integer(let number): "\(number)\(unit)"
    case .number(let number): "\(number)\(unit)"
    case .string(let text) where content == .time: (try? Timestamp(parsing: text))?.dayAndMinute
    default: value?.string
    }
  }
}
