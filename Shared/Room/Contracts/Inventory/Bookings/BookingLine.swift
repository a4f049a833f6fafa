import GearbusMessaging

/// When something was done, and by whom.
public struct Stamp: Codable, Hashable, Sendable {
  /// When it was done, on the room's clock.
  public var at: Timestamp
  /// The username of whoever did it. Nil if no user did.
  public var by: String?

  /// Builds one from its fields, as the service or a test's stub does.
  public init(at: Timestamp, by: String? = nil) {
    self.at = at
    self.by = by
  }
}

extension Booking {
  /// One line of a booking: a quantity of one model, or of something described in free text.
  public struct Line: Codable, Hashable, Sendable {
    /// A number that is unique in the booking, and stays the same when the booking changes.
    public var id: Int
    /// The model that is booked. Nil on a free-text line.
    public var model: GearModel.ID?
    /// That model's kind when it was booked. Nil on a free-text line.
    public var kind: GearModel.Kind?
    /// The model's name, or the text.
    public var name: String
    /// The `id` of the kit's line, if this line is one of a kit's parts.
    public var partOf: Int?
    /// How many are on the line, at whatever stage. Those swapped out or unused do not count.
    public var quantity: Int
    /// The quantity split up by unit and by stage.
    public var pieces: [Piece]
    /// The price of the whole line.
    public var amount: Money
    /// What its amount is worked out from. Nil in a booking that release 1.0.0 wrote down.
    public var terms: Terms?

    /// Builds one from its fields, as the service or a test's stub does.
    public init(
      id: Int, model: GearModel.ID? = nil, kind: GearModel.Kind? = nil, name: String,
      partOf: Int? = nil, quantity: Int, pieces: [Piece] = [], amount: Money, terms: Terms? = nil
    ) {
      self.id = id
      self.model = model
      self.kind = kind
      self.name = name
      self.partOf = partOf
      self.quantity = quantity
      self.pieces = pieces
      self.amount = amount
      self.terms = terms
    }

    /// The tags of the units that are reserved, out or back, without those swapped or released.
    public var tags: [String] {
      pieces.filter { $0.stage != .swapped && $0.stage != .released }.compactMap(\.tag)
    }

    /// How many pieces are at any of these stages.
    public func quantity(at stages: Stage...) -> Int {
      pieces.reduce(0) { $0 + (stages.contains($1.stage) ? $1.quantity : 0) }
    }
  }

  /// Where a piece has got to.
  public struct Stage: OpenEnum {
    /// Reserved, and not yet picked or collected.
    public static let held = Stage(name: "held")
    /// Picked, and waiting at the desk.
    public static let prepped = Stage(name: "prepped")
    /// With the borrower.
    public static let out = Stage(name: "out")
    /// Back at the desk.
    public static let `in` = Stage(name: "in")
    /// Back in its place, and free to lend without waiting for the room's `bufferMinutes`.
    public static let shelved = Stage(name: "shelved")
    /// A consumable that was handed over.
    public static let used = Stage(name: "used")
    /// A consumable that came back unused. It no longer counts towards the line's quantity.
    public static let unused = Stage(name: "unused")
    /// Went out, and was declared lost.
    public static let lost = Stage(name: "lost")
    /// Was exchanged for another unit. It no longer counts towards the line's quantity.
    public static let swapped = Stage(name: "swapped")
    /// Never collected, and no longer held.
    public static let released = Stage(name: "released")
    /// The values that this release knows. A later release may send others.
    public static let known = [
      held, prepped, out, `in`, shelved, used, lost, swapped, released, unused,
    ]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) {
      self.name = name
    }

