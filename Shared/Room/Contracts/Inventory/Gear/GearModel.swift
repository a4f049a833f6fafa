import GearbusMessaging

/// A kind of gear, which is what gets booked.
public struct GearModel: Codable, Hashable, Sendable {
  public typealias ID = Identifier<GearModel>
  /// The largest stock, and the largest quantity on a booking's line.
  public static let quantityLimit = 1_000_000

  public struct Kind: OpenEnum {
    /// Has a unit for each tag.
    public static let tagged = Kind(name: "tagged")
    /// Has a stock, which goes out and comes back by the count.
    public static let counted = Kind(name: "counted")
    /// Has a stock, which a hand-over uses up.
    public static let consumable = Kind(name: "consumable")
    /// Stands for its contents. Its units, if it has any, are its cases.
    public static let kit = Kind(name: "kit")
    /// A place such as an edit suite. It is held for its period, and never crosses the desk.
    public static let space = Kind(name: "space")
    public static let known = [tagged, counted, consumable, kit, space]

    public let name: String

    public init(name: String) {
      self.name = name
    }

    package var hasUnits: Bool { self == .tagged || self == .kit }
  }

  /// A part of a kit.
  public struct Content: Codable, Hashable, Sendable {
    public var model: GearModel.ID
    public var quantity: Int

    public init(model: GearModel.ID, quantity: Int) {
      self.model = model
      self.quantity = quantity
    }
  }

  /// What the people of one price class pay, in place of the model's own rates.
  public struct ClassRate: Codable, Hashable, Sendable {
    public var priceClass: String
    public var dayRate: Money?
    public var weekRate: Money?
    public var price: Money?

    public init(
      priceClass: String, dayRate: Money? = nil, weekRate: Money? = nil, price: Money? = nil
    ) {
      self.priceClass = priceClass
      self.dayRate = dayRate
      self.weekRate = weekRate
      self.price = price
    }
  }

  /// What a list adds when `include` asks for it.
  public struct Included: Codable, Hashable, Sendable {
    /// The tags of its units. For staff.
    public var tags: [String]?

    public init(tags: [String]? = nil) {
      self.tags = tags
    }
  }

  public var id: ID
  public var room: Room.ID
  public var name: String
  public var kind: Kind
  public var category: String?
  public var manufacturer: String?
  public var description: String?
  /// How many there are. Nil for a model that has units.
  public var stock: Int?
  /// How many of its units can be lent.
  public var units: Int
  public var contents: [Content]
  public var dayRate: Money?
  public var weekRate: Money?
  /// Charged once for each piece, however long the loan: a consumable's price, or a set-up fee.
  public var price: Money?
  public var classRates: [ClassRate]
  /// For each piece.
  public var deposit: Money?
  /// For each piece and late day. Nil leaves it to the room's `lateFeePercent`.
  public var lateFee: Money?
  /// What a lost piece is charged at. Nil takes the unit's purchase cost.
  public var replacementValue: Money?
  /// The renter types that may see and book it. With none, everybody may, unless a class lists it.
  public var renterTypes: [String]
  public var custom: [String: String]
  /// For `inventory.getPhoto`. The first is the main one.
  public var photos: [StoredFile.ID]
  public var archived: Bool
  public var version: Int
  public var included: Included?

  public init(
    id: ID, room: Room.ID, name: String, kind: Kind = .tagged, category: String? = nil,
    manufacturer: String? = nil, description: String? = nil, stock: Int? = nil, units: Int = 0,
    contents: [Content] = [], dayRate: Money? = nil, weekRate: Money? = nil, price: Money? = nil,
    classRates: [ClassRate] = [], deposit: Money? = nil, lateFee: Money? = nil,
    replacementValue: Money? = nil, renterTypes: [String] = [], custom: [String: String] = [:],
    photos: [StoredFile.ID] = [], archived: Bool = false, version: Int, included: Included? = nil
  ) {
    self.id = id
    self.room = room
    self.name = name
    self.kind = kind
    self.category = category
    self.manufacturer = manufacturer
    self.description = description
    self.stock = stock
    self.units = units
    self.contents = contents
    self.dayRate = dayRate
    self.weekRate = weekRate
    self.price = price
    self.classRates = classRates
    self.deposit = deposit
    self.lateFee = lateFee
    self.replacementValue = replacementValue
    self.renterTypes = renterTypes
    self.custom = custom
    self.photos = photos
    self.archived = archived
    self.version = version
    self.included = included
  }
}

/// The fields that adding and changing a model share.
package protocol ModelFields {
  var category: String? { get }
  var manufacturer: String? { get }
  var description: String? { get }
  var tags: [String]? { get }
  var stock: Int? { get }
  var contents: [GearModel.Content]? { get }
  var dayRate: Money? { get }
  var weekRate: Money? { get }
  var price: Money? { get }
  var classRates: [GearModel.ClassRate]? { get }
  var deposit: Money? { get }
  var lateFee: Money? { get }
  var replacementValue: Money? { get }
  var renterTypes: [String]? { get }
  var custom: [String: String]? { get }
}

extension ModelFields {
  func checkFields() throws {
    try Check.line(category, field: "category")
    try Check.line(manufacturer, field: "manufacturer")
    try Check.note(description, field: "description")
    try Check.tags(tags, field: "tags")
    try Check.range(stock, 0...GearModel.quantityLimit, field: "stock")
    try Check.count(contents, 1...200, field: "contents")
    for (index, content) in (contents ?? []).enumerated() {
      try Check.range(content.quantity, 1...1000, field: "contents[\(index)].quantity")
    }
    for (amount, field) in [
      (dayRate, "dayRate"), (weekRate, "weekRate"), (price, "price"), (deposit, "deposit"),
      (lateFee, "lateFee"), (replacementValue, "replacementValue"),
    ] { try Check.amount(amount, field: field) }
    try Check.names(classRates?.map(\.priceClass), field: "classRates")
    for (index, rate) in (classRates ?? []).enumerated() {
      for (amount, field) in [
        (rate.dayRate, "dayRate"), (rate.weekRate, "weekRate"), (rate.price, "price"),
      ] {
        try Check.amount(amount, field: "classRates[\(index)].\(field)")
      }
    }
    try Check.names(renterTypes, field: "renterTypes")
    try Check.custom(custom)
    guard stock == nil || tags?.isEmpty != false else {
      throw ServiceError.invalid(field: "stock", "cannot go with `tags`: give one or the other")
    }
  }
}
