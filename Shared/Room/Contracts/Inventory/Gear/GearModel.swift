import GearbusMessaging

/// A type of gear, such as one make of camera. Bookings ask for a quantity of a model.
public struct GearModel: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<GearModel>
  /// The largest stock, and the largest quantity on a booking's line.
  public static let quantityLimit = 1_000_000

  /// How a model's pieces are tracked and handed over.
  public struct Kind: OpenEnum {
    /// Each piece is a `GearUnit` with its own tag, and is scanned at the desk.
    public static let tagged = Kind(name: "tagged")
    /// Pieces have no tags, such as cables. They go out and come back by quantity.
    public static let counted = Kind(name: "counted")
    /// Pieces do not come back, such as tape. A hand-over takes them out of the stock.
    public static let consumable = Kind(name: "consumable")
    /// A set of other models that is booked as one. Its units, if it has any, are its cases.
    public static let kit = Kind(name: "kit")
    /// A place such as an edit suite. It is reserved for a period, and never handed over.
    public static let space = Kind(name: "space")
    /// The values that this release knows. A later release may send others.
    public static let known = [tagged, counted, consumable, kit, space]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) {
      self.name = name
    }

    package var hasUnits: Bool { self == .tagged || self == .kit }
  }

  /// One model in a kit, and how many of it the kit holds.
  public struct Content: Codable, Hashable, Sendable {
    /// The part's model, which cannot itself be a kit.
    public var model: GearModel.ID
    /// How many are in one kit, from 1 to 1,000.
    public var quantity: Int

    /// Describes one part of a kit.
    public init(model: GearModel.ID, quantity: Int) {
      self.model = model
      self.quantity = quantity
    }
  }

  /// What the people of one price class pay, in place of the model's own rates.
  public struct ClassRate: Codable, Hashable, Sendable {
    /// The name of one of the room's price classes.
    public var priceClass: String
    /// The price of one piece for each started day. Nil means that this class has no day rate.
    public var dayRate: Money?
    /// The price of one piece for seven days. Nil means that this class has no week rate.
    public var weekRate: Money?
    /// Charged once for each piece. Nil means that this class pays no such charge.
    public var price: Money?

    /// Sets a class's rates. One that is left out does not fall back to the model's.
    public init(
      priceClass: String, dayRate: Money? = nil, weekRate: Money? = nil, price: Money? = nil
    ) {
      self.priceClass = priceClass
      self.dayRate = dayRate
      self.weekRate = weekRate
      self.price = price
    }
  }

  /// The related data that a list adds when its request's `include` names it.
  public struct Included: Codable, Hashable, Sendable {
    /// The tags of the model's units. Only desk workers and above get them.
    public var tags: [String]?

    /// Builds one from its fields, as the service or a test's stub does.
    public init(tags: [String]? = nil) {
      self.tags = tags
    }
  }

  /// The permanent id by which requests refer to it.
  public var id: ID
  /// The room that it belongs to.
  public var room: Room.ID
  /// The name shown in the catalogue, which is unique in the room.
  public var name: String
  /// How its pieces are tracked and handed over.
  public var kind: Kind
  /// The name of the category that it is listed under, if any.
  public var category: String?
  /// Who makes it. A search looks here as well as in the name.
  public var manufacturer: String?
  /// Free text about it, which borrowers can read.
  public var description: String?
  /// How many the room owns, including those that are out. Nil for tagged gear and kits.
  public var stock: Int?
  /// How many of its units are in a condition to be lent, including those that are out.
  public var units: Int
  /// What one kit holds. Empty for every other kind.
  public var contents: [Content]
  /// The price of one piece for each started day. Nil if it has no day rate.
  public var dayRate: Money?
  /// The price of one piece for seven days. A loan costs the cheapest mix of weeks and days.
  public var weekRate: Money?
  /// Charged once for each piece, however long the loan: a consumable's price, or a set-up fee.
  public var price: Money?
  /// Rates that replace `dayRate`, `weekRate` and `price` for the people of a price class.
  public var classRates: [ClassRate]
  /// The deposit to ask for each piece. Nil if there is none.
  public var deposit: Money?
  /// The fee for each piece and late day. Nil uses the room's `lateFeePercent`.
  public var lateFee: Money?
  /// What a borrower is charged for a lost piece. Nil uses the unit's purchase cost.
  public var replacementValue: Money?
  /// The renter types that may see and book it. If empty, everybody may, unless a class lists it.
  public var renterTypes: [String]
  /// Extra fields that the room defines itself, by name.
  public var custom: [String: String]
  /// Its pictures, which `GetPhoto` fetches. The first is the main one.
  public var photos: [StoredFile.ID]
  /// Whether it is withdrawn: left out of lists and no longer bookable, but kept for history.
  public var archived: Bool
  /// Goes up with each change. Send it with an edit to detect somebody else's change.
  public var version: Int
  /// The related data that the list's `include` asked for. Nil if it asked for none.
  public var included: Included?

  /// Builds one from its fields, as the service or a test's stub does.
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
