import GearbusDatabase

/// A class as it is stored.
struct ClassRecord: StoredRecord {
  var id: RoomClass.ID
  var room: Room.ID
  var name: String
  var section: String?
  var term: String?
  var firstDay: CalendarDay?
  var lastDay: CalendarDay?
  var instructors: [Person.ID]
  var models: [GearModel.ID]
  var exclusive: Bool
  var archived: Bool
  var version: Int

  init(_ group: RoomClass) {
    id = group.id
    room = group.room
    name = group.name
    section = group.section
    term = group.term
    firstDay = group.firstDay
    lastDay = group.lastDay
    instructors = group.instructors
    models = group.models
    exclusive = group.exclusive
    archived = group.archived
    version = group.version
  }

  var value: RoomClass {
    RoomClass(
      id: id, room: room, name: name, section: section, term: term, firstDay: firstDay,
      lastDay: lastDay, instructors: instructors, models: models, exclusive: exclusive,
      archived: archived, version: version)
  }
}

extension RoomClass: Versioned {
  static let noun = "class"
}
