import GearbusBusHost

/// What a database engine has to provide. One thread uses a connection at a time.
protocol Connection: AnyObject {
  /// Runs one statement, passing each row to `each`. Returns the number of rows changed.
  @discardableResult
  func run(_ sql: SQL, each: (Row) throws -> Void) throws -> Int
  /// Runs a statement that gives no rows, now or together with the next. Its error may come then.
  func send(_ sql: SQL) throws
  /// Finishes what was sent, and throws if a statement has failed and spoilt the transaction.
  func settle() throws
  /// Runs statements that have no parameters.
  func runScript(_ script: String) throws
  /// Starts a transaction. One that writes excludes every other that does, in any process.
  func begin(writes: Bool) throws
  /// Starts a write that excludes only those that it takes turns with.
  func begin(_ turn: Turn) throws
  /// Returns once a write is on disk.
  func commit() throws
  func rollBack()
  /// Says that this transaction will write a great deal.
  func expectBulk() throws
  /// Makes whatever has to be there before the first table.
  func prepareForMigrations() throws
  /// A query for each table's `name`, with a row for each `parent` that it refers to, or with null.
  var tableReferences: SQL { get }
  /// Passes each row of a table to `each`, without holding them all.
  func scan(_ table: SQL, where condition: SQL, each: (Row) throws -> Void) throws
  /// Reads everything, and gives its size and what is damaged.
  func inspect() throws -> (bytes: Int64, problems: [String])
}

/// The name of a schema, table or column, as a statement has to have it.
func quotedName(_ name: String) -> String { "\"\(name.replacing("\"", with: "\"\""))\"" }

extension Connection {
  func begin(_ turn: Turn) throws { try begin(writes: true) }
  func expectBulk() {}
  func send(_ sql: SQL) throws { try run(sql) { _ in } }
  func settle() {}

  /// How many prepared statements are kept.
  static var statementLimit: Int { 256 }

  static var lockLimit: Duration { .seconds(10) }

  /// Until when a write may wait for another process's.
  func lockDeadline() -> MonotonicTime {
    let limit = MonotonicTime.now + Self.lockLimit
    return min(limit, CallScope.current?.deadline ?? limit)
  }

  /// The `unavailable` error for a failure that may be temporary.
  static func outage(_ cause: String, isLocked: Bool = false) -> any Error {
    ServiceError(
      .unavailable, "The database cannot be used now: \(cause).",
      details: isLocked ? ["locked": true] : [:])
  }
}

/// One row of a result. It is valid only inside the closure that gets it.
public struct Row {
  /// The columns' names, which are few enough that a linear search is quicker than hashing.
  let columns: [String]
  let cell: (Int) -> SQLValue?

  /// A column's value. Throws if the column is missing or holds another type; to allow NULL, ask
  /// for an optional.
  @inlinable
  public subscript<Value: SQLValueConvertible>(column: String) -> Value {
    get throws {
      guard let stored = value(column), let value = Value(sqlValue: stored) else {
        throw Self.missing(column, Value.self)
      }
      return value
    }
  }

  @usableFromInline
  func value(_ column: String) -> SQLValue? {
    let length = column.utf8.count
    return columns.firstIndex { $0.utf8.count == length && $0 == column }.flatMap(cell)
  }

  @usableFromInline
  static func missing(_ column: String, _ type: Any.Type) -> any Error {
    DatabaseError(description: "The column \(column) is missing or holds no \(type).")
  }
}

/// A fault in a statement or in stored data. A caller sees it as `internal`.
public struct DatabaseError: Error, CustomStringConvertible {
  /// What went wrong, for the service's log.
  public let description: String
  var isTypeMismatch = false
}
