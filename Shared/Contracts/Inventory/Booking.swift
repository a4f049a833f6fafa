import GearbusMessaging

/// Gear promised to one person for a period. The period is half-open: a booking that ends at
/// 12:00 and one that starts at 12:00 do not clash.
public struct Booking: Codable, Hashable, Sendable {
  public typealias ID = Identifier<Booking>

  public struct State: OpenEnum {
    /// A member asked for it. The gear is held while staff decide.
    public static let requested = State(name: "requested")
    public static let confirmed = State(name: "confirmed")
    public static let declined = State(name: "declined")
    /// Some of it has been handed over and is not back.
    public static let out = State(name: "out")
    public static let returned = State(name: "returned")
    public static let cancelled = State(name: "cancelled")
    public static let known = [requested, confirmed, declined, out, returned, cancelled]

    public let name: String

    public init(name: String) {
      self.name = name
    }
  }

  /// A quantity of one model.
  public struct Line: Codable, Hashable, Sendable {
    public var model: GearModel.ID
    public var modelName: String
    public var quantity: Int
    /// The units that are pinned, out or back.
    public var tags: [String]
    /// How many are out now.
    public var out: Int
    /// How many have come back.
    public var returned: Int
    /// The price of the whole line.
    public var amount: Money

    public init(
      model: GearModel.ID, modelName: String, quantity: Int, tags: [String] = [], out: Int = 0,
      returned: Int = 0, amount: Money
    ) {
      self.model = model
      self.modelName = modelName
      self.quantity = quantity
      self.tags = tags
      self.out = out
      self.returned = returned
      self.amount = amount
    }
  }

  public var id: ID
  public var room: Room.ID
  /// A short running number within the room.
  public var number: Int
  public var person: Person.ID
  public var personName: String
  public var status: State
  public var from: Timestamp
  /// Nil when it is open-ended.
  public var to: Timestamp?
  /// Whether gear is still out after the end.
  public var overdue: Bool
  public var lines: [Line]
  public var chargedDays: Int
  public var currency: Currency
  /// The sum of the lines' amounts.
  public var total: Money
  public var version: Int

  public init(
    id: ID, room: Room.ID, number: Int, person: Person.ID, personName: String, status: State,
    from: Timestamp, to: Timestamp? = nil, overdue: Bool = false, lines: [Line], chargedDays: Int,
    currency: Currency, total: Money, version: Int
  ) {
    self.id = id
    self.room = room
    self.number = number
    self.person = person
    self.personName = personName
    self.status = status
    self.from = from
    self.to = to
    self.overdue = overdue
    self.lines = lines
    self.chargedDays = chargedDays
    self.currency = currency
    self.total = total
    self.version = version
  }
}

/// A quantity of one model that is asked for.
public struct LineRequest: Codable, Hashable, Sendable {
  public var model: GearModel.ID
  public var quantity: Int
  /// Units to pin. The rest of the quantity is chosen at the scan.
  public var tags: [String]?

  public init(model: GearModel.ID, quantity: Int, tags: [String]? = nil) {
    self.model = model
    self.quantity = quantity
    self.tags = tags
  }

  static func check(_ lines: [LineRequest]?) throws {
    try Check.count(lines, 1...1000, field: "lines")
    for (index, line) in (lines ?? []).enumerated() {
      try Check.range(line.quantity, 1...GearModel.quantityLimit, field: "lines[\(index)].quantity")
      try Check.tags(line.tags, field: "lines[\(index)].tags")
      guard line.tags?.count ?? 0 <= line.quantity else {
        throw ServiceError.invalid(field: "lines[\(index)].tags", "has more tags than `quantity`")
      }
    }
  }
}
