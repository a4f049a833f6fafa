import GearbusMessaging

/// Books gear. When it does not fit it is refused with `conflict`, whose details have `clashes` and
/// `nextFit`; when it breaks a room rule they have `rule`. Confirmed at once when staff call, who
/// may also give past times; a member's booking is a request.
public struct CreateBooking: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.createBooking", access: .member, effect: .write,
    summary: "Books gear by model and quantity, or names the clash.")
  public static let example = CreateBooking(
    person: "per_1", from: .exampleStart, to: .at(.exampleEnd),
    lines: [LineRequest(model: "mod_1", quantity: 2)])
  public static let notes: [String: String] =
    .overriding + [
      "room": "the person's room if left out", "to": "null for open-ended",
      "weeks":
        "books the same time in this many weeks running, all or none; the reply is the first",
    ]

  public var room: Room.ID?
  public var person: Person.ID
  public var from: RoomTime
  public var to: PeriodEnd
  public var lines: [LineRequest]
  public var weeks: Int?
  public var notes: String?
  public var override: String?

  public init(
    room: Room.ID? = nil, person: Person.ID, from: RoomTime, to: PeriodEnd, lines: [LineRequest],
    weeks: Int? = nil, notes: String? = nil, override: String? = nil
  ) {
    self.room = room
    self.person = person
    self.from = from
    self.to = to
    self.lines = lines
    self.weeks = weeks
    self.notes = notes
    self.override = override
  }

  public func validate() throws {
    try LineRequest.check(lines)
    try Check.range(weeks, 1...min(104, 5000 / lines.count), field: "weeks")
    try Check.note(notes, field: "notes")
    try Check.reason(override, field: "override")
  }
}

/// Books another booking's lines again, at today's rates and with no pins.
public struct CopyBooking: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.copyBooking", access: .member, effect: .write,
    summary: "Books another booking's lines again.")
  public static let example = CopyBooking(id: "bkg_1", from: .exampleStart)
  public static let notes: [String: String] =
    .overriding + ["to": "as long as the original if left out", "person": "the same if left out"]

  public var id: Booking.ID
  public var from: RoomTime
  public var to: PeriodEnd?
  public var person: Person.ID?
  public var override: String?

  public init(
    id: Booking.ID, from: RoomTime, to: PeriodEnd? = nil, person: Person.ID? = nil,
    override: String? = nil
  ) {
    self.id = id
    self.from = from
    self.to = to
    self.person = person
    self.override = override
  }

  public func validate() throws { try Check.reason(override, field: "override") }
}

/// Moves or extends a booking or replaces its lines, under the same check as a new one. Asking for
/// less is always allowed. A member's change that asks for more makes a confirmed booking a request
/// again, and once gear is out a member can only extend it, before it is due.
public struct ChangeBooking: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.changeBooking", access: .member, effect: .write,
    summary: "Moves or extends a booking, or replaces its lines.")
  public static let example = ChangeBooking(id: "bkg_1", to: .at(.exampleEnd))
  public static let notes: [String: String] =
    .editing + .overriding + [
      "to": "null for open-ended", "lines": "replaces all lines; name a kit, not its parts",
    ]

  public var id: Booking.ID
  public var from: RoomTime?
  public var to: PeriodEnd?
  public var lines: [LineRequest]?
  public var notes: String?
  public var override: String?
  public var version: Int?

  public init(
    id: Booking.ID, from: RoomTime? = nil, to: PeriodEnd? = nil, lines: [LineRequest]? = nil,
    notes: String? = nil, override: String? = nil, version: Int? = nil
  ) {
    self.id = id
    self.from = from
    self.to = to
    self.lines = lines
    self.notes = notes
    self.override = override
    self.version = version
  }

  public func validate() throws {
    try LineRequest.check(lines)
    try Check.note(notes, field: "notes")
    try Check.reason(override, field: "override")
  }
}

/// Accepts a member's request, if its gear is still there and they may still borrow.
public struct ConfirmBooking: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.confirmBooking", access: .desk, effect: .write,
    summary: "Accepts a member's request.")
  public static let example = ConfirmBooking(id: "bkg_1")
  public static let notes: [String: String] = .editing + .overriding

  public var id: Booking.ID
  public var override: String?
  public var version: Int?

  public init(id: Booking.ID, override: String? = nil, version: Int? = nil) {
    self.id = id
    self.override = override
    self.version = version
  }

  public func validate() throws { try Check.reason(override, field: "override") }
}

