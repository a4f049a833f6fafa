import GearbusMessaging

extension RoomTime {
  static let exampleStart = example(day: 8)
  static let exampleEnd = example(day: 11)

  private static func example(day: Int) -> RoomTime {
    RoomTime(CalendarDay(year: 2031, month: 3, day: day) ?? .placeholder, hour: 10)
  }
}

/// Says how many of each model could be booked for a period. A member gets the models that they
/// may book.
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
  public var category: String?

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
  /// A booking or a repair.
  public struct Span: Codable, Hashable, Sendable {
    public var from: Timestamp
    /// Nil when it is open-ended. For overdue gear it is now.
    public var to: Timestamp?
    public var quantity: Int
    public var booking: Booking.ID?
    public var number: Int?
    public var status: Booking.State?
    public var stage: Booking.Stage?
    public var overdue: Bool
    public var personName: String?
    public var renterType: String?
    public var repair: Repair.ID?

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

  public struct Track: Codable, Hashable, Sendable {
    public var unit: GearUnit.ID
    public var tag: String
    public var condition: GearUnit.Condition
    public var spans: [Span]

    public init(unit: GearUnit.ID, tag: String, condition: GearUnit.Condition, spans: [Span]) {
      self.unit = unit
      self.tag = tag
      self.condition = condition
      self.spans = spans
    }
  }

  public var model: GearModel.ID
  public var name: String
  /// How many can be lent at all.
  public var total: Int
  public var units: [Track]
  /// Counted gear, and units that will be chosen at the scan.
  public var unassigned: [Span]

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
  public static let dayLimit = 400

  public typealias Item = TimelineRow
  public typealias Reply = Page<TimelineRow>
  public static let route = Route(
    "inventory.listTimeline", access: .desk, effect: .read,
    summary: "Lists what each unit is doing over a period, model by model.")
  public static let example = ListTimeline(from: .exampleStart, to: .exampleEnd)

  public var room: Room.ID?
  public var from: RoomTime
  public var to: RoomTime
  public var model: GearModel.ID?
  public var category: String?
  public var limit: Int?
  public var cursor: String?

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
