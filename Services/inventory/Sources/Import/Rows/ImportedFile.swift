import Foundation
import GearbusDatabase

/// A file's tables, read and checked, with all that is wrong in them. Making it needs no database.
struct ImportedFile: Sendable {
  struct Table: Sendable {
    let tab: String?
    let content: ImportFile.Content
    let headings: [Column: String]
    var gear: [GearRow] = []
    var people: [PersonRow] = []
    var bookings: [BookingRow] = []
    var payments: [PaymentRow] = []
    var rules: [RuleRow] = []
    var training: [TrainingRow] = []

    var count: Int {
      gear.count + people.count + bookings.count + payments.count + rules.count + training.count
    }
  }

  private(set) var tables: [Table] = []
  /// Without the counts.
  private(set) var report = ImportReport()

  init(_ data: Data, setting: CellReader.Setting) {
    do {
      var grids = try grids(in: data, options: setting.options)
      let isEmpty = grids.allSatisfy(\.rows.isEmpty)
      let unread = grids.lazy.compactMap { Sheet.outline(ofUnread: $0, options: setting.options) }
        .first
      // One at a time, so that a tab's cells go once its rows are read.
      while !grids.isEmpty { read(grids.removeFirst(), setting: setting) }
      guard !tables.isEmpty else {
        report.tables = unread.map { [$0] } ?? []
        let needs =
          switch setting.options.content {
          case .training?:
            "Training needs a row for each person and training, with a column Training and one such as Name or Student ID."
          case .rules?: "Rules need a column Model or Category, and a limit such as Most At Once."
          default:
            "Gear needs a column Model or Name, best with Tag or Quantity; people a Name with Email or Number."
          }
        throw ImportFault(
          isEmpty
            ? "The file is empty."
            : "No header row says what the rows are. \(needs) --map HEADING=FIELD gives a column its meaning."
        )
      }
      guard tables.reduce(0, { $0 + $1.count }) <= ImportFile.rowLimit else {
        throw ImportFault.tooManyRows
      }
      try checkUse(of: setting.options.map ?? [:])
    } catch {
      report.errors.append((error as? ImportFault ?? ZipArchive.damaged).finding)
    }
  }

  private mutating func grids(in data: Data, options: ImportFile) throws(ImportFault) -> [Grid] {
    if data.starts(with: [0xD0, 0xCF, 0x11, 0xE0]) {
      throw ImportFault(
        "This is an .xls workbook, or one with a password. Save it as .xlsx without a password, or as CSV."
      )
    }
    guard data.starts(with: [0x50, 0x4B, 3, 4]) else {
      let (text, warning) = try TextDecoding.decode(data)
      if let warning { report.warnings.append(.init(message: warning)) }
      return [
        try Grid(text: Array(text.utf8)) { Header.best($0, tab: nil, options: options)?.score ?? 0 }
      ]
    }
    let workbook = try Workbook(data, wanted: options.tabs)
    report.warnings += workbook.hiddenTabs.map {
      .init(tab: $0, message: "The tab is hidden, and was passed over. --tab reads it.")
    }
    return workbook.grids
  }

  private mutating func read(_ grid: Grid, setting: CellReader.Setting) {
    guard let sheet = Sheet(grid, options: setting.options) else {
      if grid.tab != nil, !grid.rows.isEmpty {
        report.warnings.append(
          .init(
            tab: grid.tab,
            message: "No header row says what the rows are, so the tab was passed over."))
      }
      return
    }
    let header = sheet.header
    let cells = CellReader(sheet, setting: setting)
    var table = Table(
      tab: sheet.tab, content: header.content, headings: header.positions.mapValues(header.title))
    switch header.content {
    case .people: table.people = cells.rows(PersonRow.init(listed:))
    case .bookings: table.bookings = cells.rows(BookingRow.init)
    case .payments: table.payments = cells.rows(PaymentRow.init)
    case .rules: table.rules = cells.rows(RuleRow.init)
    case .training: table.training = cells.rows(TrainingRow.init)
    default: table.gear = GearRow.all(in: cells)
    }
    if header.content == .models, !header.has(.kind), setting.options.content == nil {
      report.warnings.append(
        .init(
          tab: sheet.tab,
          message:
            "The rows were read as models with their rates, and make no units. --as gear makes a unit of each."
        ))
    }
    let unused = sheet.outline.columns.filter { $0.field == nil }.map { Column.key($0.heading) }
    if setting.options.content == nil, header.content == .people || header.content == .gear,
      Vocabulary.all[.rules]?.finds(RuleRow.limits, among: unused) == true
    {
      report.warnings.append(
        .init(
          tab: sheet.tab,
          message:
            "The rows were read as \(header.content). --as training reads who has had a training, and --as rules reads limits on gear."
        ))
    }
    tables.append(table)
    report.tables.append(sheet.outline)
    report.errors += cells.errors
    report.warnings += cells.warnings
  }

  private func checkUse(of map: [String: String]) throws(ImportFault) {
    for (heading, field) in map.sorted(by: <) {
      let matches = report.tables.flatMap { table in
        table.columns.enumerated().filter {
          [$1.heading.matchKey, "column \($0 + 1)"].contains(heading.matchKey)
        }
        .map { (table: table, field: $1.field) }
      }
      guard let first = matches.first else {
        throw ImportFault(
          "--map names \(heading.quoted), which is no heading in the file."
            + Spelling.hint(for: heading, among: report.tables.flatMap(\.columns).map(\.heading)))
      }
      guard matches.contains(where: { $0.field == field }) else {
        throw ImportFault(
          "\(field.quoted) is not a field of \(first.table.content), or two columns are mapped to it. There are: \(first.table.fields.joined(separator: ", ")), custom, ignore.",
          column: heading)
      }
    }
  }
}
