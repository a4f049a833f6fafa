import Foundation
import GearbusCrypto
import GearbusDatabase

/// A file's rows with all that is wrong in them. Making it needs no database.
struct GearList: Sendable {
  private(set) var rows: [GearRow] = []
  /// Holds only errors and warnings.
  private(set) var report = ImportReport()
  private(set) var headings: [Column: String] = [:]

  init(file: Data, options: ImportFile, currency: Currency, thisYear: Int) {
    do {
      let (text, warning) = try TextDecoding.decode(file)
      let sheet = try Sheet(text)
      var reader = RowReader(sheet: sheet, options: options, currency: currency, thisYear: thisYear)
      rows = sheet.records.compactMap { reader.read($0) }
      report.errors = (sheet.faults.map(\.finding) + reader.errors).sorted {
        $0.row ?? 0 < $1.row ?? 0
      }
      report.warnings =
        (warning.map { [.init(message: $0)] } ?? []) + sheet.warnings + reader.warnings
      for column in Column.allCases { headings[column] = sheet.heading(of: column) }
    } catch {
      report.errors = [error.finding]
    }
  }
}

private struct RowReader {
  private let sheet: Sheet
  private let dates: DateColumn
  private let numbers: [Column: NumberColumn]
  private(set) var errors: [ImportReport.Finding] = []
  private var rowsByTag: [String: Int] = [:]
  private var timesSeen: [String: Int] = [:]
  private var columnsInDoubt: Set<Column> = []
  private var unknownStatuses: Set<String> = []
  private var heldRows = 0
  private var countedRowsWithDetails = 0

  init(sheet: Sheet, options: ImportFile, currency: Currency, thisYear: Int) {
    func cells(_ column: Column) -> [String] {
      sheet.records.compactMap { sheet.text(column, in: $0) }
    }
    self.sheet = sheet
    dates = DateColumn(cells(.purchaseDate), stated: options.dateOrder, thisYear: thisYear)
    numbers = [Column.purchaseCost, .dayRate, .weekRate, .quantity].reduce(into: [:]) {
      $0[$1] = NumberColumn(
        cells($1), decimals: $1 == .quantity ? 0 : currency.decimals, stated: options.decimalMark)
    }
  }

  var warnings: [ImportReport.Finding] {
    let statuses = unknownStatuses.sorted().prefix(10).map(\.quoted).joined(separator: ", ")
    let all: [(applies: Bool, column: Column, message: String)] = [
      (
        heldRows > 0, .holder,
        "The file says who has the gear in \(counted(heldRows, "row")). Loans are not imported, so that gear counts as on the shelf."
      ),
      (
        !statuses.isEmpty, .status,
        "These statuses are not known, and leave a unit's condition as it is: \(statuses)."
      ),
      (
        countedRowsWithDetails > 0, .quantity,
        "Counted stock keeps no place, notes or purchase data, which \(counted(countedRowsWithDetails, "row")) had."
      ),
    ]
    return all.filter(\.applies).map {
      .init(column: sheet.heading(of: $0.column), message: $0.message)
    }
  }

  /// Nil when the row has a fault.
  mutating func read(_ record: Sheet.Record) -> GearRow? {
    let errorCount = errors.count
    let (model, name) = (text(.model, record) ?? nil, text(.name, record))
    guard let modelName = model ?? name ?? nil else {
      if errors.count == errorCount {
        fail(record, sheet.heading(of: .model) == nil ? .name : .model, "The row names no model.")
      }
      return nil
    }
    var row = GearRow(row: record.row, kind: .counted(0), model: modelName)
    if model != nil { row.name = name }
    row.category = text(.category, record) ?? nil
    row.manufacturer = text(.manufacturer, record) ?? nil
    row.dayRate = amount(.dayRate, record) ?? nil
    row.weekRate = amount(.weekRate, record) ?? nil
    row.serial = text(.serial, record)
    row.location = text(.location, record)
    row.notes = text(.notes, record, maxLength: 10_000)
    row.purchaseCost = amount(.purchaseCost, record)
    row.purchaseDate = parse(.purchaseDate, record, dates.day)
    if let status = sheet.text(.status, in: record)?.nonEmpty {
      row.condition = GearUnit.Condition(status: status)
      if row.condition == nil { unknownStatuses.insert(status) }
    }
    if sheet.text(.holder, in: record)?.meansNothing == false { heldRows += 1 }
    row.kind = kind(of: row, record)
    return errors.count == errorCount ? row : nil
  }