    package var isWaiting: Bool { self == .held || self == .prepped }
  }

  /// What a count at the desk has to say about counted gear.
  public struct Tally: OpenEnum {
    /// It was not there when the rest was counted, so it does not move along with a unit.
    public static let short = Tally(name: "short")
    /// It was taken as back along with the booking's last unit, and a count can still correct that.
    public static let assumed = Tally(name: "assumed")
    /// It was counted, and stays where it is if the scan of a unit is undone.
    public static let counted = Tally(name: "counted")
    /// The values that this release knows. A later release may send others.
    public static let known = [short, assumed, counted]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) {
      self.name = name
    }
  }

  /// A part of a line that moves as one: a known unit, or else a quantity.
  public struct Piece: Codable, Hashable, Sendable {
    /// The unit, once one is chosen. Nil until then, and for gear without tags.
    public var unit: GearUnit.ID?
    /// That unit's tag. A booking that has ended keeps the tag that the unit had then.
    public var tag: String?
    /// How many move together, which for a unit is 1.
    public var quantity: Int
    /// How far it has got.
    public var stage: Stage
    /// Whether the booking asked for this very unit.
    public var pinned: Bool
    /// When it was picked, and by whom. Nil if it was not prepared in advance.
    public var prepped: Stamp?
    /// When it was handed over, and by whom. Nil until then.
    public var out: Stamp?
    /// When it came back, and who took it. Nil until then.
    public var returned: Stamp?
    /// When it was put back in its place, and by whom. Nil until then.
    public var shelved: Stamp?
    /// When it was declared lost, and by whom. This stays if it is found again.
    public var lost: Stamp?
    /// The hand-over that it went out in.
    public var handOver: HandOver.ID?
    /// The ledger entry that charged for its being late, if any.
    public var lateFee: LedgerEntry.ID?
    /// The ledger entry that charged for its loss, if any.
    public var replacement: LedgerEntry.ID?
    /// For counted gear, how it stands to the counts at the desk. Nil until it comes back or is missed.
    public var tally: Tally?
    /// The days that it is charged for, if it was back before the booking's end was changed. Nil
    /// means the booking's days.
    public var chargedDays: Int?

    /// Builds one from its fields, as the service or a test's stub does.
    public init(
      unit: GearUnit.ID? = nil, tag: String? = nil, quantity: Int = 1, stage: Stage = .held,
      pinned: Bool = false, prepped: Stamp? = nil, out: Stamp? = nil, returned: Stamp? = nil,
      shelved: Stamp? = nil, lost: Stamp? = nil, handOver: HandOver.ID? = nil,
      lateFee: LedgerEntry.ID? = nil, replacement: LedgerEntry.ID? = nil, tally: Tally? = nil,
      chargedDays: Int? = nil
    ) {
      self.unit = unit
      self.tag = tag
      self.quantity = quantity
      self.stage = stage
      self.pinned = pinned
      self.prepped = prepped
      self.out = out
      self.returned = returned
      self.shelved = shelved
      self.lost = lost
      self.handOver = handOver
      self.lateFee = lateFee
      self.replacement = replacement
      self.tally = tally
      self.chargedDays = chargedDays
    }
  }
}

/// A line that is asked for: a quantity of a model, or a free text.
public struct LineRequest: Codable, Hashable, Sendable {
  /// The model to book. Give either this or `text`.
  public var model: GearModel.ID?
  /// Describes something that is not in the catalogue. Give either this or `model`.
  public var text: String?
  /// How many, from 1 to `GearModel.quantityLimit`.
  public var quantity: Int
  /// The tags of particular units to reserve. The rest are chosen when they are scanned.
  public var tags: [String]?
  /// For staff: the price of the whole line, in place of its rates.
  public var amount: Money?

  /// Asks for a quantity of a model, or with `text` of something else.
  public init(
    model: GearModel.ID? = nil, text: String? = nil, quantity: Int, tags: [String]? = nil,
    amount: Money? = nil
  ) {
    self.model = model
    self.text = text
    self.quantity = quantity
    self.tags = tags
    self.amount = amount
  }

  static func check(_ lines: [LineRequest]?) throws {
    try Check.count(lines, 1...1000, field: "lines")
    for (index, line) in (lines ?? []).enumerated() {
      let field = "lines[\(index)]"
      guard (line.model == nil) != (line.text == nil) else {
        throw ServiceError.invalid(
          field: "\(field).model",
          line.model == nil
            ? "is missing; a free-text line has `text` in its place" : "cannot go with `text`")
      }
      try Check.name(line.text, field: "\(field).text")
      try Check.range(line.quantity, 1...GearModel.quantityLimit, field: "\(field).quantity")
      try Check.tags(line.tags, field: "\(field).tags")
      try Check.amount(line.amount, field: "\(field).amount")
      guard line.tags?.count ?? 0 <= (line.model == nil ? 0 : line.quantity) else {
        throw ServiceError.invalid(
          field: "\(field).tags",
          line.model == nil ? "need a `model`" : "has more tags than `quantity`")
      }
    }
  }
}
