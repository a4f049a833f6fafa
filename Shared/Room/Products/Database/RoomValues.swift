// The bus's database, which here also stores the room's values.
@_exported import GearbusBusDatabase
@_exported import GearbusServiceHost

/// Stored as a whole number of minor units.
extension Money: SQLValueConvertible {
  /// The minor units as a `BIGINT`. The currency is not stored.
  public var sqlValue: SQLValue { .integer(minorUnits) }

  /// Reads a `BIGINT` value as minor units. Nil for any other type.
  public init?(sqlValue: SQLValue) {
    guard let minorUnits = Int64(sqlValue: sqlValue) else { return nil }
    self.init(minorUnits: minorUnits)
  }
}

extension Currency: SQLValueConvertible {}
extension Account.State: SQLValueConvertible {}
extension Booking.State: SQLValueConvertible {}
extension GearUnit.Condition: SQLValueConvertible {}

extension Transaction {
  /// Adds a row to the change feed, which appears if and when this transaction commits. With a
  /// room, that room's staff see it.
  public func recordChange(
    _ kind: String, id: some CustomStringConvertible, version: Int = 1, room: Room.ID? = nil
  ) {
    guard let room else { return recordChange(kind, id: id, version: version) }
    recordChange(kind, id: id, version: version, inRoom: room.description)
  }
}
