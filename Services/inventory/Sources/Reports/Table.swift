import Foundation
import GearbusDatabase

/// Typed rows on their way to a report or a spreadsheet.
struct Table: Sendable {
  enum Cell: Sendable {
    case text(String?)
    case number(Int?)
    case decimal(Double)
    case money(Money?)
    case day(CalendarDay?)
    /// On the room's clock.
    case time(Timestamp?)
  }

  var name: String
  var currency: Currency
  var headings: [String]
  var rows: [[Cell]] = []

  /// UTF-8 with a byte-order mark only where a letter needs one, since without it Excel assumes
  /// its own code page.
  var csv: Data {
    var bytes = SpreadsheetText.csvLine(headings.map(SpreadsheetText.guarded))
    for row in rows { bytes += SpreadsheetText.csvLine(row.map { text(of: $0) ?? "" }) }
    return Data(bytes.contains { $0 >= 128 } ? [0xEF, 0xBB, 0xBF] + bytes : bytes)
  }

  func text(of cell: Cell) -> String? {
    switch cell {
    case .text(let text): text.map(SpreadsheetText.guarded)
    case .number(let number): number?.description
    case .decimal(let number): number.description
    case .money(let amount): amount.map(currency.decimal)
    case .day(let day): day?.description
    case .time(let time): time?.dayAndMinute
    }
  }
}

extension Table {
  /// A column for each function, and one for each custom field that any item has.
  init<Item>(
    _ name: String, of items: [Item], currency: Currency,
    _ columns: [(String, (Item) throws -> Cell)],
    custom: (Item) -> [String: String] = { _ in [:] }
  ) throws {
    let names = items.reduce(into: Set<String>()) { $0.formUnion(custom($1).keys) }.sorted()
    self.init(
      name: name, currency: currency, headings: columns.map(\.0) + names.map { "Custom: \($0)" })
    for item in items {
      let fields = custom(item)
      rows.append(try columns.map { try $0.1(item) } + names.map { .text(fields[$0]) })
    }
  }
}
