import GearbusDatabase

/// The room's books, as one caller sees them in one transaction. Each feature's folder extends it
/// with its operations.
final class Ledger {
  let transaction: Transaction
  /// Nil for what the service does by itself.
  let caller: Caller?

  // What this transaction has read already. Saving a thing drops what it makes stale.
  var rooms: [Room.ID?: Room] = [:]
  var models: [GearModel.ID: GearModel] = [:]
  var people: [Person.ID: Person] = [:]
  var risks: [GearModel.ID: Risk] = [:]

  init(_ transaction: Transaction, caller: Caller?) {
    self.transaction = transaction
    self.caller = caller
  }

  var now: Timestamp { transaction.now }
  var isStaff: Bool { caller?.isStaff ?? true }

  func stamp(in room: Room) -> Stamp { Stamp(at: now.in(room.zone), by: caller?.user?.username) }

  /// Limits a column of people's ids to what the caller may see. Nil for staff.
  func own(_ column: SQL) -> SQL? {
    isStaff ? nil : "\(column) IN (SELECT id FROM people WHERE account = \(caller?.user?.id))"
  }

  /// Whether a query finds anything. `source` is what follows FROM.
  func exists(_ source: SQL) throws -> Bool {
    try transaction.first("SELECT 1 AS found FROM \(source) LIMIT 1") { _ in true } ?? false
  }

  /// The next number of a running sequence, from 1.
  func nextNumber(in sequence: String) throws -> Int {
    try transaction.first(
      """
      INSERT INTO counters VALUES (\(sequence), 1)
      ON CONFLICT (name) DO UPDATE SET value = counters.value + 1 RETURNING value
      """
    ) { try $0["value"] } ?? 1
  }
}

extension Optional {
  /// The value, or `not-found` for the field that should have named it.
  func orNotFound(_ field: String, _ problem: @autoclosure () -> String) throws -> Wrapped {
    guard let self else { throw ServiceError(.notFound, field: field, problem()) }
    return self
  }
}

extension Sequence where Element: Hashable {
  /// Each element once, where it first stands.
  var withoutRepeats: [Element] {
    var seen: Set<Element> = []
    return filter { seen.insert($0).inserted }
  }
}
