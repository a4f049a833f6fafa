import GearbusDatabase

/// Reads a sheet's cells as values, a row at a time, and collects what is wrong with them.
///
/// A double optional is nil where the sheet has no such column, which leaves a field as it is, and
/// `.some(nil)` for an empty cell, which clears it.
final class CellReader {
  struct Setting {
    var options: ImportFile
    var currency: Currency
    var thisYear: Int
  }

  private static let noEnd: Set = [
    "open", "openended", "never", "noexpiry", "permanent", "indefinite", "forgood",
  ]

  let sheet: Sheet
  let setting: Setting
  private(set) var errors: [ImportReport.Finding]
  private(set) var warnings: [ImportReport.Finding]
  private var record = Grid.Row(number: 0, cells: [])
  private let positions: [Int?]
  private var dates: [Int: DateColumn] = [:]
  private var numbers: [Int: NumberColumn] = [:]
  private var conditions: [String: GearUnit.Condition?] = [:]
  private var noted: Set<String> = []

  init(_ sheet: Sheet, setting: Setting) {
    self.sheet = sheet
    self.setting = setting
    errors = sheet.errors
    warnings = sheet.warnings
    positions = Column.allCases.map { sheet.header.positions[$0] }
  }

  var row: Int { record.number }

  /// The rows that have no fault.
  func rows<Value>(_ read: (CellReader) -> Value?) -> [Value] {
    sheet.records.compactMap { next in
      let faults = errors.count
      record = next
      return read(self).flatMap { errors.count == faults ? $0 : nil }
    }
  }

  func has(_ column: Column) -> Bool { positions[column.rawValue] != nil }

  func condition(of status: String) -> GearUnit.Condition? {
    if let known = conditions[status] { return known }
    let condition = GearUnit.Condition(status: status)
    if conditions.count < 1000 { conditions[status] = .some(condition) }
    return condition
  }

  /// The cell as it is written.
  func raw(_ column: Column) -> String? {
    positions[column.rawValue].map { Self.cell(at: $0, of: record) }
  }

  func text(_ column: Column, maxLength: Int = 200, isOneLine: Bool = true) -> String?? {
    parse(column) { text throws(TextValueError) in
      try Self.clean(text, maxLength: maxLength, isOneLine: isOneLine)
    }
  }

  /// The text, if there is such a column and the cell is not empty.
  func word(_ column: Column, maxLength: Int = 200) -> String? {
    text(column, maxLength: maxLength) ?? nil
  }

  func note(_ column: Column, maxLength: Int = 10_000) -> String?? {
    text(column, maxLength: maxLength, isOneLine: false)
  }

  func flag(_ column: Column) -> Bool? {
    parse(column) { text throws(TextValueError) in
      let word = text.lowercased()
      if ["yes", "y", "true", "1", "x", "✓"].contains(word) { return true }
      if ["no", "n", "false", "0"].contains(word) { return false }
      guard text.meansNothing else { throw TextValueError("\(text.quoted) is neither yes nor no.") }
      return nil
    } ?? nil
  }

  /// With `isSigned` it may be below zero.
  func amount(_ column: Column, isSigned: Bool = false) -> Money?? {
    number(
      column, decimals: setting.currency.decimals, limit: Money.limit.minorUnits, isSigned: isSigned
    )
    .map { $0.map(Money.init(minorUnits:)) }
  }

  func quantity(_ column: Column = .quantity, upTo limit: Int = GearModel.quantityLimit) -> Int? {
    (number(column, decimals: 0, limit: Int64(limit), isSigned: false) ?? nil)
      .map { Int($0) }
  }

  func day(_ column: Column) -> CalendarDay?? {
    parse(column) { text throws(TextValueError) in try dateColumn(column).day(text) }
  }

  /// A date without a time starts a period at its first moment, and ends one at its last.
  func time(_ column: Column) -> RoomTime?? {
    parse(column) { text throws(TextValueError) in
      guard !["open", "open-ended"].contains(text.lowercased()) else { return nil }
      if let time = try dateColumn(column).time(text) { return time }
      guard let day = try dateColumn(column).day(text) else { return nil }
      if column == .to {
        warnOnce(column, "Where a date has no time, gear is due at the end of that day, 23:59.")
      }
      return column == .to ? RoomTime(day, hour: 23, minute: 59) : RoomTime(day, hour: 0)
    }
  }

  /// A spreadsheet writes a day as its midnight, so that is read as the day.
  func dayOrTime(_ column: Column) -> DayOrTime?? {
    parse(column) { text throws(TextValueError) in
      guard !Self.noEnd.contains(Column.key(text)) else { return nil }
      // An end that nobody knows must not be read as none.
      guard column != .until || !["?", "unknown", "tbd", "#n/a"].contains(text.lowercased()) else {
        throw TextValueError("\(text.quoted) is not a date. Write one, or \"never\".")
      }
      let time = try dateColumn(column).time(text)
      guard let time else { return try dateColumn(column).day(text).map(DayOrTime.day) }
      let day = try? CalendarDay(parsing: String(time.description.prefix(10)))
      return day.flatMap { RoomTime($0, hour: 0) == time ? .day($0) : nil } ?? .time(time)
    }
  }

