import GearbusMessaging

/// A quantity of one model that somebody waits or wishes for.
public struct WantedGear: Codable, Hashable, Sendable {
  /// The model or kit.
  public var model: GearModel.ID
  /// How many.
  public var quantity: Int
  /// The model's current name. It is set in replies, and ignored in requests.
  public var name: String?
  /// The tags of particular units. A draw takes none.
  public var tags: [String]?

  /// Builds one from its fields, as the service or a test's stub does.
  public init(model: GearModel.ID, quantity: Int, name: String? = nil, tags: [String]? = nil) {
    self.model = model
    self.quantity = quantity
    self.name = name
    self.tags = tags
  }
}

/// Somebody's place in the line for gear that is taken. When it is freed, the first who fits gets a
/// booking as an offer.
public struct WaitlistEntry: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<WaitlistEntry>

  /// How far an entry has got.
  public struct State: OpenEnum {
    /// It is in the line.
    public static let waiting = State(name: "waiting")
    /// It has a booking, which is not accepted yet.
    public static let offered = State(name: "offered")
    /// It has a booking that was accepted, or needed no accepting.
    public static let booked = State(name: "booked")
    /// The borrower left the line, or its booking was cancelled.
    public static let left = State(name: "left")
    /// Its booking needed approval, and was declined or not answered in time.
    public static let declined = State(name: "declined")
    /// The offer was not accepted in time.
    public static let lapsed = State(name: "lapsed")
    /// Its period ended before the gear was free.
    public static let expired = State(name: "expired")
    /// The values that this release knows. A later release may send others.
    public static let known = [waiting, offered, booked, left, declined, lapsed, expired]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) { self.name = name }
  }

  /// The permanent id by which requests refer to it.
  public var id: ID
  /// The room that it belongs to.
  public var room: Room.ID
  /// Who waits.
  public var person: Person.ID
  /// Their current name, to show without a second call.
  public var personName: String
  /// When the loan is to start.
  public var from: Timestamp
  /// When it is to end. Nil if it is open-ended.
  public var to: Timestamp?
  /// The gear, all of which has to be free.
  public var lines: [WantedGear]
  /// Free text, which the booking gets.
  public var notes: String?
  /// How far it has got.
  public var status: State
  /// The place among those who wait for any of the same models at an overlapping time, from 1. Zero
  /// when it is not waiting.
  public var position: Int
  /// While it waits, what was last in the way.
  public var reason: String?
  /// The booking that it became.
  public var booking: Booking.ID?
  /// When that booking lapses unless it is accepted.
  public var offeredUntil: Timestamp?
  /// The draw in which it was a wish.
  public var draw: Draw.ID?
  /// When it joined the list.
  public var joinedAt: Timestamp
  /// Goes up with each change.
  public var version: Int

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    id: ID, room: Room.ID, person: Person.ID, personName: String, from: Timestamp,
    to: Timestamp? = nil, lines: [WantedGear], notes: String? = nil, status: State,
    position: Int = 0, reason: String? = nil, booking: Booking.ID? = nil,
    offeredUntil: Timestamp? = nil, draw: Draw.ID? = nil, joinedAt: Timestamp, version: Int
  ) {
    self.id = id
    self.room = room
    self.person = person
    self.personName = personName
    self.from = from
    self.to = to
    self.lines = lines
    self.notes = notes
    self.status = status
    self.position = position
    self.reason = reason
    self.booking = booking
    self.offeredUntil = offeredUntil
    self.draw = draw
    self.joinedAt = joinedAt
    self.version = version
  }
}

