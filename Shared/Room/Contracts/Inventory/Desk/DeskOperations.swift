import GearbusMessaging

/// A quantity of a model that has no tags, as it was counted at the desk or on a shelf.
public struct StockCount: Codable, Hashable, Sendable {
  /// A counted or consumable model.
  public var model: GearModel.ID
  /// How many pieces, from 0 to `GearModel.quantityLimit`.
  public var quantity: Int

  /// Pairs a model with its count.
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

/// The result of a step at the desk, such as a return.
public struct DeskResult: Codable, Sendable {
  /// A part of a kit that did not come back with its case.
  public struct Missing: Codable, Hashable, Sendable {
    /// The case's tag.
    public var kit: String
    /// The name of the part's model.
    public var name: String
    /// The missing unit's tag. Nil for counted gear.
    public var tag: String?
    /// How many are missing, which for a unit is 1.
    public var quantity: Int

    /// Builds one from its fields, as the service or a test's stub does.
    public init(kit: String, name: String, tag: String? = nil, quantity: Int) {
      self.kit = kit
      self.name = name
      self.tag = tag
      self.quantity = quantity
    }
  }

  /// The bookings that the step changed, as they are now.
  public var bookings: [Booking]
  /// The parts that are still out, of kits whose cases have just come back.
  public var missing: [Missing]
  /// Up to 100 bookings that are at risk for the models of which gear was just broken or lost.
  public var affected: [Booking]

  /// Builds one from its fields, as the service or a test's stub does.
  public init(bookings: [Booking], missing: [Missing] = [], affected: [Booking] = []) {
    self.bookings = bookings
    self.missing = missing
    self.affected = affected
  }
}

/// Says what a scanned code is: a unit's tag, or a person's number.
public struct LookUp: InventoryRequest {
  /// What has the code. At least one is set: a code that nothing has gives `notFound`.
  public struct Reply: Codable, Sendable {
    /// The unit that has the code as its tag, in any room.
    public var unit: GearUnit?
    /// The person who has the code as their card number.
    public var person: Person?

    /// Builds one from its fields, as the service or a test's stub does.
    public init(unit: GearUnit? = nil, person: Person? = nil) {
      self.unit = unit
      self.person = person
    }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.lookUp", access: .desk, effect: .read,
    summary: "Says which unit or person a scanned code belongs to.")
  /// A valid request, which `gear describe` shows.
  public static let example = LookUp(code: "CAM-001")

  /// The room whose people to search. Nil means the unit's room, or else the oldest.
  public var room: Room.ID?
  /// What was scanned or typed, in any letter case.
  public var code: String

  /// Asks what one code belongs to.
  public init(room: Room.ID? = nil, code: String) {
    self.room = room
    self.code = code
  }

  /// Throws `invalid` for a code that is blank, too long or more than one line.
  public func validate() throws { try Check.name(code, field: "code") }
}

/// Marks gear as picked and waiting at the desk. The scanned units are reserved for the booking.
public struct PrepBooking: InventoryRequest {
  /// The booking as it is afterwards.
  public typealias Reply = Booking
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.prepBooking", access: .desk, effect: .write,
    summary: "Marks a booking's gear as picked and waiting.")
  /// A valid request, which `gear describe` shows.
  public static let example = PrepBooking(id: "bkg_1", tags: ["CAM-001"])
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] =
    .overriding + ["stock": "counted gear that is picked; all that is booked if left out"]

  /// The booking to prepare, which must be confirmed or out.
  public var id: Booking.ID
  /// The tags of the units that were picked. A kit's case brings the units packed in it.
  public var tags: [String]
  /// The counted gear that was picked. Nil means all that is booked.
  public var stock: [StockCount]?
  /// A reason to go ahead against the room's rules. Only staff may give one; history records it.
  public var override: String?

  /// Asks to mark some of a booking's gear as ready.
  public init(id: Booking.ID, tags: [String], stock: [StockCount]? = nil, override: String? = nil) {
    self.id = id
    self.tags = tags
    self.stock = stock
    self.override = override
  }

  /// Throws `invalid`, naming the field, for a bad or repeated tag, or a bad count or reason.
  public func validate() throws {
    try StockCount.check(stock, tags: tags)
    try Check.reason(override, field: "override")
  }
}