  /// One of an enumeration's values, by its name.
  func choice<Value: OpenEnum>(_ column: Column) -> Value? {
    parse(column) { text throws(TextValueError) in
      guard let value = Value.known.first(where: { Column.key($0.name) == Column.key(text) }) else {
        throw TextValueError(
          "\(text.quoted) is not one of \(Value.known.map(\.name).joined(separator: ", ")).")
      }
      return value
    } ?? nil
  }

  /// The custom fields that have a column. An empty text removes one.
  func custom() -> [(name: String, text: String)] {
    sheet.header.customs.compactMap { custom in
      do {
        let own = try custom.namedAt.flatMap {
          try Self.clean(Self.cell(at: $0, of: record), maxLength: 100, isOneLine: true)
        }
        return (
          own ?? custom.name,
          try Self.clean(
            Self.cell(at: custom.position, of: record), maxLength: 2000, isOneLine: false) ?? ""
        )
      } catch {
        fail(sheet.header.title(at: custom.position), (error as? TextValueError)?.problem ?? "")
        return nil
      }
    }
  }

  func fail(_ column: Column, _ message: String) { fail(heading(of: column), message) }

  func warnOnce(_ column: Column, _ message: String) {
    guard noted.count < 100, noted.insert(message).inserted else { return }
    warnings.append(.init(tab: sheet.tab, row: row, column: heading(of: column), message: message))
  }

  private func fail(_ heading: String?, _ message: String) {
    errors.append(.init(tab: sheet.tab, row: row, column: heading, message: message))
  }

  func heading(of column: Column) -> String? {
    sheet.header.positions[column].map(sheet.header.title)
  }

  private func cells(of columns: [Column], isNumber: Bool = false) -> [String] {
    columns.compactMap { sheet.header.positions[$0] }.flatMap { position in
      sheet.records.compactMap {
        !isNumber || !$0.exact.contains(position) ? Self.cell(at: position, of: $0).nonEmpty : nil
      }
    }
  }

  /// The two ends of a period settle the order of day and month together.
  private func dateColumn(_ column: Column) -> DateColumn {
    if let known = dates[column.rawValue] { return known }
    let ends = [[Column.from, .to], [.grantedOn, .until], [.firstDay, .lastDay], [.keptUntil]].first
    {
      $0.contains(column)
    }
    let dates = DateColumn(
      cells(of: ends ?? [column]), stated: setting.options.dateOrder,
      thisYear: setting.thisYear + (ends == nil ? 0 : 30))
    self.dates[column.rawValue] = dates
    return dates
  }

  private func number(_ column: Column, decimals: Int, limit: Int64, isSigned: Bool) -> Int64?? {
    parse(column) { text throws(TextValueError) in
      let reader =
        numbers[column.rawValue]
        ?? NumberColumn(
          cells(of: [column], isNumber: true), decimals: decimals,
          stated: setting.options.decimalMark)
      numbers[column.rawValue] = reader
      let isNegative = isSigned && text.hasPrefix("-") && !text.meansNothing
      let isExact = positions[column.rawValue].map(record.exact.contains) == true
      return try reader.value(
        (isNegative ? String(text.dropFirst()) : text) + (isExact ? "0" : ""), upTo: limit
      )
      .map { isNegative ? -$0 : $0 }
    }
  }

  private func parse<Value>(_ column: Column, _ read: (String) throws(TextValueError) -> Value?)
    -> Value??
  {
    guard let text = raw(column) else { return nil }
    guard !text.isEmpty else { return .some(nil) }
    do {
      return .some(try read(text))
    } catch {
      // A doubt that one flag settles for the whole column is told once.
      let isDoubt =
        error.problem.contains("--date-order") || error.problem.contains("--decimal-mark")
      if !isDoubt || noted.insert(column.name).inserted { fail(column, error.problem) }
      return nil
    }
  }

  private static func cell(at position: Int, of row: Grid.Row) -> String {
    position < row.cells.count ? SpreadsheetText.unguarded(row.cells[position]) : ""
  }

  private static func clean(_ text: String, maxLength: Int, isOneLine: Bool) throws(TextValueError)
    -> String?
  {
    var text = text
    if text.utf8.contains(where: { $0 < 32 || $0 > 126 }) {
      // A cell that was wrapped by hand is still one name.
      if isOneLine, text.contains(where: { $0.isWhitespace && $0 != " " }) {
        text = text.split(whereSeparator: \.isWhitespace).joined(separator: " ")
      }
      text = text.precomposedStringWithCanonicalMapping
      guard !text.unicodeScalars.contains(where: \.isUnprintable) else {
        throw TextValueError("The cell holds a control character.")
      }
    }
    guard text.utf8.count <= maxLength || text.unicodeScalars.count <= maxLength else {
      throw TextValueError("The cell is longer than \(maxLength) characters.")
    }
    return text.nonEmpty
  }
}
