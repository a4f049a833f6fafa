import GearbusDatabase

/// A room's categories, renter types and price classes.
struct GroupStore: RecordStore {
  typealias Record = GroupRecord
  static let table: SQL = "room_groups"

  let context: CallContext
  private let cache = Cache<[String], RoomGroup?>()

  static func columns(of group: RoomGroup) -> Columns {
    ["room": group.room, "kind": group.kind.name, "name_key": group.name.matchKey]
  }

  func group(_ kind: RoomGroup.Kind, _ name: String, in room: Room.ID) throws -> RoomGroup? {
    try cache.value(for: [room.description, kind.name, name]) {
      try first(where: "room = \(room) AND kind = \(kind.name) AND name_key = \(name.matchKey)")
    }
  }

  /// A group's name as the room spells it. A category that is not there yet is made.
  func spelling(_ kind: RoomGroup.Kind, _ name: String, in room: Room.ID, field: String) throws
    -> String
  {
    if let group = try group(kind, name, in: room) { return group.name }
    guard kind != .category else {
      return try add(kind, name, in: room).name
    }
    let known = try all(where: "room = \(room) AND kind = \(kind.name)").map(\.name)
      .sorted()
    let choices = known.isEmpty ? "has none yet" : "has " + known.prefix(20).joined(separator: ", ")
    throw ServiceError(
      .notFound, field: field,
      "\(name.quoted) is not a \(kind.name.replacing("-", with: " ")) of this room, which \(choices)"
    )
  }

  @discardableResult
  func add(_ kind: RoomGroup.Kind, _ name: String, in room: Room.ID) throws -> RoomGroup {
    var group = RoomGroup(
      id: .unique(prefix: "grp"), room: room, kind: kind, name: name.trimmed, version: 0)
    try save(&group)
    return group
  }

  func save(_ group: inout RoomGroup) throws {
    if let other = try self.group(group.kind, group.name, in: group.room), other.id != group.id {
      throw ServiceError(.conflict, field: "name", "\(other.name.quoted) is there already")
    }
    try write(&group)
    cache.values = [:]
  }

  func remove(_ group: RoomGroup) throws {
    try delete(group)
    cache.values = [:]
  }

  func page(_ request: ListGroups, in room: Room.ID?) throws -> Page<RoomGroup> {
    try page(
      request, where: .all(.inRoom(room), request.kind.map { "kind = \($0.name)" }),
      by: Order(request.sort, among: ["name": "name_key"])
    ) { $0 }
  }
}
