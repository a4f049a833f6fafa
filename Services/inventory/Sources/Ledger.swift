import GearbusDatabase

/// The room's books, as one caller sees them in one transaction. Each feature's folder extends it
/// with its operations.
final class Ledger {
  let transaction: Transaction
  /// Nil for what the service does by itself.
  let caller: Caller?
  /// What the caller is in every room that this transaction has read from.
  let role: Role
  /// Whether its writes are an import's.
  var isImporting = false
  /// That of the step at the desk which is being taken.
  var occasion: Occasion?

  /// Demand that did not fit, to be noted once this transaction has been undone.
  var turnedAway: Refusal?

  // What this transaction has read already. Saving a thing drops what it makes stale.
  var rooms: [Room.ID?: Room] = [:]
  var models: [GearModel.ID: GearModel] = [:]
  var people: [Person.ID: Person] = [:]
  var risks: [GearModel.ID: Risk] = [:]

  init(_ transaction: Transaction, caller: Caller? = nil, role: Role = .staff) {
    self.transaction = transaction
    self.caller = caller
    self.role = role
  }

  var now: Timestamp { min(occasion?.at ?? transaction.now, transaction.now) }
  /// Whose name goes on what is done.
  var author: Occasion.Author? {
    occasion?.author ?? caller?.user.map { .init(id: $0.id, username: $0.username) }
  }
  /// Whether they may set prices and override rules.
  var isStaff: Bool { role.includes(.staff) }
  /// Whether they see and book for everybody.
  var worksDesk: Bool { role.includes(.desk) }

  func stamp(in room: Room) -> Stamp { Stamp(at: now.in(room.zone), by: author?.username) }

  /// Limits a column of people's ids to what the caller may see. Nil at the desk.
  func own(_ column: SQL) -> SQL? {
    worksDesk ? nil : "\(column) IN (SELECT id FROM people WHERE account = \(caller?.user?.id))"
  }

  /// Whether a query finds anything. `source` is what follows FROM.
  func exists(_ source: SQL) throws -> Bool {
    try transaction.exists(source)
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

extension Sequence where Element: Hashable {
  /// Each element once, where it first stands.
  var withoutRepeats: [Element] {
    var seen: Set<Element> = []
    return filter { seen.insert($0).inserted }
  }
}
