import GearbusDatabase

/// A store of things that are each a JSON `record`, beside the columns that queries need.
protocol RecordStore: Store {
  associatedtype Record: StoredRecord where Record.Value: Versioned
  typealias Value = Record.Value
  typealias Columns = Transaction.Columns

  static var table: SQL { get }
  /// Besides `id` and `record`.
  static func columns(of value: Value) -> Columns

  /// What queries read from, which is the table unless a store says otherwise.
  var source: SQL { get }
  /// Brings up to date the fields that follow other things.
  func complete(_ value: inout Value, from row: Row) throws
}

/// For each store, the statements that insert and that update a thing.
private let statements = Locked<[[ObjectIdentifier: SQL]]>([[:], [:]])

extension RecordStore {
  var source: SQL { Self.table }

  func complete(_ value: inout Value, from row: Row) {}

  func all(where condition: SQL) throws -> [Value] {
    try transaction.rows("SELECT * FROM \(source) WHERE \(condition)", read)
  }

  /// In no particular order.
  func all(ids: [Identifier<Value.Entity>]) throws -> [Value] {
    try SQL.batches("id", ids).flatMap(all(where:))
  }

  func first(where condition: SQL) throws -> Value? { try all(where: condition).first }

  func exists(where condition: SQL) throws -> Bool {
    try transaction.exists("\(source) WHERE \(condition)")
  }

  /// With a room, a thing of another room is not found. With a version, a newer one is refused.
  func find(
    _ id: Identifier<Value.Entity>, in room: Room.ID? = nil, version: Int? = nil,
    field: String = "id"
  ) throws -> Value {
    let found = try all(where: "id = \(id)").first { $0.room == room ?? $0.room }
    let value = try found.orNotFound(
      field, "names no \(Value.noun)\(room == nil ? "" : " of this room")")
    try value.require(version: version)
    return value
  }

  func page<Item>(
    _ request: some ListRequest, where filter: SQL, by order: Order, present: (Value) throws -> Item
  ) throws -> Page<Item> {
    try transaction.page(
      for: request, of: "SELECT *, \(order.key) AS sort_key FROM \(source) WHERE \(filter)",
      descending: order.isDescending
    ) { try present(read($0)) }
  }

  /// Writes a thing at its next version, and tells the feed. A new one has version 0.
  func write(_ value: inout Value) throws {
    value.version += 1
    let columns = Self.columns(of: value)
    let isNew = value.version == 1
    var statement = statements.withLock { statements in
      if let known = statements[isNew ? 0 : 1][ObjectIdentifier(Self.self)] { return known }
      let names = (columns.map(\.key) + ["record"]).map { SQL(stringLiteral: $0) }
      let made: SQL =
        isNew
        ? "INSERT INTO \(Self.table) (\(.list(names)), id) VALUES (\(.list(names.map { _ in "?" })), ?)"
        : "UPDATE \(Self.table) SET \(.list(names.map { "\($0) = ?" })) WHERE id = ?"
      statements[isNew ? 0 : 1][ObjectIdentifier(Self.self)] = made
      return made
    }
    statement.values =
      try columns.map(\.value.sqlValue) + [.text(Record.text(of: value)), value.id.sqlValue]
    try transaction.send(statement)
    transaction.recordChange(Value.noun, id: value.id, version: value.version, room: value.room)
  }

  func delete(_ value: Value) throws {
    try transaction.run("DELETE FROM \(Self.table) WHERE id = \(value.id)")
    transaction.recordChange(Value.noun, id: value.id, version: value.version + 1, room: value.room)
  }

  private func read(_ row: Row) throws -> Value {
    var value = try Record.value(in: row)
    try complete(&value, from: row)
    return value
  }
}

extension Store {
  /// Changes records in place, for an erasure. It makes no new version.
  func rewrite<Record: StoredRecord>(
    _ type: Record.Type, in table: SQL, where condition: SQL, _ change: (inout Record.Value) -> Void
  ) throws {
    let rows = try transaction.rows("SELECT id, record FROM \(table) WHERE \(condition)") {
      try ($0["id"] as String, Record.value(in: $0))
    }
    for (id, var value) in rows {
      change(&value)
      try transaction.run("UPDATE \(table) SET record = \(Record.text(of: value)) WHERE id = \(id)")
    }
  }
}
