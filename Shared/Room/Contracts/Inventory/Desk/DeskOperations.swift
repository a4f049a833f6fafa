import GearbusMessaging

/// A quantity of a model without tags that crosses the desk.
public struct StockCount: Codable, Hashable, Sendable {
  public var model: GearModel.ID
  public var quantity: Int

  public init(model: GearModel.ID, quantity: Int) {
    self.model = model
    self.quantity = quantity
  }

  static func check(_ stock: [StockCount]?, tags: [String]?) throws {
    try Check.tags(tags, field: "tags")
    try Check.count(stock, 0...1000, field: "stock")
    for (index, count) in (stock ?? []).enumerated() {
      try Check.range(
        count.quantity, 0...GearModel.quantityLimit, field: "stock[\(index)].quantity")
    }
  }

  static func check(_ stock: [StockCount]?, tags: [String]?, booking: Booking.ID?) throws {
    try check(stock, tags: tags)
    guard booking != nil || tags?.isEmpty == false else {
      throw ServiceError.invalid(field: "tags", "must name a unit, unless `booking` is given")
    }
  }
}

/// The bookings that something at the desk changed.
public struct DeskResult: Codable, Sendable {
  /// A part of a kit that did not come back with its case.
  public struct Missing: Codable, Hashable, Sendable {
    /// The case's tag.
    public var kit: String
    public var name: String
    public var tag: String?
    public var quantity: Int

    public init(kit: String, name: String, tag: String? = nil, quantity: Int) {
      self.kit = kit
      self.name = name
      self.tag = tag
      self.quantity = quantity
    }
  }

  /// As they are now.
  public var bookings: [Booking]
  public var missing: [Missing]
  /// Other bookings that this put at risk.
  public var affected: [Booking]

  public init(bookings: [Booking], missing: [Missing] = [], affected: [Booking] = []) {
    self.bookings = bookings
    self.missing = missing
    self.affected = affected
  }
}

/// Says what a scanned code is: a unit's tag, or a person's number.
public struct LookUp: InventoryRequest {
  public struct Reply: Codable, Sendable {
    public var unit: GearUnit?
    public var person: Person?

    public init(unit: GearUnit? = nil, person: Person? = nil) {
      self.unit = unit
      self.person = person
    }
  }

  public static let route = Route(
    "inventory.lookUp", access: .desk, effect: .read,
    summary: "Says which unit or person a scanned code belongs to.")
  public static let example = LookUp(code: "CAM-001")

  public var room: Room.ID?
  public var code: String

  public init(room: Room.ID? = nil, code: String) {
    self.room = room
    self.code = code
  }

  public func validate() throws { try Check.name(code, field: "code") }
}

/// Marks gear as picked and waiting. A scanned unit is pinned to the booking.
public struct PrepBooking: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.prepBooking", access: .desk, effect: .write,
    summary: "Marks a booking's gear as picked and waiting.")
  public static let example = PrepBooking(id: "bkg_1", tags: ["CAM-001"])
  public static let notes: [String: String] =
    .overriding + ["stock": "counted gear that is picked; all that is booked if left out"]

  public var id: Booking.ID
  public var tags: [String]
  public var stock: [StockCount]?
  public var override: String?

  public init(id: Booking.ID, tags: [String], stock: [StockCount]? = nil, override: String? = nil) {
    self.id = id
    self.tags = tags
    self.stock = stock
    self.override = override
  }

  public func validate() throws {
    try StockCount.check(stock, tags: tags)
    try Check.reason(override, field: "override")
  }
}

/// Hands gear over against a signature. A scanned unit takes the place of any other of its model
/// on the booking, a kit's case takes along the units that are packed in it, and what is not
/// collected stays held.
public struct CheckOut: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.checkOut", access: .desk, effect: .write,
    summary: "Hands a booking's gear over against a signature.")
  public static let example = CheckOut(id: "bkg_1", tags: ["CAM-001"], signature: .example)
  public static let notes: [String: String] =
    .overriding + .queueing + [
      "stock": "counted gear to hand over; all that is booked if left out",
      "signature": "needed unless the room has signatures off",
      "collectedBy": "the account of a crew mate whom the borrower named, and who signs",
      "add": "adds what is scanned and not booked, if it fits",
      "version": "refuses it if the booking is no longer as the borrower saw it",
    ]

  public var id: Booking.ID
  public var tags: [String]
  public var stock: [StockCount]?
  public var signature: Signature?
  public var collectedBy: Account.ID?
  public var add: Bool?
  public var override: String?
  public var version: Int?
  public var occasion: Occasion?

  public init(
    id: Booking.ID, tags: [String], stock: [StockCount]? = nil, signature: Signature? = nil,
    collectedBy: Account.ID? = nil,
    add: Bool? = nil, override: String? = nil, version: Int? = nil, occasion: Occasion? = nil
  ) {
    self.id = id
    self.tags = tags
    self.stock = stock
    self.signature = signature
    self.collectedBy = collectedBy
    self.add = add
    self.override = override
    self.version = version
    self.occasion = occasion
  }

  public func validate() throws {
    try StockCount.check(stock, tags: tags)
    try Signature.check(signature)
    try occasion?.validate()
    try Check.reason(override, field: "override")
  }
}