  private mutating func kind(of row: GearRow, _ record: Sheet.Record) -> GearRow.Kind {
    let quantity = number(.quantity, record, upTo: Int64(GearModel.quantityLimit)) ?? nil
    if let tag = text(.tag, record, maxLength: Check.tagLength) ?? nil, !tag.meansNothing {
      if quantity ?? 1 != 1 {
        fail(
          record, .quantity,
          "A row with a tag is one unit. Give each its own row, or leave the tag out.")
      }
      if let first = rowsByTag.updateValue(record.row, forKey: tag.matchKey) {
        fail(record, .tag, "The tag \(tag.quoted) is also in row \(first).")
      }
      return .tagged(tag)
    }
    let serial = row.serial ?? nil
    if let quantity, quantity != 1 || serial == nil {
      let details: [Any?] = [
        row.location ?? nil, row.notes ?? nil, row.purchaseDate ?? nil, row.purchaseCost ?? nil,
      ]
      if details.contains(where: { $0 != nil }) { countedRowsWithDetails += 1 }
      return .counted(Int(quantity))
    }
    // The model with the serial or else the name, and which of such rows it is.
    let identity = [row.model, serial ?? "", serial == nil ? (row.name ?? nil) ?? "" : ""].map(
      \.matchKey
    ).joined(separator: "\n")
    timesSeen[identity, default: 0] += 1
    return .untagged(key: Digest.sha256(text: "\(identity)\n\(timesSeen[identity, default: 0])"))
  }

  private mutating func text(_ column: Column, _ record: Sheet.Record, maxLength: Int = 200)
    -> String??
  {
    parse(column, record) { text throws(TextValueError) in
      var text = text
      if text.utf8.contains(where: { $0 < 32 || $0 > 126 }) {
        // A cell that was wrapped by hand is still one name.
        if column != .notes {
          text = text.split(whereSeparator: \.isWhitespace).joined(separator: " ")
        }
        text = text.precomposedStringWithCanonicalMapping
        guard !text.unicodeScalars.contains(where: \.isUnprintable) else {
          throw TextValueError("The cell holds a control character.")
        }
      }
      guard text.unicodeScalars.count <= maxLength else {
        throw TextValueError("The cell is longer than \(maxLength) characters.")
      }
      return text.nonEmpty
    }
  }

  private mutating func amount(_ column: Column, _ record: Sheet.Record) -> Money?? {
    number(column, record, upTo: Money.limit.minorUnits).map { $0.map(Money.init(minorUnits:)) }
  }

  private mutating func number(_ column: Column, _ record: Sheet.Record, upTo limit: Int64)
    -> Int64??
  {
    parse(column, record) { [numbers] text throws(TextValueError) in
      try numbers[column]?.value(text, upTo: limit)
    }
  }

  private mutating func parse<Value>(
    _ column: Column, _ record: Sheet.Record, _ read: (String) throws(TextValueError) -> Value?
  ) -> Value?? {
    guard let text = sheet.text(column, in: record) else { return nil }
    do {
      return .some(try read(text))
    } catch {
      // A doubt that one flag settles for the whole column is told once.
      let isDoubt =
        error.problem.contains("--date-order") || error.problem.contains("--decimal-mark")
      if !isDoubt || columnsInDoubt.insert(column).inserted { fail(record, column, error.problem) }
      return nil
    }
  }

  private mutating func fail(_ record: Sheet.Record, _ column: Column, _ message: String) {
    errors.append(.init(row: record.row, column: sheet.heading(of: column), message: message))
  }
}
