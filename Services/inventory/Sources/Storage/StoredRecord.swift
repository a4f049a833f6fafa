import GearbusDatabase

/// The JSON in which a value is kept. It is a type of its own, so that the wire can change without
/// the disk. A field that is added to it has to be optional or migrated.
protocol StoredRecord: Codable {
  associatedtype Value

  init(_ value: Value)
  var value: Value { get }
}

extension StoredRecord {
  static func text(of value: Value) throws -> String { try JSON.text(Self(value)) }

  static func value(in row: Row) throws -> Value { try (row.json("record") as Self).value }
}
