import GearbusMessaging

/// When something was done, and by whom.
public struct Stamp: Codable, Hashable, Sendable {
  public var at: Timestamp
  /// A username.
  public var by: String?

  public init(at: Timestamp, by: String? = nil) {
    self.at = at
    self.by = by
  }
}

extension Booking {
  /// A quantity of one model, or a free text.
  public struct Line: Codable, Hashable, Sendable {
    /// Unique in the booking, and kept through changes.
    public var id: Int
    /// Nil on a free-text line.
    public var model: GearModel.ID?
    public var kind: GearModel.Kind?
    /// The model's name, or the text.
    public var name: String
    /// The line of the kit that this is a part of.
    public var partOf: Int?
    public var quantity: Int
    public var pieces: [Piece]
    /// The price of the whole line.
    public var amount: Money
    /// What its amount is worked out from. Nil in a booking that release 1.0.0 wrote down.
    public var terms: Terms?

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

    /// The units that are pinned, out or back.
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
    public static let held = Stage(name: "held")
    /// Picked, and waiting at the desk.
    public static let prepped = Stage(name: "prepped")
    public static let out = Stage(name: "out")
    /// Back at the desk.
    public static let `in` = Stage(name: "in")
    /// Back in its place, which ends its turnaround.
    public static let shelved = Stage(name: "shelved")
    /// A consumable that was handed over.
    public static let used = Stage(name: "used")
    public static let lost = Stage(name: "lost")
    /// Came back for another unit. It no longer counts towards the line's quantity.
    public static let swapped = Stage(name: "swapped")
    /// Never collected, and no longer held.
    public static let released = Stage(name: "released")
    public static let known = [held, prepped, out, `in`, shelved, used, lost, swapped, released]

    public let name: String

    public init(name: String) {
      self.name = name
    }

    package var isWaiting: Bool { self == .held || self == .prepped }
  }

  /// A part of a line that moves as one: a known unit, or else a quantity.
  public struct Piece: Codable, Hashable, Sendable {
    public var unit: GearUnit.ID?
    public var tag: String?
    public var quantity: Int
    public var stage: Stage
    /// Whether the booking asked for this very unit.
    public var pinned: Bool
    public var prepped: Stamp?
    public var out: Stamp?
    public var returned: Stamp?
    public var shelved: Stamp?
    public var lost: Stamp?
    /// The hand-over that it went out in.
    public var handOver: HandOver.ID?
    /// The ledger entries that its lateness and its loss caused.
    public var lateFee: LedgerEntry.ID?
    public var replacement: LedgerEntry.ID?

    public init(
      unit: GearUnit.ID? = nil, tag: String? = nil, quantity: Int = 1, stage: Stage = .held,
      pinned: Bool = false, prepped: Stamp? = nil, out: Stamp? = nil, returned: Stamp? = nil,
      shelved: Stamp? = nil, lost: Stamp? = nil, handOver: HandOver.ID? = nil,
      lateFee: LedgerEntry.ID? = nil, replacement: LedgerEntry.ID? = nil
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
    }
  }
}

/// A line that is asked for: a quantity of a model, or a free text.
public struct LineRequest: Codable, Hashable, Sendable {
  public var model: GearModel.ID?
  public var text: String?
  public var quantity: Int
  /// Units to pin. The rest of the quantity is chosen at the scan.
  public var tags: [String]?
  /// For staff: the price of the whole line, in place of its rates.
  public var amount: Money?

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