/// Books what is scanned from now on, and hands it over, in one step.
public struct WalkUp: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.walkUp", access: .desk, effect: .write,
    summary: "Books what is scanned and hands it over, in one step.")
  public static let example = WalkUp(
    person: "per_1", to: .at(.exampleEnd), tags: ["CAM-001"], signature: .example)
  public static let notes: [String: String] =
    .overriding + .queueing + [
      "to": "null for open-ended custody", "signature": "needed unless the room has signatures off",
    ]

  public var person: Person.ID
  public var to: PeriodEnd
  public var tags: [String]
  public var stock: [StockCount]?
  public var signature: Signature?
  public var notes: String?
  public var override: String?
  public var occasion: Occasion?

  public init(
    person: Person.ID, to: PeriodEnd, tags: [String], stock: [StockCount]? = nil,
    signature: Signature? = nil, notes: String? = nil, override: String? = nil,
    occasion: Occasion? = nil
  ) {
    self.person = person
    self.to = to
    self.tags = tags
    self.stock = stock
    self.signature = signature
    self.notes = notes
    self.override = override
    self.occasion = occasion
  }

  public func validate() throws {
    try StockCount.check(stock, tags: tags)
    try Signature.check(signature)
    try occasion?.validate()
    try Check.note(notes, field: "notes")
    try Check.reason(override, field: "override")
  }
}

/// Puts another unit of the same model in the place of one that is pinned, prepped or out.
public struct SwapUnit: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.swapUnit", access: .desk, effect: .write,
    summary: "Puts another unit in the place of one that is pinned or out.")
  public static let example = SwapUnit(booking: "bkg_1", tag: "CAM-001", newTag: "CAM-002")
  public static let notes: [String: String] =
    .overriding + [
      "booking": "needed if the unit is not out",
      "signature": "optional; it makes a hand-over of the swap",
    ]

  public var booking: Booking.ID?
  public var tag: String
  public var newTag: String
  public var signature: Signature?
  public var override: String?

  public init(
    booking: Booking.ID? = nil, tag: String, newTag: String, signature: Signature? = nil,
    override: String? = nil
  ) {
    self.booking = booking
    self.tag = tag
    self.newTag = newTag
    self.signature = signature
    self.override = override
  }

  public func validate() throws {
    try Signature.check(signature)
    try Check.reason(override, field: "override")
  }
}

/// Takes gear back, and charges any late fee. Counted gear comes back with a booking's last tagged
/// unit, unless `stock` counts it. With `booking` alone, everything that is out on it comes back.
public struct CheckIn: InventoryRequest {
  /// What was found on a unit as it came back.
  public struct Damage: Codable, Hashable, Sendable {
    public var tag: String
    public var condition: GearUnit.Condition
    public var note: String?

    public init(tag: String, condition: GearUnit.Condition, note: String? = nil) {
      self.tag = tag
      self.condition = condition
      self.note = note
    }
  }

  public typealias Reply = DeskResult
  public static let route = Route(
    "inventory.checkIn", access: .desk, effect: .write,
    summary: "Takes gear back, and says what a kit is missing.")
  public static let example = CheckIn(tags: ["CAM-001"])
  public static let notes: [String: String] =
    .queueing + [
      "booking": "alone, takes back everything that is out on it",
      "stock": "counted gear that is back; if left out, it returns with the last tagged unit",
      "signature": "optional",
    ]

  public var tags: [String]?
  public var booking: Booking.ID?
  public var stock: [StockCount]?
  public var damage: [Damage]?
  public var signature: Signature?
  public var occasion: Occasion?

  public init(
    tags: [String]? = nil, booking: Booking.ID? = nil, stock: [StockCount]? = nil,
    damage: [Damage]? = nil, signature: Signature? = nil, occasion: Occasion? = nil
  ) {
    self.tags = tags
    self.booking = booking
    self.stock = stock
    self.damage = damage
    self.signature = signature
    self.occasion = occasion
  }

  public func validate() throws {
    try StockCount.check(stock, tags: tags, booking: booking)
    try Signature.check(signature)
    try occasion?.validate()
    try Check.tags(damage?.map(\.tag), field: "damage")
    for (index, damage) in (damage ?? []).enumerated() {
      try Check.known(damage.condition, field: "damage[\(index)].condition")
      try Check.note(damage.note, field: "damage[\(index)].note")
      guard damage.condition != .lost else {
        throw ServiceError.invalid(
          field: "damage[\(index)].condition", "cannot be `lost` for a unit that is back")
      }
    }
  }
}

/// Marks gear that is back as in its place, which ends its turnaround.
public struct Shelve: InventoryRequest {
  public typealias Reply = DeskResult
  public static let route = Route(
    "inventory.shelve", access: .desk, effect: .write,
    summary: "Marks gear that is back as in its place again.")
  public static let example = Shelve(tags: ["CAM-001"])
  public static let notes = ["booking": "alone, shelves everything that is back on it"]

  public var tags: [String]?
  public var booking: Booking.ID?
  public var stock: [StockCount]?

  public init(tags: [String]? = nil, booking: Booking.ID? = nil, stock: [StockCount]? = nil) {
    self.tags = tags
    self.booking = booking
    self.stock = stock
  }

  public func validate() throws { try StockCount.check(stock, tags: tags, booking: booking) }
}
