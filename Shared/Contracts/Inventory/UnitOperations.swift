import GearbusMessaging

/// One tagged piece of gear.
public struct GearUnit: Codable, Hashable, Sendable {
  public typealias ID = Identifier<GearUnit>

  /// Only a unit that is `ok` can be booked or handed over.
  public struct Condition: OpenEnum {
    public static let ok = Condition(name: "ok")
    public static let broken = Condition(name: "broken")
    public static let lost = Condition(name: "lost")
    public static let retired = Condition(name: "retired")
    public static let known = [ok, broken, lost, retired]

    public let name: String

    public init(name: String) {
      self.name = name
    }
  }

  public var id: ID
  /// Unique among all rooms, whatever its case.
  public var tag: String
  public var model: GearModel.ID
  public var modelName: String
  /// The unit's own name, if it has one beside its model's.
  public var name: String?
  public var serial: String?
  public var location: String?
  public var notes: String?
  public var purchaseDate: CalendarDay?
  public var purchaseCost: Money?
  public var condition: Condition
  /// The booking that it is out on.
  public var booking: Booking.ID?
  public var version: Int

  public init(
    id: ID, tag: String, model: GearModel.ID, modelName: String, name: String? = nil,
    serial: String? = nil, location: String? = nil, notes: String? = nil,
    purchaseDate: CalendarDay? = nil, purchaseCost: Money? = nil, condition: Condition = .ok,
    booking: Booking.ID? = nil, version: Int
  ) {
    self.id = id
    self.tag = tag
    self.model = model
    self.modelName = modelName
    self.name = name
    self.serial = serial
    self.location = location
    self.notes = notes
    self.purchaseDate = purchaseDate
    self.purchaseCost = purchaseCost
    self.condition = condition
    self.booking = booking
    self.version = version
  }
}

/// Lists units by tag.
public struct ListUnits: InventoryRequest, ListRequest {
  public typealias Item = GearUnit
  public typealias Reply = Page<GearUnit>
  public static let route = Route(
    "inventory.listUnits", access: .staff, effect: .read, summary: "Lists tagged units by tag.")
  public static let example = ListUnits(limit: 50)
  public static let notes = ["out": "true for units that are out, false for the others"]

  public var room: Room.ID?
  public var model: GearModel.ID?
  public var tag: String?
  public var out: Bool?
  public var limit: Int?
  public var cursor: String?

  public init(
    room: Room.ID? = nil, model: GearModel.ID? = nil, tag: String? = nil, out: Bool? = nil,
    limit: Int? = nil, cursor: String? = nil
  ) {
    self.room = room
    self.model = model
    self.tag = tag
    self.out = out
    self.limit = limit
    self.cursor = cursor
  }
}

extension Check {
  package static let tagLength = 100

  /// Up to 10,000 tags, none of them twice.
  static func tags(_ tags: [String]?, field: String) throws {
    try count(tags, 0...10_000, field: field)
    var seen: Set<String> = []
    for (index, tag) in (tags ?? []).enumerated() {
      try name(tag, field: "\(field)[\(index)]", maxLength: tagLength)
      guard seen.insert(tag.matchKey).inserted else {
        throw ServiceError.invalid(field: "\(field)[\(index)]", "repeats the tag \(tag.quoted)")
      }
    }
  }
}