/// Turns a member's request down, and frees its gear.
public struct DeclineBooking: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.declineBooking", access: .desk, effect: .write,
    summary: "Turns a member's request down.")
  public static let example = DeclineBooking(id: "bkg_1", reason: "Needed for a class")
  public static let notes: [String: String] = .editing

  public var id: Booking.ID
  public var reason: String?
  public var version: Int?

  public init(id: Booking.ID, reason: String? = nil, version: Int? = nil) {
    self.id = id
    self.reason = reason
    self.version = version
  }

  public func validate() throws { try Check.reason(reason, field: "reason") }
}

/// Cancels a booking of which nothing is out, and frees its gear.
public struct CancelBooking: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.cancelBooking", access: .member, effect: .write,
    summary: "Cancels a booking that has not been collected.")
  public static let example = CancelBooking(id: "bkg_1")
  public static let notes: [String: String] =
    .editing + ["andLater": "also the later bookings of its weekly repeats"]

  public var id: Booking.ID
  public var reason: String?
  public var andLater: Bool?
  public var version: Int?

  public init(id: Booking.ID, reason: String? = nil, andLater: Bool? = nil, version: Int? = nil) {
    self.id = id
    self.reason = reason
    self.andLater = andLater
    self.version = version
  }

  public func validate() throws { try Check.reason(reason, field: "reason") }
}

/// Frees what has not been collected. A booking of which nothing was is cancelled as a no-show.
public struct ReleaseBooking: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.releaseBooking", access: .desk, effect: .write,
    summary: "Frees what has not been collected, as for a no-show.")
  public static let example = ReleaseBooking(id: "bkg_1")
  public static let notes: [String: String] = .editing

  public var id: Booking.ID
  public var version: Int?

  public init(id: Booking.ID, version: Int? = nil) {
    self.id = id
    self.version = version
  }
}

/// Lists bookings. A member sees only their own.
public struct ListBookings: InventoryRequest, ListRequest {
  public typealias Item = Booking
  public typealias Reply = Page<Booking>
  public static let route = Route(
    "inventory.listBookings", access: .member.or(.services("sharing")), effect: .read,
    summary: "Lists bookings; a member sees only their own.")
  public static let example = ListBookings(status: .out)
  public static let notes: [String: String] =
    .listing(sort: "number, from or to", include: "person, entries") + [
      "from": "those that end after this", "to": "those that start before this",
      "goingOn":
        "open ones with gear to collect that start on this day, or began before it and are not over",
      "dueOn": "open ones that end on this day",
      "owing": "true for those whose balance is not zero or that hold a deposit",
    ]

  public var room: Room.ID?
  public var id: Booking.ID?
  public var number: Int?
  public var person: Person.ID?
  public var status: Booking.State?
  public var model: GearModel.ID?
  public var unit: GearUnit.ID?
  public var series: Booking.ID?
  public var from: RoomTime?
  public var to: RoomTime?
  public var goingOn: CalendarDay?
  public var dueOn: CalendarDay?
  public var overdue: Bool?
  public var atRisk: Bool?
  public var owing: Bool?
  public var sort: String?
  public var include: [String]?
  public var limit: Int?
  public var cursor: String?

  public init(
    room: Room.ID? = nil, id: Booking.ID? = nil, number: Int? = nil, person: Person.ID? = nil,
    status: Booking.State? = nil, model: GearModel.ID? = nil, unit: GearUnit.ID? = nil,
    series: Booking.ID? = nil, from: RoomTime? = nil, to: RoomTime? = nil,
    goingOn: CalendarDay? = nil, dueOn: CalendarDay? = nil, overdue: Bool? = nil,
    atRisk: Bool? = nil, owing: Bool? = nil, sort: String? = nil, include: [String]? = nil,
    limit: Int? = nil, cursor: String? = nil
  ) {
    self.room = room
    self.id = id
    self.number = number
    self.person = person
    self.status = status
    self.model = model
    self.unit = unit
    self.series = series
    self.from = from
    self.to = to
    self.goingOn = goingOn
    self.dueOn = dueOn
    self.overdue = overdue
    self.atRisk = atRisk
    self.owing = owing
    self.sort = sort
    self.include = include
    self.limit = limit
    self.cursor = cursor
  }

  public func validate() throws { try Check.known(status, field: "status") }
}
