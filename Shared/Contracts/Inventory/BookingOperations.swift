import GearbusMessaging

extension RoomTime {
  fileprivate static let exampleStart = example(day: 8)
  fileprivate static let exampleEnd = example(day: 11)

  private static func example(day: Int) -> RoomTime {
    RoomTime(CalendarDay(year: 2031, month: 3, day: day) ?? .placeholder, hour: 10)
  }
}

/// Says how many of each model could be booked for a period.
public struct GetAvailability: InventoryRequest {
  public struct Reply: Codable, Sendable {
    public var models: [Entry]

    public init(models: [Entry]) {
      self.models = models
    }
  }

  public struct Entry: Codable, Hashable, Sendable {
    public var id: GearModel.ID
    public var name: String
    /// The largest quantity that fits.
    public var free: Int
    /// How many can be lent at all.
    public var total: Int

    public init(id: GearModel.ID, name: String, free: Int, total: Int) {
      self.id = id
      self.name = name
      self.free = free
      self.total = total
    }
  }

  public static let route = Route(
    "inventory.availability", access: .member, effect: .read,
    summary: "Says how many of each model could be booked for a period.")
  public static let example = GetAvailability(from: .exampleStart, to: .at(.exampleEnd))

  public var room: Room.ID?
  public var from: RoomTime
  public var to: PeriodEnd
  public var model: GearModel.ID?

  public init(room: Room.ID? = nil, from: RoomTime, to: PeriodEnd, model: GearModel.ID? = nil) {
    self.room = room
    self.from = from
    self.to = to
    self.model = model
  }
}

/// Books gear. Refused with `conflict`, naming the clash, when it does not fit. Confirmed at once
/// when staff call, who may also give past times; a member's booking is a request.
public struct CreateBooking: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.createBooking", access: .member, effect: .write,
    summary: "Books gear by model and quantity, or names the clash.")
  public static let example = CreateBooking(
    person: "per_1", from: .exampleStart, to: .at(.exampleEnd),
    lines: [LineRequest(model: "mod_1", quantity: 2)])
  public static let notes = ["room": "the person's room if left out", "to": "null for open-ended"]

  public var room: Room.ID?
  public var person: Person.ID
  public var from: RoomTime
  public var to: PeriodEnd
  public var lines: [LineRequest]

  public init(
    room: Room.ID? = nil, person: Person.ID, from: RoomTime, to: PeriodEnd, lines: [LineRequest]
  ) {
    self.room = room
    self.person = person
    self.from = from
    self.to = to
    self.lines = lines
  }

  public func validate() throws { try LineRequest.check(lines) }
}

/// Moves a booking or replaces its lines, under the same check as a new one. Asking for less is
/// always allowed. A member's change to a confirmed booking that asks for more makes it a request.
public struct ChangeBooking: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.changeBooking", access: .member, effect: .write,
    summary: "Moves a booking or replaces its lines.")
  public static let example = ChangeBooking(id: "bkg_1", to: .at(.exampleEnd))
  public static let notes = [
    "to": "null for open-ended", "lines": "replaces all lines",
    "version": "refuses the change if the booking is no longer at this version",
  ]

  public var id: Booking.ID
  public var from: RoomTime?
  public var to: PeriodEnd?
  public var lines: [LineRequest]?
  public var version: Int?

  public init(
    id: Booking.ID, from: RoomTime? = nil, to: PeriodEnd? = nil, lines: [LineRequest]? = nil,
    version: Int? = nil
  ) {
    self.id = id
    self.from = from
    self.to = to
    self.lines = lines
    self.version = version
  }

  public func validate() throws { try LineRequest.check(lines) }
}

/// Accepts a member's request.
public struct ConfirmBooking: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.confirmBooking", access: .staff, effect: .write,
    summary: "Accepts a member's request.")
  public static let example = ConfirmBooking(id: "bkg_1")

  public var id: Booking.ID

  public init(id: Booking.ID) {
    self.id = id
  }
}

/// Turns a member's request down, and frees its gear.
public struct DeclineBooking: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.declineBooking", access: .staff, effect: .write,
    summary: "Turns a member's request down.")
  public static let example = DeclineBooking(id: "bkg_1")

  public var id: Booking.ID

  public init(id: Booking.ID) {
    self.id = id
  }
}

/// Cancels a booking of which nothing has been handed over, and frees its gear.
public struct CancelBooking: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.cancelBooking", access: .member, effect: .write,
    summary: "Cancels a booking that has not been collected.")
  public static let example = CancelBooking(id: "bkg_1")

  public var id: Booking.ID

  public init(id: Booking.ID) {
    self.id = id
  }
}

/// Lists bookings by number. A member sees only their own.
public struct ListBookings: InventoryRequest, ListRequest {
  public typealias Item = Booking
  public typealias Reply = Page<Booking>
  public static let route = Route(
    "inventory.listBookings", access: .member, effect: .read,
    summary: "Lists bookings by number; a member sees only their own.")
  public static let example = ListBookings(status: .out)

  public var room: Room.ID?
  public var id: Booking.ID?
  public var number: Int?
  public var person: Person.ID?
  public var status: Booking.State?
  public var limit: Int?
  public var cursor: String?

  public init(
    room: Room.ID? = nil, id: Booking.ID? = nil, number: Int? = nil, person: Person.ID? = nil,
    status: Booking.State? = nil, limit: Int? = nil, cursor: String? = nil
  ) {
    self.room = room
    self.id = id
    self.number = number
    self.person = person
    self.status = status
    self.limit = limit
    self.cursor = cursor
  }

  public func validate() throws { try Check.known(status, field: "status") }
}
