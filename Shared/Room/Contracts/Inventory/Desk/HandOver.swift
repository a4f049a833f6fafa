import GearbusInk
import GearbusMessaging

/// A signature as it was drawn. Somebody who cannot draw types their name, or agrees before the
/// worker, and the agreement says which.
public struct Signature: Codable, Hashable, Sendable {
  /// The most points in one signature, over all its strokes.
  public static let pointLimit = 20_000
  static let example = Signature(strokes: [
    [
      InkPoint(x: 10, y: 40, time: 0), InkPoint(x: 35, y: 8, time: 40),
      InkPoint(x: 70, y: 44, time: 90),
    ]
  ])

  /// The pen's raw points, with one stroke for each time that it touched down.
  public var strokes: [Stroke]
  /// The name that was typed in place of drawing.
  public var typedName: String?
  /// True if the borrower agreed before the worker, who vouches for it.
  public var witnessed: Bool?

  /// Wraps the strokes as they were captured, without smoothing, or else one of the other two.
  public init(strokes: [Stroke] = [], typedName: String? = nil, witnessed: Bool? = nil) {
    self.strokes = strokes
    self.typedName = typedName
    self.witnessed = witnessed
  }

  /// Reads a signature, whose `strokes` may be left out.
  public init(from decoder: any Decoder) throws {
    let fields = try decoder.container(keyedBy: CodingKeys.self)
    strokes = try fields.decodeIfPresent([Stroke].self, forKey: .strokes) ?? []
    typedName = try fields.decodeIfPresent(String.self, forKey: .typedName)
    witnessed = try fields.decodeIfPresent(Bool.self, forKey: .witnessed)
  }

  /// Whether nothing at all was drawn, typed or witnessed.
  public var isEmpty: Bool { !isDrawn && typedName == nil && witnessed != true }

  private var isDrawn: Bool { !strokes.allSatisfy(\.isEmpty) }

  static func check(_ signature: Signature?) throws {
    guard let signature else { return }
    try Check.name(signature.typedName, field: "signature.typedName")
    let ways = [signature.isDrawn, signature.typedName != nil, signature.witnessed == true]
    guard ways.count(where: { $0 }) <= 1 else {
      throw ServiceError.invalid(
        field: "signature", "must be drawn, typed or witnessed, and only one of them")
    }
    guard signature.isDrawn else { return }
    try Check.ink(signature.strokes, pointLimit: pointLimit, field: "signature.strokes")
  }
}

/// The record of what a borrower signed for. Later edits to the booking, the person or the room do
/// not change it.
public struct HandOver: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<HandOver>

  /// The direction in which the gear went.
  public struct Kind: OpenEnum {
    /// Gear went to the borrower.
    public static let out = Kind(name: "out")
    /// A return that was signed.
    public static let `in` = Kind(name: "in")
    /// The values that this release knows. A later release may send others.
    public static let known = [out, `in`]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) {
      self.name = name
    }
  }

  /// The permanent id by which requests refer to it.
  public var id: ID
  /// Whether gear went out or came back.
  public var kind: Kind
  /// Its place among the booking's hand-overs, starting at 1.
  public var sequence: Int
  /// When it happened at the desk, on the room's clock.
  public var at: Timestamp
  /// The username of whoever was at the desk.
  public var staff: String
  /// The room, with the terms that were signed.
  public var room: Room
  /// The borrower as they were then, without staff's notes or any block.
  public var person: Person
  /// The crew mate who signed in the borrower's place.
  public var collectedBy: Booking.Mate?
  /// The booking as this hand-over left it.
  public var booking: Booking
  /// The tags of the units that went out or came back in this hand-over.
  public var tags: [String]
  /// What was signed. Nil if none was taken, or unless the list asked for this hand-over by `id`.
  public var signature: Signature?
  /// When it was reversed, by `VoidCheckOut` or by undoing its scans. Nil if it stands.
  public var voidedAt: Timestamp?
  /// The total that the borrower was shown, if it differs from the booking's. Otherwise nil.
  public var shownTotal: Money?
  /// When it reached the service, if it was made offline and sent later. Otherwise nil.
  public var receivedAt: Timestamp?
  /// When staff entered it, if they gave it an earlier time. Otherwise nil.
  public var enteredAt: Timestamp?

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    id: ID, kind: Kind = .out, sequence: Int, at: Timestamp, staff: String, room: Room,
    person: Person, collectedBy: Booking.Mate? = nil, booking: Booking, tags: [String],
    signature: Signature? = nil,
    voidedAt: Timestamp? = nil, shownTotal: Money? = nil, receivedAt: Timestamp? = nil,
    enteredAt: Timestamp? = nil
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
    self.enteredAt = enteredAt
  }
}

/// Lists a booking's hand-overs, oldest first. A member sees only their own.
public struct ListHandOvers: InventoryRequest, ListRequest {
  /// What the list holds.
  public typealias Item = HandOver
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<HandOver>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listHandOvers", access: .member.or(.services("sharing")), effect: .read,
    summary: "Lists what was signed for on a booking.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListHandOvers(booking: "bkg_1")
  /// What `gear describe` says about the fields, by field name.
  public static let notes = ["id": "one hand-over, which then comes with its signature"]

  /// The booking whose hand-overs are wanted. Give this, `id` or both.
  public var booking: Booking.ID?
  /// Only this hand-over, which then comes with its signature.
  public var id: HandOver.ID?
  /// Only those in which gear went out, or only signed returns.
  public var kind: HandOver.Kind?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for a booking's hand-overs, or for one by its id.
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

  /// Throws `invalid` for an unknown kind, or if neither `booking` nor `id` is given.
  public func validate() throws {
    try Check.known(kind, field: "kind")
    guard booking != nil || id != nil else {
      throw ServiceError.invalid(field: "booking", "must be given, or else `id`")
    }
  }
}
