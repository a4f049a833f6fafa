import GearbusMessaging

/// Ends the loan of gear that will not come back: its late fee stops, its replacement value is
/// charged, and it can no longer be booked.
public struct DeclareLost: InventoryRequest {
  /// The changed bookings, and the bookings that the loss puts at risk.
  public typealias Reply = DeskResult
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.declareLost", access: .staff, effect: .write,
    summary: "Closes gear that will not come back, and charges for it.")
  /// A valid request, which `gear describe` shows.
  public static let example = DeclareLost(tags: ["CAM-001"])
  /// What `gear describe` says about the fields, by field name.
  public static let notes = ["booking": "alone, everything that is out on it"]

  /// The tags of the lost units, which must be out.
  public var tags: [String]?
  /// The booking that the gear is out on. With no tags or stock, all that is out is lost.
  public var booking: Booking.ID?
  /// The counted gear that is lost, of one booking.
  public var stock: [StockCount]?

  /// Asks to write off some gear, or all that is out on a booking.
  public init(tags: [String]? = nil, booking: Booking.ID? = nil, stock: [StockCount]? = nil) {
    self.tags = tags
    self.booking = booking
    self.stock = stock
  }

  /// Throws `invalid` for a bad tag or count, or if neither a tag nor a booking is given.
  public func validate() throws { try StockCount.check(stock, tags: tags, booking: booking) }
}

/// Takes lost gear back: its replacement charge is reversed, and it can be booked again.
public struct DeclareFound: InventoryRequest {
  /// The bookings that changed, as they are afterwards.
  public typealias Reply = DeskResult
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.declareFound", access: .staff, effect: .write,
    summary: "Takes lost gear back, and reverses its charge.")
  /// A valid request, which `gear describe` shows.
  public static let example = DeclareFound(tags: ["CAM-001"])
  /// What `gear describe` says about the fields, by field name.
  public static let notes = ["booking": "alone, everything that was lost on it"]

  /// The tags of the units that turned up, which must have been lost on a booking.
  public var tags: [String]?
  /// The booking that the gear was lost on. With no tags or stock, all that was lost is found.
  public var booking: Booking.ID?
  /// The counted gear that turned up, of one booking.
  public var stock: [StockCount]?

  /// Asks to take back some gear, or all that was lost on a booking.
  public init(tags: [String]? = nil, booking: Booking.ID? = nil, stock: [StockCount]? = nil) {
    self.tags = tags
    self.booking = booking
    self.stock = stock
  }

  /// Throws `invalid` for a bad tag or count, or if neither a tag nor a booking is given.
  public func validate() throws { try StockCount.check(stock, tags: tags, booking: booking) }
}

/// Takes back a unit's last step at the desk: prepped, out, in or shelved. History keeps both.
public struct UndoScan: InventoryRequest {
  /// The booking as it is afterwards.
  public typealias Reply = Booking
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.undoScan", access: .desk, effect: .write,
    summary: "Takes back a unit's last step at the desk.")
  /// A valid request, which `gear describe` shows.
  public static let example = UndoScan(tag: "CAM-001")

  /// The unit's tag. If it has no step that can be undone, the call is a `conflict`.
  public var tag: String

  /// Asks to undo one unit's last scan.
  public init(tag: String) {
    self.tag = tag
  }
}

/// Reverses a hand-over of which nothing has come back. Its record stays, marked as voided.
public struct VoidCheckOut: InventoryRequest {
  /// The booking as it is afterwards.
  public typealias Reply = Booking
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.voidCheckOut", access: .staff, effect: .write,
    summary: "Reverses a hand-over that was made by mistake.")
  /// A valid request, which `gear describe` shows.
  public static let example = VoidCheckOut(id: "bkg_1", reason: "Wrong booking")
  /// What `gear describe` says about the fields, by field name.
  public static let notes = ["handOver": "the latest if left out"]

  /// The booking on which the hand-over was made.
  public var id: Booking.ID
  /// The hand-over to reverse. Nil means the latest check-out that is not voided.
  public var handOver: HandOver.ID?
  /// Why it is reversed, which history records.
  public var reason: String

  /// Asks to reverse a check-out that was made by mistake.
  public init(id: Booking.ID, handOver: HandOver.ID? = nil, reason: String) {
    self.id = id
    self.handOver = handOver
    self.reason = reason
  }

  /// Throws `invalid` for a reason that is blank, too long or more than one line.
  public func validate() throws { try Check.reason(reason, field: "reason") }
}
