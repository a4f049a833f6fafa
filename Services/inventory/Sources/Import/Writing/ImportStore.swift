import GearbusDatabase

/// The people, loans, bookings and payments that imports have made, so that none is made twice.
struct ImportStore: Store {
  let context: CallContext

  /// What an earlier import made under this key, and what its rows said.
  func made(_ key: String, in room: Room.ID) throws -> (id: String, content: String)? {
    try transaction.first(
      "SELECT made, content FROM imported WHERE room = \(room) AND key = \(key)"
    ) {
      try ($0["made"], $0["content"])
    }
  }

  func remember(
    _ key: String, made id: some CustomStringConvertible, content: String = "", in room: Room.ID
  ) throws {
    try transaction.send(
      """
      INSERT INTO imported VALUES (\(room), \(key), \(id.description), \(content))
      ON CONFLICT (room, key) DO UPDATE SET content = excluded.content
      """)
  }
}
