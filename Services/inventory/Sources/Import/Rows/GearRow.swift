import GearbusCrypto
import GearbusDatabase
import GearbusRules

/// One row of a list of gear or of models. `CellReader` says what a double optional means.
struct GearRow: Sendable {
  enum Kind: Sendable {
    case tagged(String)
    /// A unit without a tag, known again in a later import by this key.
    case untagged(key: String)
    case counted(Int)
    case modelOnly
  }

  /// Who has the unit.
  struct Loan: Sendable {
    var holder: PersonRow
    var from: RoomTime?
    var to: RoomTime?
  }

  /// What a row says of its model. An empty cell says nothing, since other rows may say more.
  struct Facts: Hashable, Sendable {
    var kind: GearModel.Kind?
    var texts: [Column: String] = [:]
    var amounts: [Column: Money] = [:]
    var reorderLevel: Int?
    var serviceDays: Int?
    var serviceLoans: Int?
    var isArchived: Bool?
  }

  private static let wordColumns = GearModel.textFields.imported().map(\.column).filter {
    $0 != .description
  }
  private static let amountColumns = GearModel.amountFields.imported().map(\.column)

  var row: Int
  var kind = Kind.modelOnly
  /// Nil when the row has only a tag.
  var model: String?
  var facts = Facts()

  var name: String??
  var serial: String??
  var location: String??
  var notes: String??
  var supplier: String??
  var purchaseDate: CalendarDay??
  var purchaseCost: Money??
  var condition: GearUnit.Condition?
  var conditionNote: String??
  var kit: String?
  var packedIn: String??
  var custom: [(name: String, text: String)] = []
  /// One at most. An array keeps the many rows without one small.
  var loans: [Loan] = []

  var isUnit: Bool {
    switch kind {
    case .tagged, .untagged: true
    case .counted, .modelOnly: false
    }
  }

  static func all(in cells: CellReader) -> [GearRow] {
    var rowsByTag = [String: Int]()
    var timesSeen = [String: Int]()
    var lastFacts = Facts()
    return cells.rows { cells in
      var row = GearRow(row: cells.row)
      row.readModel(cells)
      // Rows that follow each other mostly say the same, and can share it.
      if row.facts == lastFacts { row.facts = lastFacts } else { lastFacts = row.facts }
      let tag = cells.word(.tag, maxLength: Check.tagLength)
      let quantity = cells.quantity()
      guard row.model != nil || tag != nil else {
        cells.fail(
          cells.has(.model) ? .model : cells.has(.name) ? .name : .tag, "The row names no model.")
        return nil
      }
      row.custom = cells.custom()
      guard cells.sheet.header.content == .gear else {
        row.kind = quantity.map(Kind.counted) ?? .modelOnly
        return row
      }
      row.readUnit(cells)
      // Shelf gives its counted stock an id too.
      let isStock = quantity ?? 1 != 1 && cells.sheet.header.source == .shelf
      if let tag, !tag.meansNothing || row.model == nil, !isStock {
        if quantity ?? 1 != 1 {
          cells.fail(
            .quantity, "A row with a tag is one unit. Give each its own row, or leave the tag out.")
        }
        if let first = rowsByTag.updateValue(cells.row, forKey: tag.matchKey) {
          cells.fail(.tag, "The tag \(tag.quoted) is also in row \(first).")
        }
        row.kind = .tagged(tag)
      } else if let quantity, quantity != 1 || (row.serial ?? nil) == nil {
        row.kind = .counted(quantity)
      } else {
        // The model with the serial or else the name, and which of such rows it is.
        let serial = row.serial ?? nil
        let identity = [row.model, serial, serial == nil ? row.name ?? nil : nil].map {
          $0?.matchKey ?? ""
        }
        .joined(separator: "\n")
        timesSeen[identity, default: 0] += 1
        row.kind = .untagged(
          key: Digest.sha256(text: "\(identity)\n\(timesSeen[identity, default: 0])"))
      }
      return row
    }
  }

  func apply(to unit: inout GearUnit) throws {
    unit.name = name ?? unit.name
    unit.serial = serial ?? unit.serial
    unit.location = location ?? unit.location
    unit.notes = notes ?? unit.notes
    unit.supplier = supplier ?? unit.supplier
    unit.purchaseDate = purchaseDate ?? unit.purchaseDate
    unit.purchaseCost = purchaseCost ?? unit.purchaseCost
    unit.set(condition, note: conditionNote.map { $0 ?? "" })
    for (name, text) in custom { unit.custom[name] = text.nonEmpty }
    try Check.count(unit.custom, 0...Check.customFieldLimit, field: "custom")
  }

  private mutating func readModel(_ cells: CellReader) {
    let named = cells.word(.model)
    let own = cells.text(.name)
    model = named ?? own ?? nil
    if named != nil { name = own }
    for column in Self.wordColumns {
      facts.texts[column] = cells.word(column)
    }
    for column in [Column.description, .contents] {
      facts.texts[column] = cells.note(column) ?? nil
    }
    for column in Self.amountColumns {
      facts.amounts[column] = cells.amount(column) ?? nil
    }
    facts.reorderLevel = cells.quantity(.reorderLevel)
    facts.serviceDays = cells.quantity(.serviceDays)
    facts.serviceLoans = cells.quantity(.serviceLoans)
    facts.isArchived = cells.flag(.archived)
    facts.kind = cells.choice(.kind)
    if facts.kind == nil, let word = cells.word(.consumption),
      ["oneway", "yes", "true"].contains(Column.key(word))
    {
      facts.kind = .consumable
    }
  }

  private mutating func readUnit(_ cells: CellReader) {
    serial = cells.text(.serial)
    location = cells.text(.location)
    supplier = cells.text(.supplier)
    notes = cells.note(.notes)
    conditionNote = cells.note(.conditionNote)
    purchaseCost = cells.amount(.purchaseCost)
    purchaseDate = cells.day(.purchaseDate)
    kit = cells.word(.kit)
    packedIn = cells.text(.packedIn)
    if let status = cells.word(.status) {
      condition = cells.condition(of: status)
      if condition == nil {
        cells.warnOnce(
          .status,
          "The status \(status.quoted) is not known, and leaves a unit's condition as it is.")
      }
    }
    if cells.flag(.bookable) == false, condition?.isLendable != false { condition = .notForLoan }
    guard cells.sheet.header.namesBorrower, let holder = PersonRow(borrower: cells) else { return }
    loans = [Loan(holder: holder, from: cells.time(.from) ?? nil, to: cells.time(.to) ?? nil)]
  }
}

extension Array {
  /// Those of a model's fields that a file can have a column for.
  func imported<Value>() -> [(column: Column, path: WritableKeyPath<GearModel, Value?>)]
  where Element == ModelField<Value> {
    compactMap { field in Column(name: field.name).map { ($0, field.path) } }
  }
}
