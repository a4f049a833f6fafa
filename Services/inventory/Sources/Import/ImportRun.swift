import GearbusDatabase

/// Writes a gear list into a room, and reports on it. The caller decides whether to commit.
struct ImportRun {
  private let ledger: Ledger
  private let room: Room.ID
  private let list: GearList
  private let fileTags: Set<String>
  private var report: ImportReport
  private var tagsMade: [String] = []
  private var disagreements: [Column: Int] = [:]

  static func apply(_ list: GearList, to room: Room.ID, in ledger: Ledger) throws -> ImportReport {
    let tags = list.rows.compactMap {
      if case .tagged(let tag) = $0.kind { tag.matchKey } else { nil }
    }
    var run = ImportRun(
      ledger: ledger, room: room, list: list, fileTags: Set(tags), report: list.report)
    for rows in Dictionary(grouping: list.rows, by: \.model.matchKey).values.sorted(by: {
      $0[0].row < $1[0].row
    }) {
      try run.importModel(rows)
    }
    return run.finishedReport()
  }

  private mutating func importModel(_ rows: [GearRow]) throws {
    let before = try ledger.model(named: rows[0].model, in: room)
    var model =
      before
      ?? GearModel(
        id: .unique(prefix: "mod"), room: room, name: rows[0].model, version: 0)
    // A category has one spelling, whatever its case in the file.
    let categories = rows.compactMap(\.category).map {
      $0.matchKey == model.category?.matchKey ? model.category ?? $0 : $0
    }
    model.category = settle(.category, categories, stored: model.category)
    model.manufacturer = settle(
      .manufacturer, rows.compactMap(\.manufacturer), stored: model.manufacturer)
    model.dayRate = settle(.dayRate, rows.compactMap(\.dayRate), stored: model.dayRate)
    model.weekRate = settle(.weekRate, rows.compactMap(\.weekRate), stored: model.weekRate)
    let counts = rows.compactMap {
      if case .counted(let quantity) = $0.kind { quantity } else { nil }
    }
    if !counts.isEmpty { model.stock = counts.reduce(0, +) }
    guard try model.stock == nil || (counts.count == rows.count && !ledger.hasUnits(model.id))
    else {
      return fail(
        rows[0], .quantity,
        "\(model.name.quoted) would have both single units and a counted stock. Give the two different names."
      )
    }
    guard model.stock ?? 0 <= GearModel.quantityLimit else {
      return fail(
        rows[0], .quantity,
        "The rows of \(model.name.quoted) add up to more than \(GearModel.quantityLimit).")
    }
    if model.stock != nil, model.kind.hasUnits {
      guard try model.kind != .kit && ledger.openBookings(holding: "model = \(model.id)").isEmpty
      else {
        return fail(
          rows[0], .quantity,
          "\(model.name.quoted) is a kit or is booked by unit, so it cannot become counted stock.")
      }
      model.kind = .counted
    }
    let isChanged = model != before
    model = try ledger.save(model, replacing: before)
    for row in rows {
      if case .counted = row.kind {
        count(isNew: before == nil, isChanged: isChanged)
      } else {
        try importUnit(row, of: model, modelIsChanged: isChanged)
      }
    }
  }

  /// A model has one value where its rows may have several: the stored one if any row has it, so
  /// that the order of the rows does not matter in a later import, and otherwise the first.
  private mutating func settle<Value: Equatable>(
    _ column: Column, _ values: [Value], stored: Value?
  ) -> Value? {
    guard let first = values.first else { return stored }
    if values.contains(where: { $0 != first }) { disagreements[column, default: 0] += 1 }
    return values.contains { $0 == stored } ? stored : first
  }

  private mutating func importUnit(_ row: GearRow, of model: GearModel, modelIsChanged: Bool) throws
  {
    var (tag, key): (String?, String?)
    if case .tagged(let text) = row.kind { tag = text }
    if case .untagged(let text) = row.kind { key = text }
    let before =
      try tag.flatMap { try ledger.unit(tagged: $0) }
      ?? key.flatMap { try ledger.unit(importKey: $0, in: room) }
    if let before, before.model != model.id {
      guard before.room == room else {
        return fail(row, .tag, "The tag \(before.tag.quoted) is in use in another room.")
      }
      if let reason = try ledger.obstacleToMoving(before) {
        return fail(row, .model, "Its model cannot change now: \(reason).")
      }
    }
    var unit = try before ?? GearUnit(tag: tag ?? makeTag(), of: model)
    (unit.model, unit.modelName) = (model.id, model.name)
    row.apply(to: &unit)
    if let before, let reason = try ledger.obstacle(to: unit.condition, of: before) {
      unit.condition = before.condition
      unit.conditionNote = before.conditionNote
      report.warnings.append(
        .init(
          row: row.row, column: list.headings[.status],
          message: "The status was not taken over: \(reason)."))
    }
    _ = try ledger.save(unit, replacing: before)
    if before == nil, let key {
      try ledger.transaction.run("UPDATE units SET import_key = \(key) WHERE id = \(unit.id)")
    }
    count(isNew: before == nil, isChanged: unit != before || modelIsChanged)
  }

  private mutating func makeTag() throws -> String {
    while true {
      let tag = "GB-" + (try ledger.nextNumber(in: "tags")).padded(to: 5)
      guard try !fileTags.contains(tag.matchKey) && ledger.unit(tagged: tag) == nil else {
        continue
      }
      tagsMade.append(tag)
      return tag
    }
  }

  private mutating func count(isNew: Bool, isChanged: Bool) {
    if isNew {
      report.created += 1
    } else if isChanged {
      report.updated += 1
    } else {
      report.unchanged += 1
    }
  }

  private mutating func fail(_ row: GearRow, _ column: Column, _ message: String) {
    report.errors.append(.init(row: row.row, column: list.headings[column], message: message))
  }

  private func finishedReport() -> ImportReport {
    var report = report
    for column in Column.allCases {
      guard let models = disagreements[column] else { continue }
      report.warnings.append(
        .init(
          column: list.headings[column],
          message:
            "The rows of \(counted(models, "model")) disagree in this column. A model keeps one value."
        ))
    }
    if let first = tagsMade.first, let last = tagsMade.last {
      let range = first == last ? first : "\(first) to \(last)"
      report.warnings.append(
        .init(
          column: list.headings[.tag],
          message: "\(counted(tagsMade.count, "row")) had no tag, and got \(range)."))
    }
    if !report.errors.isEmpty { (report.created, report.updated, report.unchanged) = (0, 0, 0) }
    report.errors = Array(report.errors.sorted { $0.row ?? 0 < $1.row ?? 0 }.prefix(1000))
    report.warnings = Array(report.warnings.prefix(1000))
    return report
  }
}
