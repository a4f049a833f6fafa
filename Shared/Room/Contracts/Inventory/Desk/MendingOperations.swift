import GearbusMessaging

/// Closes gear that is out and will not come back: its late fee stops, its replacement value is
/// charged, and it leaves the pool.
public struct DeclareLost: InventoryRequest {
  public typealias Reply = DeskResult
  public static let route = Route(
    "inventory.declareLost", access: .staff, effect: .write,
    summary: "Closes gear that will not come back, and charges for it.")
  public static let example = DeclareLost(tags: ["CAM-001"])
  public static let notes = ["booking": "alone, everything that is out on it"]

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

/// Takes lost gear back: its replacement charge is reversed, and it is in the pool again.
public struct DeclareFound: InventoryRequest {
  public typealias Reply = DeskResult
  public static let route = Route(
    "inventory.declareFound", access: .staff, effect: .write,
    summary: "Takes lost gear back, and reverses its charge.")
  public static let example = DeclareFound(tags: ["CAM-001"])
  public static let notes = ["booking": "alone, everything that was lost on it"]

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

/// Takes back a unit's last step at the desk: prepped, out, in or shelved. History keeps both.
public struct UndoScan: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.undoScan", access: .desk, effect: .write,
    summary: "Takes back a unit's last step at the desk.")
  public static let example = UndoScan(tag: "CAM-001")

  public var tag: String

  public init(tag: String) {
    self.tag = tag
  }
}

/// Reverses a hand-over of which nothing has come back. Its record stays, marked as voided.
public struct VoidCheckOut: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.voidCheckOut", access: .staff, effect: .write,
    summary: "Reverses a hand-over that was made by mistake.")
  public static let example = VoidCheckOut(id: "bkg_1", reason: "Wrong booking")
  public static let notes = ["handOver": "the latest if left out"]

  public var id: Booking.ID
  public var handOver: HandOver.ID?
  public var reason: String

  public init(id: Booking.ID, handOver: HandOver.ID? = nil, reason: String) {
    self.id = id
    self.handOver = handOver
    self.reason = reason
  }

  public func validate() throws { try Check.reason(reason, field: "reason") }
}
