import GearbusMessaging

/// That somebody has had a training which a rule may ask for. A person has one record for each
/// name.
public struct TrainingRecord: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<TrainingRecord>

  /// The permanent id by which requests refer to it.
  public var id: ID
  /// The room that it belongs to.
  public var room: Room.ID
  /// Who was trained.
  public var person: Person.ID
  /// Their current name, to show without a second call.
  public var personName: String
  /// The training's name. Letter case makes no difference.
  public var training: String
  /// Who gave it.
  public var grantedBy: String?
  /// When it was last granted.
  public var grantedAt: Timestamp
  /// The moment at which it lapses. Nil if it does not.
  public var until: Timestamp?
  /// Goes up with each change.
  public var version: Int

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    id: ID, room: Room.ID, person: Person.ID, personName: String, training: String,
    grantedBy: String? = nil, grantedAt: Timestamp, until: Timestamp? = nil, version: Int
  ) {
    self.id = id
    self.room = room
    self.person = person
    self.personName = personName
    self.training = training
    self.grantedBy = grantedBy
    self.grantedAt = grantedAt
    self.until = until
    self.version = version
  }

  /// The last day on which it holds, on the room's clock. Nil if it does not lapse.
  public var lastDay: CalendarDay? { until.map { ($0 - .milliseconds(1)).day } }
}

/// Records a training, or renews it. For a class, a record that lasts longer already is kept.
public struct GrantTraining: InventoryRequest {
  /// The records as they are afterwards.
  public typealias Reply = GrantedTraining
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.grantTraining", access: .staff, effect: .write,
    summary: "Records a training for a person or a whole class.")
  /// A valid request, which `gear describe` shows.
  public static let example = GrantTraining(person: "per_1", training: "Cinema camera")
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = [
    "enrolledIn": "a class, in place of `person`",
    "until": "its last day, or a time; for good if left out", "grantedBy": "the caller if left out",
  ]

  /// Who was trained. Give either this or `enrolledIn`.
  public var person: Person.ID?
  /// The class whose present students were trained.
  public var enrolledIn: RoomClass.ID?
  /// The training's name, as rules give it.
  public var training: String
  /// Its last day, or the time at which it lapses. Nil if it does not.
  public var until: DayOrTime?
  /// Who gave it. Nil means the caller.
  public var grantedBy: String?

  /// Makes the request from its fields.
  public init(
    person: Person.ID? = nil, enrolledIn: RoomClass.ID? = nil, training: String,
    until: DayOrTime? = nil, grantedBy: String? = nil
  ) {
    self.person = person
    self.enrolledIn = enrolledIn
    self.training = training
    self.until = until
    self.grantedBy = grantedBy
  }

  /// Throws `invalid`, naming the field, for a value outside its limits.
  public func validate() throws {
    guard (person == nil) != (enrolledIn == nil) else {
      throw ServiceError.invalid(
        field: "person",
        person == nil ? "must be given, or else `enrolledIn`" : "cannot go with `enrolledIn`")
    }
    try Check.name(training, field: "training")
    try Check.name(grantedBy, field: "grantedBy")
  }
}

/// What `GrantTraining` has recorded.
public struct GrantedTraining: Codable, Hashable, Sendable {
  /// One for each person.
  public var records: [TrainingRecord]

  /// Builds one from its fields, as the service or a test's stub does.
  public init(records: [TrainingRecord]) {
    self.records = records
  }
}

/// Takes a training record back. Bookings that relied on it stay, and need an override at the desk.
public struct RevokeTraining: InventoryRequest {
  /// Success carries no data.
  public typealias Reply = NoReply
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.revokeTraining", access: .staff, effect: .write,
    summary: "Takes a training record back.")
  /// A valid request, which `gear describe` shows.
  public static let example = RevokeTraining(id: "trn_1")

  /// The record to remove.
  public var id: TrainingRecord.ID

  /// Makes the request from its fields.
  public init(id: TrainingRecord.ID) {
    self.id = id
  }
}

/// Lists training records by their training, those that have lapsed too. A member sees only their
/// own.
public struct ListTrainingRecords: InventoryRequest, ListRequest {
  /// What the list holds.
  public typealias Item = TrainingRecord
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<TrainingRecord>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listTrainingRecords", access: .member.or(.services("sharing")), effect: .read,
    summary: "Lists training records; a member sees only their own.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListTrainingRecords(person: "per_1")

  /// The room to look in. Nil means the room of an id that is given, or else the oldest.
  public var room: Room.ID?
  /// Only this record.
  public var id: TrainingRecord.ID?
  /// Only this person's.
  public var person: Person.ID?
  /// Only those of this class's students.
  public var enrolledIn: RoomClass.ID?
  /// Only those of this training.
  public var training: String?
  /// Only those that lapse before this time, or have lapsed.
  public var lapsesBefore: RoomTime?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for those that match every filter given.
  public init(
    room: Room.ID? = nil, id: TrainingRecord.ID? = nil, person: Person.ID? = nil,
    enrolledIn: RoomClass.ID? = nil, training: String? = nil, lapsesBefore: RoomTime? = nil,
    limit: Int? = nil, cursor: String? = nil
  ) {
    self.room = room
    self.id = id
    self.person = person
    self.enrolledIn = enrolledIn
    self.training = training
    self.lapsesBefore = lapsesBefore
    self.limit = limit
    self.cursor = cursor
  }

  /// Throws `invalid`, naming the field, for a value outside its limits.
  public func validate() throws {
    try Check.line(training, field: "training")
  }
}
