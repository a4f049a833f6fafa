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

  /// Whether nothing at all was drawn.
  public var isEmpty: Bool { strokes.allSatisfy(\.isEmpty) }

  static func check(_ signature: Signature?) throws {
    guard let signature, !signature.isEmpty else { return }
    try Check.ink(signature.strokes, pointLimit: pointLimit, field: "signature.strokes")
  }
}

/// What a borrower signed for, frozen at that moment.
public struct HandOver: Codable, Hashable, Sendable {
  public typealias ID = Identifier<HandOver>

  public struct Kind: OpenEnum {
    public static let out = Kind(name: "out")
    /// A return that was signed.
    public static let `in` = Kind(name: "in")
    public static let known = [out, `in`]

    public let name: String

    public init(name: String) {
      self.name = name
    }
  }

  public var id: ID
  public var kind: Kind
  /// 1 for a booking's first hand-over.
  public var sequence: Int
  public var at: Timestamp
  /// The username of whoever was at the desk.
  public var staff: String
  /// The room, with the terms that were signed.
  public var room: Room
  public var person: Person
  /// The crew mate who signed in the borrower's place.
  public var collectedBy: Booking.Mate?
  /// The booking as this hand-over left it.
  public var booking: Booking
  /// The tags that crossed the desk in this hand-over.
  public var tags: [String]
  /// Nil in a list that did not ask for one hand-over, and where none was taken.
  public var signature: Signature?
  /// Set once staff have voided it.
  public var voidedAt: Timestamp?
  /// The total that the borrower was shown, where the booking had another by the time this arrived.
  public var shownTotal: Money?
  /// When it arrived, if it had waited in a queue.
  public var receivedAt: Timestamp?

  public init(
    id: ID, kind: Kind = .out, sequence: Int, at: Timestamp, staff: String, room: Room,
    person: Person, collectedBy: Booking.Mate? = nil, booking: Booking, tags: [String],
    signature: Signature? = nil,
    voidedAt: Timestamp? = nil, shownTotal: Money? = nil, receivedAt: Timestamp? = nil
  ) {
    self.id = id
    self.kind = kind
    self.sequence = sequence
    self.at = at
    self.staff = staff
    self.room = room
    self.person = person
    self.collectedBy = collectedBy
    self.booking = booking
    self.tags = tags
    self.signature = signature
    self.voidedAt = voidedAt
    self.shownTotal = shownTotal
    self.receivedAt = receivedAt
  }
}

/// Lists a booking's hand-overs, oldest first. A member sees only their own.
public struct ListHandOvers: InventoryRequest, ListRequest {
  public typealias Item = HandOver
  public typealias Reply = Page<HandOver>
  public static let route = Route(
    "inventory.listHandOvers", access: .member.or(.services("sharing")), effect: .read,
    summary: "Lists what was signed for on a booking.")
  public static let example = ListHandOvers(booking: "bkg_1")
  public static let notes = ["id": "one hand-over, which then comes with its signature"]

  public var booking: Booking.ID?
  public var id: HandOver.ID?
  public var kind: HandOver.Kind?
  public var limit: Int?
  public var cursor: String?

  public init(
    booking: Booking.ID? = nil, id: HandOver.ID? = nil, kind: HandOver.Kind? = nil,
    limit: Int? = nil,
    cursor: String? = nil
  ) {
    self.booking = booking
    self.id = id
    self.kind = kind
    self.limit = limit
    self.cursor = cursor
  }

  public func validate() throws {
    try Check.known(kind, field: "kind")
    guard booking != nil || id != nil else {
      throw ServiceError.invalid(field: "booking", "must be given, or else `id`")
    }
  }
}
