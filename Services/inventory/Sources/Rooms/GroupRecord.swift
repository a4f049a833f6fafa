import GearbusDatabase

/// A category, renter type or price class as it is stored.
struct GroupRecord: StoredRecord {
  var id: RoomGroup.ID
  var room: Room.ID
  var kind: RoomGroup.Kind
  var name: String
  var version: Int

  init(_ group: RoomGroup) {
    id = group.id
    room = group.room
    kind = group.kind
    name = group.name
    version = group.version
  }

  var value: RoomGroup {
    RoomGroup(id: id, room: room, kind: kind, name: name, version: version)
  }
}

extension RoomGroup: Versioned {
  static let noun = "group"
}
