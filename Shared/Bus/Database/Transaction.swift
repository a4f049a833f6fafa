import GearbusBusHost

/// One transaction. All of it happens or none does, and it is valid only inside its closure.
public final class Transaction {
  /// The time when it began.
  public let now: Timestamp
  let connection: any Connection
  private(set) var changes: [(kind: String, id: String, version: Int, room: String?)] = []

  /// How many changes it has recorded for the feed so far.
  package var changeCount: Int { changes.count }

  init(connection: any Connection, now: Timestamp) {
    self.connection = connection
    self.now = now
  }

  /// Runs one statement, and returns the number of rows that it changed.
  @discardableResult
  public func run(_ sql: SQL) throws -> Int { try connection.run(sql) { _ in } }

  /// Runs a query, and returns what `read` makes of each row, in order.
  public func rows<Value>(_ sql: SQL, _ read: (Row) throws -> Value) throws -> [Value] {
    var values: [Value] = []
    try connection.run(sql) { values.append(try read($0)) }
    return values
  }

  /// What `read` makes of a query's first row, or nil if it has none. Every row is fetched, so give
  /// a `LIMIT` to a query that can have many.
  public func first<Value>(_ sql: SQL, _ read: (Row) throws -> Value) throws -> Value? {
    try rows(sql, read).first
  }

  /// Adds a row to the change feed, which appears if and when this transaction commits.
  public func recordChange(_ kind: String, id: some CustomStringConvertible, version: Int = 1) {
    changes.append((kind, id.description, version, nil))
  }

  /// Adds a row to the change feed that is also shown to the staff of the room with this id.
  public func recordChange(
    _ kind: String, id: some CustomStringConvertible, version: Int = 1, inRoom room: String
  ) {
    changes.append((kind, id.description, version, room))
  }
}
