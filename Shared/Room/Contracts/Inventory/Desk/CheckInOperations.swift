import GearbusMessaging

/// Takes gear back, and charges any late fee. Counted gear comes back with a booking's last tagged
/// unit, unless `stock` counts it. A count stands, whether it comes before that unit or after it.
/// With `booking` alone, everything that is out on it comes back.
public struct CheckIn: InventoryRequest {
  /// What was found on a unit as it came back.
  public struct Damage: Codable, Hashable, Sendable {
    /// The tag of one of the units that are coming back in this request.
    public var tag: String
    /// The condition to give the unit, which cannot be `lost`.
    public var condition: GearUnit.Condition
    /// What is wrong, which becomes the unit's `conditionNote`.
    public var note: String?

    /// Describes the damage to one returned unit.
    public init(tag: String, condition: GearUnit.Condition, note: String? = nil) {
      self.tag = tag
      self.condition = condition
      self.note = note
    }
  }

  /// The changed bookings, the parts that kits are missing, and the bookings put at risk.
  public typealias Reply = DeskResult
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.checkIn", access: .desk, effect: .write,
    summary: "Takes gear back, and says what a kit is missing.")
  /// A valid request, which `gear describe` shows.
  public static let example = CheckIn(tags: ["CAM-001"])
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] =
    .queueing + .backdating + [
      "booking": "alone, takes back everything that is out on it",
      "stock": "counted gear that is back; if left out, it returns with the last tagged unit",
      "signature": "optional",
    ]

  /// The tags of the units that are back. They may be of several bookings.
  public var tags: [String]?
  /// The booking that the gear is out on. With no tags or stock, all its gear comes back.
  public var booking: Booking.ID?
  /// The counted gear that is back, of one booking. Nil returns it with the last tagged unit.
  public var stock: [StockCount]?
  /// Damage that was found on the returned units.
  public var damage: [Damage]?
  /// If given, the return is recorded as a signed hand-over.
  public var signature: Signature?
  /// For staff: when it really happened, if that was earlier. Prices and fees follow this time.
  public var at: RoomTime?
  /// When and by whom the step was done, for a client that may send it late or twice.
  public var occasion: Occasion?

  /// Asks to take back some units, or all of a booking.
  public init(
    tags: [String]? = nil, booking: Booking.ID? = nil, stock: [StockCount]? = nil,
    damage: [Damage]? = nil, signature: Signature? = nil, at: RoomTime? = nil,
    occasion: Occasion? = nil
  ) {
    self.tags = tags
    self.booking = booking
    self.stock = stock
    self.damage = damage
    self.signature = signature
    self.at = at
    self.occasion = occasion
  }

  /// Throws `invalid`, naming the field, for a value outside its limits, damage that says `lost`,
  /// or if neither a tag nor a booking is given.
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

/// Marks returned gear as back in its place. It can then be lent without waiting for the room's
/// `bufferMinutes` to pass.
public struct Shelve: InventoryRequest {
  /// The bookings that changed, as they are afterwards.
  public typealias Reply = DeskResult
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.shelve", access: .desk, effect: .write,
    summary: "Marks gear that is back as in its place again.")
  /// A valid request, which `gear describe` shows.
  public static let example = Shelve(tags: ["CAM-001"])
  /// What `gear describe` says about the fields, by field name.
  public static let notes = ["booking": "alone, shelves everything that is back on it"]

  /// The tags of the units that were put away. They may be of several bookings.
  public var tags: [String]?
  /// The booking that the gear came back on. With no tags or stock, all that is back is shelved.
  public var booking: Booking.ID?
  /// The counted gear that was put away. Nil shelves it with the last tagged unit.
  public var stock: [StockCount]?

  /// Asks to shelve some units, or all of a booking.
  public init(tags: [String]? = nil, booking: Booking.ID? = nil, stock: [StockCount]? = nil) {
    self.tags = tags
    self.booking = booking
    self.stock = stock
  }

  /// Throws `invalid` for a bad tag or count, or if neither a tag nor a booking is given.
  public func validate() throws { try StockCount.check(stock, tags: tags, booking: booking) }
}
