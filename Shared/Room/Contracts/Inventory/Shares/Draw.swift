import GearbusMessaging

/// A lottery for some models in a scarce period. Until it is confirmed or cancelled, or the period
/// begins, they cannot be booked for that period without an override.
public struct Draw: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<Draw>

  /// How far a draw has got.
  public struct State: OpenEnum {
    /// It takes no wishes yet.
    public static let scheduled = State(name: "scheduled")
    /// It takes wishes.
    public static let open = State(name: "open")
    /// Staff can preview, adjust and confirm it.
    public static let closed = State(name: "closed")
    /// Its bookings are made.
    public static let confirmed = State(name: "confirmed")
    /// It was called off, and booked nothing.
    public static let cancelled = State(name: "cancelled")
    /// The values that this release knows. A later release may send others.
    public static let known = [scheduled, open, closed, confirmed, cancelled]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) { self.name = name }
  }

  /// The permanent id by which requests refer to it.
  public var id: ID
  /// The room that it belongs to.
  public var room: Room.ID
  /// What members see, such as `Finals week`.
  public var name: String
  /// The start of the period.
  public var from: Timestamp
  /// Its end.
  public var to: Timestamp
  /// The models that are drawn. Kits that hold one are drawn too.
  public var models: [GearModel.ID]
  /// From when wishes are taken.
  public var opensAt: Timestamp
  /// Until when.
  public var closesAt: Timestamp
  /// The most wishes for one person.
  public var mostWishes: Int
  /// How far it has got.
  public var status: State
  /// The SHA-256 of the seed in hexadecimal, which shows that the seed was fixed before any entry.
  public var seedDigest: String
  /// Nil until it closes. People take turns in the order of the SHA-256 of `SEED:PERSON`, where
  /// `PERSON` is their id.
  public var seed: String?
  /// How many people have entered.
  public var entrants: Int
  /// Goes up with each change.
  public var version: Int

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    id: ID, room: Room.ID, name: String, from: Timestamp, to: Timestamp, models: [GearModel.ID],
    opensAt: Timestamp, closesAt: Timestamp, mostWishes: Int, status: State, seedDigest: String,
    seed: String? = nil, entrants: Int = 0, version: Int
  ) {
    self.id = id
    self.room = room
    self.name = name
    self.from = from
    self.to = to
    self.models = models
    self.opensAt = opensAt
    self.closesAt = closesAt
    self.mostWishes = mostWishes
    self.status = status
    self.seedDigest = seedDigest
    self.seed = seed
    self.entrants = entrants
    self.version = version
  }
}

/// One way to meet a wish.
public struct DrawChoice: Codable, Hashable, Sendable {
  /// When the loan is to start. In a reply it is an exact moment.
  public var from: RoomTime
  /// When it is to end. The loan has to overlap the draw's period.
  public var to: RoomTime
  /// The gear, in 1 to 20 lines, of which at least one is drawn.
  public var lines: [WantedGear]

  /// Builds one from its fields, as the service or a test's stub does.
  public init(from: RoomTime, to: RoomTime, lines: [WantedGear]) {
    self.from = from
    self.to = to
    self.lines = lines
  }
}

/// Something that a person wants from a draw.
public struct DrawWish: Codable, Hashable, Sendable {
  /// What they want, followed by up to four alternatives. They get one at most.
  public var choices: [DrawChoice]

  /// Builds one from its fields, as the service or a test's stub does.
  public init(choices: [DrawChoice]) {
    self.choices = choices
  }
}

/// What staff have decided about one wish.
public struct DrawAdjustment: Codable, Hashable, Sendable {
  /// What staff can do with a wish.
  public struct Kind: OpenEnum {
    /// It is tried before anybody's turn.
    public static let first = Kind(name: "first")
    /// It is not granted, and does not join the waiting list.
    public static let refused = Kind(name: "refused")
    /// The values that this release knows. A later release may send others.
    public static let known = [first, refused]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) { self.name = name }
  }

  /// Which of the entry's wishes, from 0.
  public var wish: Int
  /// What becomes of it.
  public var kind: Kind
  /// Why. The borrower sees it once the draw is confirmed.
  public var reason: String

  /// Builds one from its fields, as the service or a test's stub does.
  public init(wish: Int, kind: Kind, reason: String) {
    self.wish = wish
    self.kind = kind
    self.reason = reason
  }
}

/// What became of one wish.
public struct DrawOutcome: Codable, Hashable, Sendable {
  /// Which of its choices was booked, from 0. Nil if none was.
  public var choice: Int?
  /// That booking. Nil in a preview.
  public var booking: Booking.ID?
  /// Whether its first choice joins the waiting list.
  public var waits: Bool
  /// Why it did not get its first choice, or what staff decided.
  public var reason: String?

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    choice: Int? = nil, booking: Booking.ID? = nil, waits: Bool = false, reason: String? = nil
  ) {
    self.choice = choice
    self.booking = booking
    self.waits = waits
    self.reason = reason
  }
}

/// One person's wishes in a draw.
public struct DrawEntry: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<DrawEntry>

  /// The permanent id by which requests refer to it.
  public var id: ID
  /// The room that it belongs to.
  public var room: Room.ID
  /// The draw.
  public var draw: Draw.ID
  /// Who wishes.
  public var person: Person.ID
  /// Their current name, to show without a second call.
  public var personName: String
  /// The most wanted first.
  public var wishes: [DrawWish]
  /// Their place in the draw's order, from 1. Nil until it closes.
  public var place: Int?
  /// What staff have decided. A member sees it once the draw is confirmed.
  public var adjustments: [DrawAdjustment]?
  /// One for each wish, in a preview or once the draw is confirmed.
  public var outcomes: [DrawOutcome]?
  /// Goes up with each change.
  public var version: Int

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    id: ID, room: Room.ID, draw: Draw.ID, person: Person.ID, personName: String, wishes: [DrawWish],
    place: Int? = nil, adjustments: [DrawAdjustment]? = nil, outcomes: [DrawOutcome]? = nil,
    version: Int
  ) {
    self.id = id
    self.room = room
    self.draw = draw
    self.person = person
    self.personName = personName
    self.wishes = wishes
    self.place = place
    self.adjustments = adjustments
    self.outcomes = outcomes
    self.version = version
  }
}

/// What a draw gives, or would give.
public struct DrawResult: Codable, Hashable, Sendable {
  /// The draw.
  public var draw: Draw
  /// Every entry with its outcomes, in the draw's order.
  public var entries: [DrawEntry]
  /// How many people get at least one wish.
  public var served: Int
  /// How many wishes are booked.
  public var granted: Int
  /// Differs whenever somebody would get something else. `ConfirmDraw` takes it.
  public var digest: String
  /// In a preview, what staff may want to see to first, such as a drawn unit that is in repair.
  public var warnings: [String]?

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    draw: Draw, entries: [DrawEntry], served: Int, granted: Int, digest: String,
    warnings: [String]? = nil
  ) {
    self.draw = draw
    self.entries = entries
    self.served = served
    self.granted = granted
    self.digest = digest
    self.warnings = warnings
  }
}
