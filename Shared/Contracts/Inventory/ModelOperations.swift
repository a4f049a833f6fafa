import GearbusMessaging

/// A kind of gear, which is what gets booked. It has either tagged units or a counted stock.
public struct GearModel: Codable, Hashable, Sendable {
  public typealias ID = Identifier<GearModel>
  /// The largest stock, and the largest quantity on a booking's line.
  public static let quantityLimit = 1_000_000

  public var id: ID
  public var room: Room.ID
  public var name: String
  public var category: String?
  public var manufacturer: String?
  /// How many there are of a counted model. Nil for a tagged one.
  public var stock: Int?
  /// How many tagged units can be lent.
  public var units: Int
  public var dayRate: Money?
  public var weekRate: Money?
  public var version: Int

  public init(
    id: ID, room: Room.ID, name: String, category: String? = nil, manufacturer: String? = nil,
    stock: Int? = nil, units: Int, dayRate: Money? = nil, weekRate: Money? = nil, version: Int
  ) {
    self.id = id
    self.room = room
    self.name = name
    self.category = category
    self.manufacturer = manufacturer
    self.stock = stock
    self.units = units
    self.dayRate = dayRate
    self.weekRate = weekRate
    self.version = version
  }

  static func check(
    name: String?, category: String?, manufacturer: String?, tags: [String]?, stock: Int?,
    dayRate: Money?, weekRate: Money?
  ) throws {
    try Check.name(name, field: "name")
    try Check.line(category, field: "category")
    try Check.line(manufacturer, field: "manufacturer")
    try Check.tags(tags, field: "tags")
    try Check.range(stock, 0...quantityLimit, field: "stock")
    try Check.amount(dayRate, field: "dayRate")
    try Check.amount(weekRate, field: "weekRate")
    guard stock == nil || tags?.isEmpty != false else {
      throw ServiceError.invalid(field: "stock", "cannot go with `tags`: give one or the other")
    }
  }
}

/// Adds a model, with a unit for each tag or with a counted stock.
public struct CreateModel: InventoryRequest {
  public typealias Reply = GearModel
  public static let route = Route(
    "inventory.createModel", access: .staff, effect: .write,
    summary: "Adds a model, with tagged units or a counted stock.")
  public static let example = CreateModel(
    name: "Cinema camera", tags: ["CAM-001", "CAM-002"], dayRate: 4500)
  public static let notes = ["tags": "a unit for each", "stock": "for gear that has no tags"]

  public var room: Room.ID?
  public var name: String
  public var category: String?
  public var manufacturer: String?
  public var tags: [String]?
  public var stock: Int?
  public var dayRate: Money?
  public var weekRate: Money?

  public init(
    room: Room.ID? = nil, name: String, category: String? = nil, manufacturer: String? = nil,
    tags: [String]? = nil, stock: Int? = nil, dayRate: Money? = nil, weekRate: Money? = nil
  ) {
    self.room = room
    self.name = name
    self.category = category
    self.manufacturer = manufacturer
    self.tags = tags
    self.stock = stock
    self.dayRate = dayRate
    self.weekRate = weekRate
  }

  public func validate() throws {
    try GearModel.check(
      name: name, category: category, manufacturer: manufacturer, tags: tags, stock: stock,
      dayRate: dayRate, weekRate: weekRate)
  }
}

/// Changes the fields that are given. Existing bookings keep their prices.
public struct UpdateModel: InventoryRequest {
  public typealias Reply = GearModel
  public static let route = Route(
    "inventory.updateModel", access: .staff, effect: .write,
    summary: "Changes a model's name, rates or stock, or adds units to it.")
  public static let example = UpdateModel(id: "mod_1", dayRate: 5000)
  public static let notes = [
    "tags": "units to add; a tag that the model has already is passed over"
  ]

  public var id: GearModel.ID
  public var name: String?
  public var category: String?
  public var manufacturer: String?
  public var tags: [String]?
  public var stock: Int?
  public var dayRate: Money?
  public var weekRate: Money?

  public init(
    id: GearModel.ID, name: String? = nil, category: String? = nil, manufacturer: String? = nil,
    tags: [String]? = nil, stock: Int? = nil, dayRate: Money? = nil, weekRate: Money? = nil
  ) {
    self.id = id
    self.name = name
    self.category = category
    self.manufacturer = manufacturer
    self.tags = tags
    self.stock = stock
    self.dayRate = dayRate
    self.weekRate = weekRate
  }

  public func validate() throws {
    try GearModel.check(
      name: name, category: category, manufacturer: manufacturer, tags: tags, stock: stock,
      dayRate: dayRate, weekRate: weekRate)
  }
}

/// Lists models by name.
public struct ListModels: InventoryRequest, ListRequest {
  public typealias Item = GearModel
  public typealias Reply = Page<GearModel>
  public static let route = Route(
    "inventory.listModels", access: .member, effect: .read, summary: "Lists models by name.")
  public static let example = ListModels(search: "camera")
  public static let notes = ["search": "any part of the name, whatever the case and accents"]

  public var room: Room.ID?
  public var id: GearModel.ID?
  public var search: String?
  public var limit: Int?
  public var cursor: String?

  public init(
    room: Room.ID? = nil, id: GearModel.ID? = nil, search: String? = nil, limit: Int? = nil,
    cursor: String? = nil
  ) {
    self.room = room
    self.id = id
    self.search = search
    self.limit = limit
    self.cursor = cursor
  }

  public func validate() throws { try Check.line(search, field: "search") }
}
