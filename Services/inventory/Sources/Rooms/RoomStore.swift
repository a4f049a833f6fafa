import GearbusDatabase

struct RoomStore: RecordStore {
  typealias Record = RoomRecord
  static let table: SQL = "rooms"

  let context: CallContext
  private let cache = Cache<Room.ID?, Room>()

  static func columns(of room: Room) -> Columns { ["name": room.name] }

  /// The condition for the room with this id, or with nil the oldest.
  static func naming(_ id: Room.ID?) -> SQL { id.map { "id = \($0)" } ?? "position = 1" }

  /// The room with this id, or with nil the oldest.
  func room(_ id: Room.ID?) throws -> Room {
    try cache.value(for: id) {
      try first(where: Self.naming(id)).orNotFound("room", "names no room")
    }
  }

  /// The room that a list is confined to. Nil if it goes by the things that it names.
  func room(listedBy request: some RoomListRequest) throws -> Room.ID? {
    try request.followsThings ? nil : room(request.room).id
  }

  /// The room that a list is of: the one that it names, or else that of its first thing.
  func room(meantBy request: some RoomListRequest) throws -> Room {
    try room(request.room ?? request.things.compactMap(\.self).first?.rooms(transaction).first)
  }

  func isEmpty() throws -> Bool { try !exists(where: .all()) }

  func save(_ room: inout Room) throws {
    try write(&room)
    cache.values = [:]
    guard room.version == 1 else { return }
    try transaction.run(
      "UPDATE rooms SET position = \(nextNumber(in: "rooms")) WHERE id = \(room.id)")
  }

  func page(_ request: ListRooms) throws -> Page<Room> {
    try page(request, where: .all(), by: Order(nil, among: ["age": "position"])) { $0 }
  }
}
