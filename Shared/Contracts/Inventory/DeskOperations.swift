import GearbusInk
import GearbusMessaging

/// A signature as it was drawn.
public struct Signature: Codable, Hashable, Sendable {
  public static let pointLimit = 20_000
  static let example = Signature(strokes: [
    [
      InkPoint(x: 10, y: 40, time: 0), InkPoint(x: 35, y: 8, time: 40),
      InkPoint(x: 70, y: 44, time: 90),
    ]
  ])

  public var strokes: [Stroke]

  public init(strokes: [Stroke]) {
    self.strokes = strokes
  }
}

/// A quantity of a counted model that crosses the desk.
public struct StockCount: Codable, Hashable, Sendable {
  public var model: GearModel.ID
  public var quantity: Int

  public init(model: GearModel.ID, quantity: Int) {
    self.model = model
    self.quantity = quantity
  }

  static func check(_ stock: [StockCount]?) throws {
    try Check.count(stock, 0...1000, field: "stock")
    for (index, count) in (stock ?? []).enumerated() {
      try Check.range(
        count.quantity, 0...GearModel.quantityLimit, field: "stock[\(index)].quantity")
    }
  }
}

/// Hands gear over against a signature. A scanned unit takes the place of any other of its model
/// on the booking, and what is not collected stays held.
public struct CheckOut: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.checkOut", access: .staff, effect: .write,
    summary: "Hands a booking's gear over against a signature.")
  public static let example = CheckOut(id: "bkg_1", tags: ["CAM-001"], signature: .example)
  public static let notes = ["stock": "counted gear to hand over; all that is booked if left out"]

  public var id: Booking.ID
  public var tags: [String]
  public var stock: [StockCount]?
  public var signature: Signature

  public init(id: Booking.ID, tags: [String], stock: [StockCount]? = nil, signature: Signature) {
    self.id = id
    self.tags = tags
    self.stock = stock
    self.signature = signature
  }

  public func validate() throws {
    try Check.tags(tags, field: "tags")
    try StockCount.check(stock)
    guard !signature.strokes.isEmpty else {
      throw ServiceError.invalid(field: "signature.strokes", "is empty: the borrower has to sign")
    }
    try Check.ink(signature.strokes, pointLimit: Signature.pointLimit, field: "signature.strokes")
  }
}

/// Takes gear back. Counted gear comes back with a booking's last tagged unit, unless `stock`
/// counts it. With `booking` alone, everything that is out on it comes back.
public struct CheckIn: InventoryRequest {
  public struct Reply: Codable, Sendable {
    /// The bookings that gear came back on, as they are now.
    public var bookings: [Booking]

    public init(bookings: [Booking]) {
      self.bookings = bookings
    }
  }

  public static let route = Route(
    "inventory.checkIn", access: .staff, effect: .write, summary: "Takes gear back.")
  public static let example = CheckIn(tags: ["CAM-001"])
  public static let notes = [
    "booking": "alone, takes back everything that is out on it",
    "stock": "counted gear that is back; if left out, it returns with the last tagged unit",
  ]

  public var tags: [String]?
  public var booking: Booking.ID?
  public var stock: [StockCount]?

  public init(tags: [String]? = nil, booking: Booking.ID? = nil, stock: [StockCount]? = nil) {
    self.tags = tags
    self.booking = booking
    self.stock = stock
  }

  public func validate() throws {
    try Check.tags(tags, field: "tags")
    try StockCount.check(stock)
    guard booking != nil || tags?.isEmpty == false else {
      throw ServiceError.invalid(field: "tags", "must name a unit, unless `booking` is given")
    }
  }
}

/// What a borrower signed for, frozen at that moment.
public struct HandOver: Codable, Hashable, Sendable {
  public typealias ID = Identifier<HandOver>

  public var id: ID
  /// 1 for a booking's first hand-over.
  public var sequence: Int
  public var at: Timestamp
  /// The username of whoever handed the gear over.
  public var staff: String
  /// The room, with the terms that were signed.
  public var room: Room
  public var person: Person
  /// The booking as this hand-over left it.
  public var booking: Booking
  /// The tags that crossed the desk in this hand-over.
  public var tags: [String]
  /// Nil in a list that did not ask for signatures.
  public var signature: Signature?

  public init(
    id: ID, sequence: Int, at: Timestamp, staff: String, room: Room, person: Person,
    booking: Booking, tags: [String], signature: Signature? = nil
  ) {
    self.id = id
    self.sequence = sequence
    self.at = at
    self.staff = staff
    self.room = room
    self.person = person
    self.booking = booking
    self.tags = tags
    self.signature = signature
  }
}

/// Lists a booking's hand-overs, oldest first. A member sees only their own.
public struct ListHandOvers: InventoryRequest, ListRequest {
  public typealias Item = HandOver
  public typealias Reply = Page<HandOver>
  public static let route = Route(
    "inventory.listHandOvers", access: .member, effect: .read,
    summary: "Lists what was signed for on a booking.")
  public static let example = ListHandOvers(booking: "bkg_1")
  public static let notes = ["id": "one hand-over, which then comes with its signature"]

  public var booking: Booking.ID
  public var id: HandOver.ID?
  public var limit: Int?
  public var cursor: String?

  public init(booking: Booking.ID, id: HandOver.ID? = nil, limit: Int? = nil, cursor: String? = nil)
  {
    self.booking = booking
    self.id = id
    self.limit = limit
    self.cursor = cursor
  }
}