/// Joins the line for gear that is taken. It is refused for anything else that would refuse the
/// booking. Gear that is free is booked at once.
public struct JoinWaitlist: InventoryRequest {
  /// The entry, with its `position`.
  public typealias Reply = WaitlistEntry
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.joinWaitlist", access: .member, effect: .write,
    summary: "Waits for gear that is taken.")
  /// A valid request, which `gear describe` shows.
  public static let example = JoinWaitlist(
    person: "per_1", from: .exampleStart, to: .at(.exampleEnd),
    lines: [LineRequest(model: "mod_1", quantity: 1)])
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = .overriding
  /// The most entries with which one person may wait.
  public static let entryLimit = 50

  /// The room, which must be the person's. Nil means the person's room.
  public var room: Room.ID?
  /// The borrower. A member can name only the person whom their account is linked to.
  public var person: Person.ID
  /// When the loan is to start.
  public var from: RoomTime
  /// When it is to end.
  public var to: PeriodEnd
  /// The gear, in 1 to 100 lines, each of a model and at its rates.
  public var lines: [LineRequest]
  /// Free text, which the booking gets.
  public var notes: String?
  /// A reason to go against the rules that are in the way now. Only staff may give one.
  public var override: String?

  /// Makes the request from its fields.
  public init(
    room: Room.ID? = nil, person: Person.ID, from: RoomTime, to: PeriodEnd, lines: [LineRequest],
    notes: String? = nil, override: String? = nil
  ) {
    self.room = room
    self.person = person
    self.from = from
    self.to = to
    self.lines = lines
    self.notes = notes
    self.override = override
  }

  /// Throws `invalid`, naming the field, for a value outside its limits.
  public func validate() throws {
    try Check.count(lines, 1...100, field: "lines")
    try LineRequest.check(lines)
    if let index = lines.firstIndex(where: { $0.model == nil || $0.amount != nil }) {
      throw ServiceError.invalid(
        field: "lines[\(index)]",
        "must be a model without an `amount`. Add texts and prices once it is booked")
    }
    try Check.note(notes, field: "notes")
    try Check.reason(override, field: "override")
  }
}

/// Leaves the line. An offer that is not accepted yet is cancelled, and goes to the next.
public struct LeaveWaitlist: InventoryRequest {
  /// The entry as it is afterwards.
  public typealias Reply = WaitlistEntry
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.leaveWaitlist", access: .member, effect: .write,
    summary: "Leaves the waiting list, or turns its offer down.")
  /// A valid request, which `gear describe` shows.
  public static let example = LeaveWaitlist(id: "wai_1")

  /// The entry. One that has left, lapsed or expired is returned as it is.
  public var id: WaitlistEntry.ID

  /// Makes the request from its fields.
  public init(id: WaitlistEntry.ID) {
    self.id = id
  }
}

/// Keeps a booking that the waiting list has offered. Changing or collecting it does so too.
public struct AcceptOffer: InventoryRequest {
  /// The booking, which no longer lapses.
  public typealias Reply = Booking
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.acceptOffer", access: .member, effect: .write,
    summary: "Keeps a booking that the waiting list has offered.")
  /// A valid request, which `gear describe` shows.
  public static let example = AcceptOffer(booking: "bkg_1")

  /// The booking. One that is accepted already is returned as it is.
  public var booking: Booking.ID

  /// Makes the request from its fields.
  public init(booking: Booking.ID) {
    self.booking = booking
  }
}

/// Lists entries in the order in which they are served. A member sees only their own.
public struct ListWaitlist: InventoryRequest, ListRequest {
  /// What the list holds.
  public typealias Item = WaitlistEntry
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<WaitlistEntry>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listWaitlist", access: .member.or(.services("sharing")), effect: .read,
    summary: "Lists the waiting list; a member sees only their own entries.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListWaitlist(open: true)

  /// The room to look in. Nil means the room of an id that is given, or else the oldest.
  public var room: Room.ID?
  /// Only this entry.
  public var id: WaitlistEntry.ID?
  /// Only this person's.
  public var person: Person.ID?
  /// Only those that wait for this model, also as a part of a kit.
  public var model: GearModel.ID?
  /// True lists those that are waiting or offered, false the others, and nil both. A page may then
  /// have fewer items than its limit.
  public var open: Bool?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for those that match every filter given.
  public init(
    room: Room.ID? = nil, id: WaitlistEntry.ID? = nil, person: Person.ID? = nil,
    model: GearModel.ID? = nil, open: Bool? = nil, limit: Int? = nil, cursor: String? = nil
  ) {
    self.room = room
    self.id = id
    self.person = person
    self.model = model
    self.open = open
    self.limit = limit
    self.cursor = cursor
  }
}
