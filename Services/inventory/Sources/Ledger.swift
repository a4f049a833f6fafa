import GearbusDatabase

/// The room's books, as one caller sees them in one transaction. Each feature's folder extends it
/// twice: with its operations, which hold the rules, and with its tables, which hold the SQL.
struct Ledger {
  let transaction: Transaction
  let caller: Caller

  init(_ transaction: Transaction, caller: Caller) {
    self.transaction = transaction
    self.caller = caller
  }

  var now: Timestamp { transaction.now }

  /// Limits a query that has the table `people` to what the caller may see. Nil for staff.
  var ownPeople: SQL? { caller.isStaff ? nil : "people.account = \(caller.user?.id)" }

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

extension String? {
  /// Takes an edit: nil leaves the value as it is, and a blank text removes it.
  mutating func edit(_ text: String?) { if let text { self = text.trimmed.nonEmpty } }
}
