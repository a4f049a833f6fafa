import GearbusDatabase
import GearbusRules

struct RuleStore: RecordStore {
  typealias Record = RuleRecord
  static let table: SQL = "rules"

  let context: CallContext
  let roomStore: RoomStore
  let modelStore: ModelStore
  let classStore: ClassStore
  let history: HistoryStore

  static func columns(of rule: LoanRule) -> Columns {
    ["room": rule.room, "gear_key": rule.gearKey, "kept_until": rule.keptUntil]
  }

  func complete(_ rule: inout LoanRule, from row: Row) throws { try name(&rule) }

  /// Oldest first.
  func all(in room: Room.ID) throws -> [LoanRule] { try all(where: "room = \(room) ORDER BY id") }

  /// Those with any of these values of `gearKey`, oldest first.
  func all(about keys: [String], in room: Room.ID) throws -> [LoanRule] {
    try all(where: "room = \(room) AND \(.oneOf("gear_key", keys)) ORDER BY id")
  }

  /// Those whose share is not released yet.
  func keeping(in room: Room.ID) throws -> [LoanRule] {
    try all(where: "room = \(room) AND kept_until IS NOT NULL AND kept_until > \(now) ORDER BY id")
  }

  func count(in room: Room.ID) throws -> Int {
    try transaction.first("SELECT COUNT(*) AS count FROM rules WHERE room = \(room)") {
      try $0["count"]
    } ?? 0
  }

  func save(_ rule: inout LoanRule) throws {
    try name(&rule)
    try note(rule, as: rule.version == 0 ? "Added" : "Changed")
    try write(&rule)
  }

  func remove(_ rule: LoanRule) throws {
    try note(rule, as: "Removed")
    try delete(rule)
  }

  private func note(_ rule: LoanRule, as verb: String) throws {
    try history.record(
      .rule, in: rule.room, model: rule.model,
      note: "\(verb) for \(rule.subject): \(rule.words.joined(separator: ", "))")
  }

  private func name(_ rule: inout LoanRule) throws {
    rule.modelName = try rule.model.map(modelStore.name)
    rule.className = try rule.forClass.map { try classStore.find($0).fullName }
    rule.keptUntil = try rule.keptUntil?.in(roomStore.room(rule.room).zone)
    rule.words = rule.limitsInWords
  }
}

extension RoomClass {
  /// Its name with its section.
  var fullName: String { name + (section.map { " \($0)" } ?? "") }
}
