import GearbusDatabase

/// A thing that is kept as JSON in its table's `record`, beside the columns that queries need.
/// So a field that is added to it, or to a type within it, has to be optional or migrated.
protocol Stored: Codable, Equatable {
  associatedtype Entity
  typealias Columns = Transaction.Columns

  static var table: SQL { get }
  /// What messages and the change feed call it.
  static var noun: String { get }

  var id: Identifier<Entity> { get }
  var room: Room.ID { get }
  var version: Int { get set }
  /// Besides `id` and `record`.
  var columns: Columns { get }

  /// Brings up to date the fields that follow other things.
  mutating func complete(from row: Row, in ledger: Ledger) throws
}

extension Stored {
  func complete(from row: Row, in ledger: Ledger) {}

  /// Refuses an edit that is based on a stale copy.
  func require(version seen: Int?) throws {
    guard let seen, seen != version else { return }
    var error = ServiceError(
      .conflict, field: "version",
      "is out of date: the \(Self.noun) has changed, and is now at version \(version)")
    error.details["version"] = .integer(Int64(version))
    throw error
  }
}

extension Ledger {
  /// For each kind of thing, the statements that insert and that update one.
  private static let statements = Locked<[[ObjectIdentifier: SQL]]>([[:], [:]])
  func all<Thing: Stored>(_ type: Thing.Type = Thing.self, where condition: SQL) throws -> [Thing] {
    try transaction.rows("SELECT * FROM \(Thing.table) WHERE \(condition)", read)
  }

  func first<Thing: Stored>(where condition: SQL) throws -> Thing? {
    try all(Thing.self, where: condition).first
  }

  /// With a room, a thing of another room is not found.
  func find<Thing: Stored>(
    _ type: Thing.Type, _ id: Identifier<Thing.Entity>, in room: Room.ID? = nil,
    version: Int? = nil, field: String = "id"
  ) throws -> Thing {
    let found = try all(type, where: "id = \(id)").first { $0.room == room ?? $0.room }
    let thing = try found.orNotFound(
      field, "names no \(Thing.noun)\(room == nil ? "" : " of this room")")
    try thing.require(version: version)
    return thing
  }

  func read<Thing: Stored>(_ row: Row) throws -> Thing {
    var thing = try Self.decode(Thing.self, row["record"])
    try enter(thing.room)
    try thing.complete(from: row, in: self)
    return thing
  }

  /// Writes a thing at its next version, and tells the feed. A new one has version 0.
  func store<Thing: Stored>(_ thing: inout Thing) throws {
    thing.version += 1
    let columns = thing.columns
    let isNew = thing.version == 1
    var statement = Self.statements.withLock { statements in
      if let known = statements[isNew ? 0 : 1][ObjectIdentifier(Thing.self)] { return known }
      let names = (columns.map(\.key) + ["record"]).map { SQL(stringLiteral: $0) }
      let made: SQL =
        isNew
        ? "INSERT INTO \(Thing.table) (\(.list(names)), id) VALUES (\(.list(names.map { _ in "?" })), ?)"
        : "UPDATE \(Thing.table) SET \(.list(names.map { "\($0) = ?" })) WHERE id = ?"
      statements[isNew ? 0 : 1][ObjectIdentifier(Thing.self)] = made
      return made
    }
    statement.values =
      try columns.map(\.value.sqlValue) + [.text(Self.encode(thing)), thing.id.sqlValue]
    try transaction.run(statement)
    noteChange(of: thing, version: thing.version)
  }

  func delete<Thing: Stored>(_ thing: Thing) throws {
    try transaction.run("DELETE FROM \(Thing.table) WHERE id = \(thing.id)")
    noteChange(of: thing, version: thing.version + 1)
  }

  static func encode(_ value: some Encodable) throws -> String { try JSON.text(value) }

  static func decode<Value: Decodable>(_ type: Value.Type, _ record: String) throws -> Value {
    do {
      return try JSON.decode(type, from: Array(record.utf8))
    } catch {
      throw UnreadableRecord(type: "\(type)", cause: error)
    }
  }

  private func noteChange<Thing: Stored>(of thing: Thing, version: Int) {
    transaction.recordChange(Thing.noun, id: thing.id, version: version, room: thing.room)
    if !risks.isEmpty { risks = [:] }
  }
}

/// A fault in what is stored, which must not reach the caller as `invalid`.
private struct UnreadableRecord: Error {
  let type: String
  let cause: any Error
}
