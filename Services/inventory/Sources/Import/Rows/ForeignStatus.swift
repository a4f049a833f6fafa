import GearbusDatabase

extension GearUnit.Condition {
  /// What a status in another tool's words means for lending. Nil for words that are not known.
  init?(status: String) {
    let words = Set(status.searchKey.split { !$0.isLetter }.map(String.init))
    if let own = Self.known.first(where: { $0.name == status }) {
      self = own
      return
    }
    let meanings: [(GearUnit.Condition, Set<String>)] = [
      (.lost, ["lost", "stolen", "missing"]),
      (.notForLoan, ["reserve", "withheld"]), (.minorFault, ["minor"]), (.noted, ["noted"]),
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
          "excellent", "working", "use", "checked", "custody", "out", "loan", "lent",
        ]
      ),
    ]
    guard let meaning = meanings.first(where: { !$0.1.isDisjoint(with: words) }) else { return nil }
    self = meaning.0
  }
}
