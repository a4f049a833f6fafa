import GearbusDatabase

/// One row of a gear list, read and checked. For a unit's fields, nil means that the file has no
/// such column, which leaves the field as it is, and `.some(nil)` that the cell is empty.
struct GearRow: Sendable {
  enum Kind: Sendable {
    case tagged(String)
    /// A unit without a tag, known again in a later import by this key.
    case untagged(key: String)
    case counted(Int)
  }

  var row: Int
  var kind: Kind
  var model: String

  var category: String?
  var manufacturer: String?
  var dayRate: Money?
  var weekRate: Money?

  var name: String??
  var serial: String??
  var location: String??
  var notes: String??
  var purchaseDate: CalendarDay??
  var purchaseCost: Money??
  var condition: GearUnit.Condition?

  func apply(to unit: inout GearUnit) {
    unit.name = name ?? unit.name
    unit.serial = serial ?? unit.serial
    unit.location = location ?? unit.location
    unit.notes = notes ?? unit.notes
    unit.purchaseDate = purchaseDate ?? unit.purchaseDate
    unit.purchaseCost = purchaseCost ?? unit.purchaseCost
    unit.set(condition, note: nil)
  }
}

extension GearUnit.Condition {
  /// What a status in another tool's words means for lending. Nil for words that are not known.
  init?(status: String) {
    let words = Set(status.searchKey.split { !$0.isLetter }.map(String.init))
    let meanings: [(GearUnit.Condition, Set<String>)] = [
      (.lost, ["lost", "stolen", "missing"]),
      (.minorFault, ["minor"]), (.noted, ["noted"]),
      (.retired, ["retired", "archived", "disposed", "sold", "scrapped"]),
      (
        .broken,
        [
          "broken", "undeployable", "repair", "diagnostics", "pending", "damaged", "faulty", "not",
          "unavailable",
        ]
      ),
      (
        .ok,
        [
          "ok", "ready", "deployable", "deployed", "available", "active", "good", "new", "fair",
          "excellent", "working", "use", "checked", "custody",
        ]
      ),
    ]
    guard let meaning = meanings.first(where: { !$0.1.isDisjoint(with: words) }) else { return nil }
    self = meaning.0
  }
}
