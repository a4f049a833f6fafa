import GearbusDatabase
import GearbusRules

/// A training record as it is stored.
struct StoredTraining: StoredRecord {
  var id: TrainingRecord.ID
  var room: Room.ID
  var person: Person.ID
  var training: String
  var grantedBy: String?
  var grantedAt: Timestamp
  var until: Timestamp?
  var version: Int

  init(_ value: TrainingRecord) {
    id = value.id
    room = value.room
    person = value.person
    training = value.training
    grantedBy = value.grantedBy
    grantedAt = value.grantedAt
    until = value.until
    version = value.version
  }

  var value: TrainingRecord {
    TrainingRecord(
      id: id, room: room, person: person, personName: "", training: training, grantedBy: grantedBy,
      grantedAt: grantedAt, until: until, version: version)
  }
}

extension TrainingRecord: Versioned { static let noun = "training" }

struct TrainingStore: RecordStore {
  typealias Record = StoredTraining
  static let table: SQL = "trainings"

  let context: CallContext
  let roomStore: RoomStore
  let personStore: PersonStore
  let history: HistoryStore

  static func columns(of record: TrainingRecord) -> Columns {
    [
      "room": record.room, "person": record.person, "name_key": record.training.matchKey,
      "ends": record.end,
    ]
  }

  func complete(_ record: inout TrainingRecord, from row: Row) throws {
    let zone = try roomStore.room(record.room).zone
    record.personName = try personStore.person(record.person).name
    record.grantedAt = record.grantedAt.in(zone)
    record.until = record.until?.in(zone)
  }

  func all(of person: Person.ID) throws -> [TrainingRecord] {
    try all(where: "person = \(person) ORDER BY name_key")
  }

  func all(in room: Room.ID) throws -> [TrainingRecord] {
    try all(where: "room = \(room) ORDER BY name_key, id")
  }

  func record(of person: Person.ID, named training: String) throws -> TrainingRecord? {
    try first(where: "person = \(person) AND name_key = \(training.matchKey)")
  }

  /// Each training's name as the room spells it.
  func names(in room: Room.ID) throws -> [String] {
    try all(where: "id IN (SELECT MIN(id) FROM trainings WHERE room = \(room) GROUP BY name_key)")
      .map(\.training).sorted()
  }

  /// It takes the spelling that others' records of the training have.
  func save(_ record: inout TrainingRecord) throws {
    let other = try first(
      where:
        "room = \(record.room) AND name_key = \(record.training.matchKey) AND id <> \(record.id) LIMIT 1"
    )
    record.training = other?.training ?? record.training
    try history.record(
      .training, in: record.room, person: record.person,
      note: record.training + (record.lastDay.map { ", through \($0)" } ?? ""))
    try write(&record)
  }

  func remove(_ record: TrainingRecord) throws {
    try history.record(
      .training, in: record.room, person: record.person, note: "Taken back: \(record.training)")
    try delete(record)
  }

  func page(_ request: ListTrainingRecords, in room: Room, for caller: RoomCaller) throws -> Page<
    TrainingRecord
  > {
    let filter = try SQL.all(
      .inRoom(room.id), caller.own("person"), request.id.map { "id = \($0)" },
      request.person.map { "person = \($0)" },
      request.enrolledIn.map {
        "person IN (SELECT person FROM class_people WHERE class = \($0) AND teaches = 0)"
      },
      request.training.map { "name_key = \($0.matchKey)" },
      request.lapsesBefore.map { "ends < \(try room.moment($0, field: "lapsesBefore"))" })
    return try page(request, where: filter, by: Order(nil, among: ["training": "name_key"])) { $0 }
  }
}

extension TrainingRecord {
  var end: Timestamp { until ?? Period.never }
}
