import Foundation
import GearbusBusHost

// Statements that every service of the room needs.
extension Transaction {
  package typealias Columns = KeyValuePairs<String, any SQLValueConvertible>

  /// Whether a query finds anything. `source` is what follows FROM.
  package func exists(_ source: SQL) throws -> Bool {
    try first("SELECT 1 AS found FROM \(source) LIMIT 1") { _ in true } ?? false
  }

  package func count(_ source: SQL) throws -> Int {
    try first("SELECT COUNT(*) AS n FROM \(source)") { try $0["n"] } ?? 0
  }

  /// Inserts a row, or changes `columns` of the one that has this id.
  package func upsert(
    _ table: SQL, id: some SQLValueConvertible, _ columns: Columns, whenNew: Columns = [:]
  ) throws {
    let all = (Array(columns) + whenNew).map {
      (name: SQL(stringLiteral: $0.key), value: $0.value.sqlValue)
    }
    try send(
      """
      INSERT INTO \(table) (id, \(.list(all.map(\.name)))) VALUES (\(id), \(.list(all.map { "\($0.value)" })))
      ON CONFLICT (id) DO UPDATE SET \(.list(all.prefix(columns.count).map { "\($0.name) = excluded.\($0.name)" }))
      """)
  }

  /// Inserts rows a hundred to a statement, and the rest singly, so that two statements serve all.
  package func insert(_ rows: [[SQLValue]], into table: SQL, columns: [String]) throws {
    var rest = rows[...]
    for size in [100, 1] where rest.count >= size {
      let places = "(" + repeatElement("?", count: columns.count).joined(separator: ",") + ")"
      var statement: SQL =
        "INSERT INTO \(table) \(SQL(stringLiteral: "(\(columns.joined(separator: ","))) VALUES \(repeatElement(places, count: size).joined(separator: ","))"))"
      while rest.count >= size {
        statement.values = Array(rest.prefix(size).joined())
        try send(statement)
        rest.removeFirst(size)
      }
    }
  }

  /// Says that this transaction will write a great deal, for which the engine may take more memory.
  package func expectBulk() throws { try connection.expectBulk() }

  /// Runs a migration's statements.
  package func runScript(_ script: String) throws { try connection.runScript(script) }

  /// Drops the replies that are kept for repeats and hold any of these texts, for an erasure.
  package func forgetReplies(mentioning texts: [String]) throws {
    let needles = texts.map { Data($0.utf8) }
    let keys = try rows("SELECT caller, key, reply FROM gearbus_keys") { row -> (String, String)? in
      let reply: Data = try row["reply"]
      return try needles.contains { reply.range(of: $0) != nil } ? (row["caller"], row["key"]) : nil
    }
    for case (let caller, let key)? in keys {
      try run("DELETE FROM gearbus_keys WHERE caller = \(caller) AND key = \(key)")
    }
  }
}

extension Row {
  /// A column that holds JSON. A fault in it is the service's, and must not reach a caller as
  /// `invalid`.
  package func json<Value: Decodable>(_ column: String) throws -> Value {
    do {
      return try JSON.decode(Value.self, from: Array((self[column] as String).utf8))
    } catch let error as ServiceError {
      throw DatabaseError(
        description: "The column \(column) holds no \(Value.self): \(error.message)")
    }
  }
}

extension SQL {
  /// A condition that `column` is one of these values.
  public static func oneOf(_ column: SQL, _ values: some Collection<some SQLValueConvertible>)
    -> SQL
  {
    values.isEmpty ? "1 = 0" : "\(column) IN (\(.list(values.map { "\($0)" })))"
  }

  /// The same for a few of the values at a time, so that three statements serve any number.
  package static func batches(_ column: SQL, _ values: [some SQLValueConvertible]) -> [SQL] {
    let size = [1, 4].first { values.count <= $0 } ?? 32
    return stride(from: 0, to: values.count, by: size).map { start in
      oneOf(column, (start..<start + size).map { values[min($0, values.count - 1)] })
    }
  }
}

extension Caller {
  /// A condition that `column` holds the id of a room in which the user has at least this role. Nil
  /// when they have it in every room.
  public func rooms(_ column: SQL, whereAtLeast role: Role) -> SQL? {
    user?.role.includes(role) == true
      ? nil : .oneOf(column, (user?.rooms ?? [:]).filter { $0.value.includes(role) }.keys.sorted())
  }
}
