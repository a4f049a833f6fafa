import GearbusDatabase

/// A request to the inventory, which says what it is about.
protocol RoomRequest: InventoryRequest {
  /// Everything that its handler reads without confining itself to one room. The caller's role is
  /// settled from these alone, so a thing that is left out here is read with another room's role.
  var subjects: [Subject?] { get }
  /// Whether it can take seconds, so that the desk's calls must not queue behind it.
  var isLong: Bool { get }
  var staysInItsRoom: Bool { get }
}

extension RoomRequest {
  var isLong: Bool { false }
  var staysInItsRoom: Bool { false }

  /// The rooms of those of its subjects that exist.
  func rooms(in transaction: Transaction) throws -> [Room.ID] {
    try subjects.flatMap { try $0?.rooms(transaction) ?? [] }
  }
}

/// A write that changes only the room of its subjects, and so need not wait for other rooms. It must
/// not take what is unique among all rooms, such as a tag, unless it `isLong`.
protocol RoomWrite: RoomRequest {}

extension RoomWrite {
  var staysInItsRoom: Bool { true }
}

/// A list of one room's things. With no room, it looks wherever the things that it names are, and
/// if it names none, in the oldest room.
protocol RoomListRequest: RoomRequest {
  var room: Room.ID? { get }
  var things: [Subject?] { get }
}

extension RoomListRequest {
  /// Whether the things that it names stand in place of a room.
  var followsThings: Bool { room == nil && things.contains { $0 != nil } }
  var subjects: [Subject?] { followsThings ? things : [.room(room)] }
}

/// Something that a request names, and the way to find its room. What is not named gives nil.
struct Subject {
  let rooms: (Transaction) throws -> [Room.ID]

  /// Each room that there is or will be. No room has this id, so only a role in all rooms counts.
  static var everyRoom: Subject { Subject { _ in [""] } }

  /// With nil, the oldest.
  static func room(_ id: Room.ID?) -> Subject {
    query("SELECT id AS room FROM rooms WHERE \(RoomStore.naming(id))")
  }

  static func group(_ id: RoomGroup.ID?) -> Subject? { row(id, of: "room_groups") }
  static func model(_ id: GearModel.ID?) -> Subject? { row(id, of: "models") }
  static func unit(_ id: GearUnit.ID?) -> Subject? { row(id, of: "units") }
  static func repair(_ id: Repair.ID?) -> Subject? { row(id, of: "repairs") }
  static func person(_ id: Person.ID?) -> Subject? { row(id, of: "people") }
  static func roomClass(_ id: RoomClass.ID?) -> Subject? { row(id, of: "classes") }
  static func booking(_ id: Booking.ID?) -> Subject? { row(id, of: "bookings") }
  static func entry(_ id: LedgerEntry.ID?) -> Subject? { row(id, of: "entries") }
  static func stockTake(_ id: StockTake.ID?) -> Subject? { row(id, of: "stock_takes") }
  static func rule(_ id: LoanRule.ID?) -> Subject? { row(id, of: "rules") }
  static func training(_ id: TrainingRecord.ID?) -> Subject? { row(id, of: "trainings") }
  static func waitlistEntry(_ id: WaitlistEntry.ID?) -> Subject? { row(id, of: "waitlist") }
  static func draw(_ id: Draw.ID?) -> Subject? { row(id, of: "draws") }
  static func problem(_ id: ProblemReport.ID?) -> Subject? { row(id, of: "problems") }

  /// A step in the inbox, and all that the step names.
  static func step(_ id: StepProblem.ID?) -> Subject? {
    id.map { id in
      Subject { transaction in
        try (row(id, of: "step_problems")?.rooms(transaction) ?? [])
          + (StepProblemStore.request(of: id, in: transaction)?.rooms(in: transaction) ?? [])
      }
    }
  }

  static func tag(_ tag: String?) -> Subject? { tags(tag.map { [$0] }) }

  static func tags(_ tags: [String]?) -> Subject? {
    tags.map { query("SELECT room FROM units WHERE \(.oneOf("tag_key", $0.map(\.matchKey)))") }
  }

  static func pins(_ lines: [LineRequest]?) -> Subject? { tags(lines?.flatMap { $0.tags ?? [] }) }

  static func people(_ ids: [Person.ID]?) -> Subject? {
    ids.map { query("SELECT room FROM people WHERE \(.oneOf("id", $0))") }
  }

  /// The people, one in each room at most, who have this account.
  static func account(_ id: Account.ID?) -> Subject? {
    id.map { query("SELECT room FROM people WHERE account = \($0)") }
  }

  /// The people of all rooms who share this one's account.
  static func account(of person: Person.ID) -> Subject {
    query(
      "SELECT room FROM people WHERE account = (SELECT account FROM people WHERE id = \(person))")
  }

  static func handOver(_ id: HandOver.ID?) -> Subject? {
    id.map {
      query(
        "SELECT room FROM bookings WHERE id = (SELECT booking FROM hand_overs WHERE id = \($0))")
    }
  }

  /// A thing in a column of the history, which outlives what is deleted or merged away.
  static func history<Thing>(_ column: SQL, _ id: Identifier<Thing>?) -> Subject? {
    id.map { query("SELECT room FROM history WHERE \(column) = \($0) LIMIT 1") }
  }

  /// The bookings of a step that has been taken already, which a repeat of it is shown.
  static func occasion(_ occasion: Occasion?) -> Subject? {
    occasion.map { occasion in
      Subject { transaction in
        let done = try OccasionStore(transaction: transaction).bookings(of: occasion.id) ?? []
        return try done.flatMap { try booking($0)?.rooms(transaction) ?? [] }
      }
    }
  }

  /// The other subject, if this one does not exist.
  func or(_ other: Subject) -> Subject {
    Subject { transaction in
      let found = try rooms(transaction)
      return try found.isEmpty ? other.rooms(transaction) : found
    }
  }

  private static func row<Thing>(_ id: Identifier<Thing>?, of table: SQL) -> Subject? {
    id.map { query("SELECT room FROM \(table) WHERE id = \($0)") }
  }

  private static func query(_ sql: SQL) -> Subject {
    Subject { try $0.rows(sql) { try $0["room"] } }
  }
}
