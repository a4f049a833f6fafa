import GearbusMessaging

extension RoomTime {
  static let exampleStart = example(day: 8)
  static let exampleEnd = example(day: 11)

  private static func example(day: Int) -> RoomTime {
    RoomTime(CalendarDay(year: 2031, month: 3, day: day) ?? .placeholder, hour: 10)
  }
}

/// Says how many of each model could be booked for a period. A member gets the models that they
/// may book, without what is kept for other classes or waits for a draw.
public struct GetAvailability: InventoryRequest {
  /// What is free in the period.
  public struct Reply: Codable, Sendable {
    /// One entry for each model, in order of name.
    public var models: [Entry]

    /// Builds one from its fields, as the service or a test's stub does.
    public init(models: [Entry]) {
      self.models = models
    }
  }

  /// How many of one model are free.
  public struct Entry: Codable, Hashable, Sendable {
    /// The model, as a booking's line would name it.
    public var id: GearModel.ID
    /// The model's name, to show without a second call.
    public var name: String
    /// The largest quantity that could be booked for the whole period.
    public var free: Int
    /// How many the room has to lend, booked or not.
    public var total: Int

    /// Builds one from its fields, as the service or a test's stub does.
    public init(id: GearModel.ID, name: String, free: Int, total: Int) {
      self.id = id
      self.name = name
      self.free = free
      self.total = total
    }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.availability", access: .member, effect: .read,
    summary: "Says how many of each model could be booked for a period.")
  /// A valid request, which `gear describe` shows.
  public static let example = GetAvailability(from: .exampleStart, to: .at(.exampleEnd))

  /// The room to look in. Nil means the room of `model`, or else the oldest.
  public var room: Room.ID?
  /// The start of the period.
  public var from: RoomTime
  /// The end of the period, or `.open` for a loan without one.
  public var to: PeriodEnd
  /// Only this model. Nil means all that are not archived.
  public var model: GearModel.ID?
  /// Only models in this category, in any letter case.
  public var category: String?

  /// Asks what is free between two times.
  public init(
    room: Room.ID? = nil, from: RoomTime, to: PeriodEnd, model: GearModel.ID? = nil,
    category: String? = nil
  ) {
    self.room = room
    self.from = from
    self.to = to
    self.model = model
    self.category = category
  }
}

/// One model's units over a period, with what each is doing.
public struct TimelineRow: Codable, Hashable, Sendable {
  /// A stretch of time that a booking or a repair takes. A repair has no booking's fields.
  public struct Span: Codable, Hashable, Sendable {
    /// When it starts, which may be before the period that was asked for.
    public var from: Timestamp
    /// When it ends. Nil if it is open-ended, and the present moment for overdue gear.
    public var to: Timestamp?
    /// How many pieces it takes, which on a unit's track is 1.
    public var quantity: Int
    /// The booking that takes the time. Nil for a repair.
    public var booking: Booking.ID?
    /// That booking's short number.
    public var number: Int?
    /// That booking's status.
    public var status: Booking.State?
    /// How far these pieces have got, such as held or out.
    public var stage: Booking.Stage?
    /// Whether the gear is still out after it was due.
    public var overdue: Bool
    /// The borrower's name.
    public var personName: String?
    /// The borrower's renter type, if they have one.
    public var renterType: String?
    /// The repair that takes the time. Nil for a booking.
    public var repair: Repair.ID?

    /// Builds one from its fields, as the service or a test's stub does.
    public init(
      from: Timestamp, to: Timestamp? = nil, quantity: Int = 1, booking: Booking.ID? = nil,
      number: Int? = nil, status: Booking.State? = nil, stage: Booking.Stage? = nil,
      overdue: Bool = false, personName: String? = nil, renterType: String? = nil,
      repair: Repair.ID? = nil
    ) {
      self.from = from
      self.to = to
      self.quantity = quantity
      self.booking = booking
      self.number = number
      self.status = status
      self.stage = stage
      self.overdue = overdue
      self.personName = personName
      self.renterType = renterType
      self.repair = repair
    }
  }

  /// One unit's bookings and repairs over the period.
  public struct Track: Codable, Hashable, Sendable {
    /// The unit that this track shows.
    public var unit: GearUnit.ID
    /// Its current tag, to label the track.
    public var tag: String
    /// Its present condition.
    public var condition: GearUnit.Condition
    /// Its bookings and repairs, earliest first.
    public var spans: [Span]

    /// Builds one from its fields, as the service or a test's stub does.
    public init(unit: GearUnit.ID, tag: String, condition: GearUnit.Condition, spans: [Span]) {
      self.unit = unit
      self.tag = tag
      self.condition = condition
      self.spans = spans
    }
  }

  /// The model that this row shows.
  public var model: GearModel.ID
  /// The model's name, to label the row.
  public var name: String
  /// How many the room has to lend, booked or not.
  public var total: Int
  /// A track for each unit, in order of tag. Retired units with nothing to show are left out.
  public var units: [Track]
  /// Bookings without a unit: counted gear, and units that will be chosen when they are scanned.
  public var unassigned: [Span]

  /// Builds one from its fields, as the service or a test's stub does.
  public init(model: GearModel.ID, name: String, total: Int, units: [Track], unassigned: [Span]) {
    self.model = model
    self.name = name
    self.total = total
    self.units = units
    self.unassigned = unassigned
  }
}

/// Lists what each unit is doing over a period, model by model.
public struct ListTimeline: InventoryRequest, ListRequest {
  /// The longest period that can be asked for, in days.
  public static let dayLimit = 400

  /// What the list holds.
  public typealias Item = TimelineRow
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<TimelineRow>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listTimeline", access: .desk, effect: .read,
    summary: "Lists what each unit is doing over a period, model by model.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListTimeline(from: .exampleStart, to: .exampleEnd)

  /// The room to look in. Nil means the room of `model`, or else the oldest.
  public var room: Room.ID?
  /// The start of the period.
  public var from: RoomTime
  /// The end of the period, at most `dayLimit` days after its start.
  public var to: RoomTime
  /// Only this model, even if it is archived.
  public var model: GearModel.ID?
  /// Only models in this category, in any letter case.
  public var category: String?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for the timeline between two times.
  public init(
    room: Room.ID? = nil, from: RoomTime, to: RoomTime, model: GearModel.ID? = nil,
    category: String? = nil, limit: Int? = nil, cursor: String? = nil
  ) {
    self.room = room
    self.from = from
    self.to = to
    self.model = model
    self.category = category
    self.limit = limit
    self.cursor = cursor
  }
}
