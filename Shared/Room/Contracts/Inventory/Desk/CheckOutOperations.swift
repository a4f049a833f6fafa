import GearbusMessaging

/// A unit that goes out in place of one piece of another model, which is then no longer booked or
/// charged.
public struct Substitute: Codable, Hashable, Sendable {
  /// The tag of a unit that is scanned, or packed in a case that is.
  public var tag: String
  /// The booked model: a tagged one, or a kit.
  public var insteadOf: GearModel.ID

  /// Pairs a unit with the model that it stands in for.
  public init(tag: String, insteadOf: GearModel.ID) {
    self.tag = tag
    self.insteadOf = insteadOf
  }

  static func check(_ substitutes: [Substitute]?) throws {
    try Check.tags(substitutes?.map(\.tag), field: "substitutes")
  }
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
    .overriding + .queueing + .backdating + [
      "stock": "counted gear to hand over; all that is booked if left out",
      "signature": "needed unless the room has signatures off",
      "collectedBy": "the account of a crew mate whom the borrower named, and who signs",
      "add": "adds what is scanned and not booked, if it fits",
      "substitutes": "scanned units that go in place of another model",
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
  /// Units that go out in place of another model that was booked. They need no `add`.
  public var substitutes: [Substitute]?
  /// For staff: when it really happened, if that was earlier. Prices and fees follow this time.
  public var at: RoomTime?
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
    add: Bool? = nil, substitutes: [Substitute]? = nil, at: RoomTime? = nil,
    override: String? = nil, version: Int? = nil, occasion: Occasion? = nil
  ) {
    self.id = id
    self.tags = tags
    self.stock = stock
    self.signature = signature
    self.collectedBy = collectedBy
    self.add = add
    self.substitutes = substitutes
    self.at = at
    self.override = override
    self.version = version
    self.occasion = occasion
  }

  /// Throws `invalid`, naming the field, for a bad or repeated tag, or any other value outside its
  /// limits.
  public func validate() throws {
    try StockCount.check(stock, tags: tags)
    try Substitute.check(substitutes)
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
    .overriding + .queueing + .backdating + [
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
  /// For staff: when it really happened, if that was earlier. Prices and fees follow this time.
  public var at: RoomTime?
  /// A reason to go ahead against the room's rules. Only staff may give one; history records it.
  public var override: String?
  /// When and by whom the step was done, for a client that may send it late or twice.
  public var occasion: Occasion?

  /// Asks to lend gear on the spot.
  public init(
    person: Person.ID, to: PeriodEnd, tags: [String], stock: [StockCount]? = nil,
    signature: Signature? = nil, notes: String? = nil, at: RoomTime? = nil, override: String? = nil,
    occasion: Occasion? = nil
  ) {
    self.person = person
    self.to = to
    self.tags = tags
    self.stock = stock
    self.signature = signature
    self.notes = notes
    self.at = at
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
