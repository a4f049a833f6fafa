import GearbusDatabase

extension Ledger {
  /// The room with this id, or with nil the oldest.
  func room(_ id: Room.ID?) throws -> Room {
    try transaction.first(
      "SELECT * FROM rooms WHERE \(.all(id.map { "id = \($0)" })) ORDER BY position LIMIT 1",
      Self.readRoom
    )
    .orNotFound("room", "names no room")
  }

  /// Limits a list to the room that a request means. A request that names a thing by its id or tag
  /// and names no room finds it in any.
  func roomFilter(_ column: SQL, _ id: Room.ID?, unless namesThing: Bool) throws -> SQL? {
    id == nil && namesThing ? nil : "\(column) = \(try room(id).id)"
  }

  func listRooms(_ request: ListRooms) throws -> Page<Room> {
    try transaction.page(request, of: "SELECT *, position AS sort_key FROM rooms", Self.readRoom)
  }

  func save(_ room: Room) throws -> Room {
    var room = room
    room.version += 1
    try transaction.run(
      """
      INSERT INTO rooms VALUES (
        \(room.id), (SELECT MAX(position) + 1 FROM rooms), \(room.name), \(room.timeZone),
        \(room.currency), \(room.terms), \(room.version))
      ON CONFLICT (id) DO UPDATE SET name = excluded.name, time_zone = excluded.time_zone,
        currency = excluded.currency, terms = excluded.terms, version = excluded.version
      """)
    transaction.recordChange("room", id: room.id, version: room.version, room: room.id)
    return room
  }

  private static func readRoom(_ row: Row) throws -> Room {
    try Room(
      id: row["id"], name: row["name"], timeZone: row["time_zone"], currency: row["currency"],
      terms: row["terms"], version: row["version"])
  }
}