/// Hands gear over against a signature. A scanned unit takes the place of any other of its model
/// on the booking, a kit's case takes along the units that are packed in it, and what is not
/// collected stays held.
public struct CheckOut: InventoryRequest {
  /// The booking as the hand-over left it.
  public typealias Reply = Booking
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.checkOut", access: .desk, effect: .write,
    summary: "Hands a booking's gear over against a signature.")
  /// A valid request, which `gear describe` shows.
  public static let example = CheckOut(id: "bkg_1", tags: ["CAM-001"], signature: .example)
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] =
    .overriding + .queueing + [
      "stock": "counted gear to hand over; all that is booked if left out",
      "signature": "needed unless the room has signatures off",
      "collectedBy": "the account of a crew mate whom the borrower named, and who signs",
      "add": "adds what is scanned and not booked, if it fits",
      "version": "refuses it if the booking is no longer as the borrower saw it",
    ]

  /// The booking to hand over, which must be confirmed or partly out.
  public var id: Booking.ID
  /// The tags of the units that go out now.
  public var tags: [String]
  /// The counted gear that goes out now. Nil means all that is booked.
  public var stock: [StockCount]?
  /// The borrower's signature. It is required unless the room has `signatures` off.
  public var signature: Signature?
  /// The account of a crew mate who signs in the borrower's place, and who may `collect`.
  public var collectedBy: Account.ID?
  /// True adds gear that was not booked, if it is free. Otherwise such gear is a `conflict`.
  public var add: Bool?
  /// A reason to go ahead against the room's rules. Only staff may give one; history records it.
  public var override: String?
  /// The version last read, to get `conflict` if it has changed since. Nil skips the check.
  public var version: Int?
  /// When and by whom the step was done, for a client that may send it late or twice.
  public var occasion: Occasion?

  /// Asks to hand over all or some of a booking's gear.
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

  /// Throws `invalid`, naming the field, for a bad or repeated tag, or any other value outside its
  /// limits.
  public func validate() throws {
    try StockCount.check(stock, tags: tags)
    try Signature.check(signature)
    try occasion?.validate()
    try Check.reason(override, field: "override")
  }
}

/// Books the scanned gear from now on and hands it over, for a borrower who has no booking.
public struct WalkUp: InventoryRequest {
  /// The new booking, with its gear out.
  public typealias Reply = Booking
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.walkUp", access: .desk, effect: .write,
    summary: "Books what is scanned and hands it over, in one step.")
  /// A valid request, which `gear describe` shows.
  public static let example = WalkUp(
    person: "per_1", to: .at(.exampleEnd), tags: ["CAM-001"], signature: .example)
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] =
    .overriding + .queueing + [
      "to": "null for open-ended custody", "signature": "needed unless the room has signatures off",
    ]

  /// The borrower, whose room the gear must belong to.
  public var person: Person.ID
  /// When the gear is due back, or `.open` for a loan without an end.
  public var to: PeriodEnd
  /// The tags of the units to lend. A kit's case brings the units packed in it.
  public var tags: [String]
  /// The counted gear to lend. Nil means none but the parts of scanned kits.
  public var stock: [StockCount]?
  /// The borrower's signature. It is required unless the room has `signatures` off.
  public var signature: Signature?
  /// Free text about the booking, which the borrower can read.
  public var notes: String?
  /// A reason to go ahead against the room's rules. Only staff may give one; history records it.
  public var override: String?
  /// When and by whom the step was done, for a client that may send it late or twice.
  public var occasion: Occasion?

  /// Asks to lend gear on the spot.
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

  /// Throws `invalid`, naming the field, for a bad or repeated tag, or any other value outside its
  /// limits.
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
  /// The booking as it is afterwards.
  public typealias Reply = Booking
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.swapUnit", access: .desk, effect: .write,
    summary: "Puts another unit in the place of one that is pinned or out.")
  /// A valid request, which `gear describe` shows.
  public static let example = SwapUnit(booking: "bkg_1", tag: "CAM-001", newTag: "CAM-002")
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] =
    .overriding + [
      "booking": "needed if the unit is not out",
      "signature": "optional; it makes a hand-over of the swap",
    ]

  /// The booking to swap on. Nil means the one that the old unit is out on.
  public var booking: Booking.ID?
  /// The tag of the unit to replace.
  public var tag: String
  /// The tag of the unit that takes its place, which must be on the shelf and fit to lend.
  public var newTag: String
  /// If given for a unit that is out, the swap is recorded as a signed hand-over.
  public var signature: Signature?
  /// A reason to go ahead against the room's rules. Only staff may give one; history records it.
  public var override: String?

  /// Asks to exchange one unit for another.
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

  /// Throws `invalid`, naming the field, for a bad signature or reason.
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
    .queueing + [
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
  /// When and by whom the step was done, for a client that may send it late or twice.
  public var occasion: Occasion?

  /// Asks to take back some units, or all of a booking.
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
