import GearbusDatabase

/// The one place that writes some of the tables, and reads them for other features' rules. It
/// checks nobody's role. Reports and the timeline have queries of their own.
protocol Store {
  var context: CallContext { get }
}

extension Store {
  var transaction: Transaction { context.transaction }
  var now: Timestamp { context.now }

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

/// What a store has read already in this transaction. Saving a thing drops what it makes stale.
final class Cache<Key: Hashable, Value> {
  var values: [Key: Value] = [:]

  func value(for key: Key, orLoad load: () throws -> Value) rethrows -> Value {
    if let known = values[key] { return known }
    let value = try load()
    values[key] = value
    return value
  }
}
