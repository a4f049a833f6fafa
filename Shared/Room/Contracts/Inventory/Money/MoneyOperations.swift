import GearbusMessaging

/// A movement of money on a booking. It is never changed: a mistake gets a reversing entry.
public struct LedgerEntry: Codable, Hashable, Sendable {
  public typealias ID = Identifier<LedgerEntry>

  public struct Kind: OpenEnum {
    public static let payment = Kind(name: "payment")
    public static let refund = Kind(name: "refund")
    public static let deposit = Kind(name: "deposit")
    public static let depositRefund = Kind(name: "deposit-refund")
    public static let lateFee = Kind(name: "late-fee")
    public static let replacement = Kind(name: "replacement")
    /// Any other, such as for damage.
    public static let charge = Kind(name: "charge")
    public static let known = [
      payment, refund, deposit, depositRefund, lateFee, replacement, charge,
    ]

    public let name: String

    public init(name: String) {
      self.name = name
    }
  }

  public var id: ID
  public var room: Room.ID
  public var booking: Booking.ID
  public var kind: Kind
  /// Below zero in a reversing entry.
  public var amount: Money
  public var currency: Currency
  /// Such as cash or card.
  public var method: String?
  public var note: String?
  public var at: Timestamp
  /// A username.
  public var by: String?
  /// The entry that this one reverses.
  public var reverses: ID?

  public init(
    id: ID, room: Room.ID, booking: Booking.ID, kind: Kind, amount: Money, currency: Currency,
    method: String? = nil, note: String? = nil, at: Timestamp, by: String? = nil,
    reverses: ID? = nil
  ) {
    self.id = id
    self.room = room
    self.booking = booking
    self.kind = kind
    self.amount = amount
    self.currency = currency
    self.method = method
    self.note = note
    self.at = at
    self.by = by
    self.reverses = reverses
  }
}

/// Records a payment, a refund, a deposit or a charge. No more can be refunded than is there.
public struct CreateEntry: InventoryRequest {
  public typealias Reply = LedgerEntry
  public static let route = Route(
    "inventory.createEntry", access: .desk, effect: .write,
    summary: "Records a payment, refund, deposit or charge on a booking.")
  public static let example = CreateEntry(
    booking: "bkg_1", kind: .payment, amount: 13_500, method: "card")

  public var booking: Booking.ID
  public var kind: LedgerEntry.Kind
  public var amount: Money
  public var method: String?
  public var note: String?

  public init(
    booking: Booking.ID, kind: LedgerEntry.Kind, amount: Money, method: String? = nil,
    note: String? = nil
  ) {
    self.booking = booking
    self.kind = kind
    self.amount = amount
    self.method = method
    self.note = note
  }

  public func validate() throws {
    try Check.known(kind, field: "kind")
    try Check.range(amount.minorUnits, 1...Money.limit.minorUnits, field: "amount")
    try Check.line(method, field: "method")
    try Check.note(note, field: "note")
  }
}

/// Voids an entry, or waives a fee, by adding one that reverses it. The reply is the new entry.
public struct VoidEntry: InventoryRequest {
  public typealias Reply = LedgerEntry
  public static let route = Route(
    "inventory.voidEntry", access: .staff, effect: .write,
    summary: "Voids a payment or waives a fee, by a reversing entry.")
  public static let example = VoidEntry(id: "ent_1", reason: "Typed twice")

  public var id: LedgerEntry.ID
  public var reason: String

  public init(id: LedgerEntry.ID, reason: String) {
    self.id = id
    self.reason = reason
  }

  public func validate() throws { try Check.reason(reason, field: "reason") }
}

/// Lists ledger entries in the order that they were made. A member sees only their own.
public struct ListEntries: InventoryRequest, ListRequest {
  public typealias Item = LedgerEntry
  public typealias Reply = Page<LedgerEntry>
  public static let route = Route(
    "inventory.listEntries", access: .member, effect: .read,
    summary: "Lists payments and charges; a member sees only their own.")
  public static let example = ListEntries(booking: "bkg_1")
  public static let notes: [String: String] = .listing(sort: "at")

  public var room: Room.ID?
  public var booking: Booking.ID?
  public var person: Person.ID?
  public var kind: LedgerEntry.Kind?
  public var from: RoomTime?
  public var to: RoomTime?
  public var sort: String?
  public var limit: Int?
  public var cursor: String?

  public init(
    room: Room.ID? = nil, booking: Booking.ID? = nil, person: Person.ID? = nil,
    kind: LedgerEntry.Kind? = nil, from: RoomTime? = nil, to: RoomTime? = nil, sort: String? = nil,
    limit: Int? = nil, cursor: String? = nil
  ) {
    self.room = room
    self.booking = booking
    self.person = person
    self.kind = kind
    self.from = from
    self.to = to
    self.sort = sort
    self.limit = limit
    self.cursor = cursor
  }

  public func validate() throws { try Check.known(kind, field: "kind") }
}

/// Overrides what a booking costs. Days that are waived or added stay so when the period changes.
/// A line's amount holds until its quantity changes or a member asks for more.
public struct PriceBooking: InventoryRequest {
  /// The price of one whole line. Without an amount, the line goes back to its rates.
  public struct Line: Codable, Hashable, Sendable {
    public var id: Int
    public var amount: Money?

    public init(id: Int, amount: Money? = nil) {
      self.id = id
      self.amount = amount
    }
  }

  public typealias Reply = Booking
  public static let route = Route(
    "inventory.priceBooking", access: .staff, effect: .write,
    summary: "Overrides a booking's charged days, line prices, discount, tax or deposit.")
  public static let example = PriceBooking(id: "bkg_1", chargedDays: 2, discountPercent: 10)
  public static let notes: [String: String] =
    .editing + ["discount": "an amount, taken off after `discountPercent`"]

  public var id: Booking.ID
  public var chargedDays: Int?
  public var lines: [Line]?
  public var discountPercent: Double?
  public var discount: Money?
  public var taxPercent: Double?
  public var deposit: Money?
  public var clear: [String]?
  public var version: Int?

  public init(
    id: Booking.ID, chargedDays: Int? = nil, lines: [Line]? = nil, discountPercent: Double? = nil,
    discount: Money? = nil, taxPercent: Double? = nil, deposit: Money? = nil,
    clear: [String]? = nil, version: Int? = nil
  ) {
    self.id = id
    self.chargedDays = chargedDays
    self.lines = lines
    self.discountPercent = discountPercent
    self.discount = discount
    self.taxPercent = taxPercent
    self.deposit = deposit
    self.clear = clear
    self.version = version
  }

  public func validate() throws {
    try Check.range(chargedDays, 0...100_000, field: "chargedDays")
    try Check.count(lines, 0...10_000, field: "lines")
    for (index, line) in (lines ?? []).enumerated() {
      try Check.amount(line.amount, field: "lines[\(index)].amount")
    }
    try Check.range(discountPercent, 0...100, field: "discountPercent")
    try Check.range(taxPercent, 0...100, field: "taxPercent")
    try Check.amount(discount, field: "discount")
    try Check.amount(deposit, field: "deposit")
  }
}
