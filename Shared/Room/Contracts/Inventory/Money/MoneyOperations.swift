import GearbusMessaging

/// A movement of money on a booking. It is never changed: a mistake gets a reversing entry.
public struct LedgerEntry: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<LedgerEntry>

  /// What the money is for, which decides which of the booking's sums it changes.
  public struct Kind: OpenEnum {
    /// Money that the borrower paid. It adds to the booking's `paid`.
    public static let payment = Kind(name: "payment")
    /// A payment that was given back. It is taken off `paid`.
    public static let refund = Kind(name: "refund")
    /// Money left as security. It adds to `depositHeld`, and does not change the balance.
    public static let deposit = Kind(name: "deposit")
    /// A deposit that was given back. It is taken off `depositHeld`.
    public static let depositRefund = Kind(name: "deposit-refund")
    /// A charge for gear that was late. It adds to `fees`.
    public static let lateFee = Kind(name: "late-fee")
    /// A charge for gear that was lost. It adds to `fees`.
    public static let replacement = Kind(name: "replacement")
    /// Any other charge, such as for damage. It adds to `fees`.
    public static let charge = Kind(name: "charge")
    /// The values that this release knows. A later release may send others.
    public static let known = [
      payment, refund, deposit, depositRefund, lateFee, replacement, charge,
    ]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) {
      self.name = name
    }
  }

  /// The permanent id by which requests refer to it.
  public var id: ID
  /// The room that the booking belongs to.
  public var room: Room.ID
  /// The booking that the money is for.
  public var booking: Booking.ID
  /// What the money is for.
  public var kind: Kind
  /// How much it is. It is below zero only in a reversing entry, and not in a refund.
  public var amount: Money
  /// The booking's currency.
  public var currency: Currency
  /// How it was paid, such as cash or card.
  public var method: String?
  /// What it is about, or in a reversing entry the reason.
  public var note: String?
  /// When it was recorded.
  public var at: Timestamp
  /// The username of whoever recorded it.
  public var by: String?
  /// The entry that this one reverses.
  public var reverses: ID?
  /// For a credit on one booking that pays for another, the other half: a refund and a payment, of
  /// money that never changed hands. They are voided together.
  public var setAgainst: ID?

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    id: ID, room: Room.ID, booking: Booking.ID, kind: Kind, amount: Money, currency: Currency,
    method: String? = nil, note: String? = nil, at: Timestamp, by: String? = nil,
    reverses: ID? = nil, setAgainst: ID? = nil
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
    self.setAgainst = setAgainst
  }
}

/// Records a payment, a refund, a deposit or a charge. Refunding more than was paid or deposited is
/// a `conflict`.
public struct CreateEntry: InventoryRequest {
  /// The new entry, with its id.
  public typealias Reply = LedgerEntry
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.createEntry", access: .desk, effect: .write,
    summary: "Records a payment, refund, deposit or charge on a booking.")
  /// A valid request, which `gear describe` shows.
  public static let example = CreateEntry(
    booking: "bkg_1", kind: .payment, amount: 13_500, method: "card")

  /// The booking that the money is for.
  public var booking: Booking.ID
  /// What it is for. A desk worker may record a payment or a deposit; the rest need staff.
  public var kind: LedgerEntry.Kind
  /// How much, in the booking's currency. It is above zero, also for a refund.
  public var amount: Money
  /// How it was paid, such as cash or card.
  public var method: String?
  /// What it is about, in free text.
  public var note: String?

  /// Asks to add one entry to a booking's ledger.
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

  /// Throws `invalid`, naming the field, for an unknown kind, or a value outside its limits.
  public func validate() throws {
    try Check.known(kind, field: "kind")
    try Check.range(amount.minorUnits, 1...Money.limit.minorUnits, field: "amount")
    try Check.line(method, field: "method")
    try Check.note(note, field: "note")
  }
}

/// Voids an entry, or waives a fee, by adding one that reverses it. The reply is the new entry.
public struct VoidEntry: InventoryRequest {
  /// The new entry, which reverses the old one.
  public typealias Reply = LedgerEntry
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.voidEntry", access: .staff, effect: .write,
    summary: "Voids a payment or waives a fee, by a reversing entry.")
  /// A valid request, which `gear describe` shows.
  public static let example = VoidEntry(id: "ent_1", reason: "Typed twice")

  /// The entry to reverse. One that is reversed already, or is a reversal, is a `conflict`.
  public var id: LedgerEntry.ID
  /// Why it is reversed, which becomes the new entry's note.
  public var reason: String

  /// Asks to reverse one entry.
  public init(id: LedgerEntry.ID, reason: String) {
    self.id = id
    self.reason = reason
  }

  /// Throws `invalid` for a reason that is blank, too long or more than one line.
  public func validate() throws { try Check.reason(reason, field: "reason") }
}

/// Lists ledger entries in the order that they were made. A member sees only their own.
public struct ListEntries: InventoryRequest, ListRequest {
  /// What the list holds.
  public typealias Item = LedgerEntry
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<LedgerEntry>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listEntries", access: .member, effect: .read,
    summary: "Lists payments and charges; a member sees only their own.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListEntries(booking: "bkg_1")
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = .listing(sort: "at")

  /// The room to look in. Nil means the room of `booking` or `person`, or else the oldest.
  public var room: Room.ID?
  /// Only the entries of this booking.
  public var booking: Booking.ID?
  /// Only the entries of this person's bookings.
  public var person: Person.ID?
  /// Only entries of this kind.
  public var kind: LedgerEntry.Kind?
  /// Only entries made at or after this time.
  public var from: RoomTime?
  /// Only entries made before this time.
  public var to: RoomTime?
  /// The order: `at` (the default) for oldest first, or `-at` for newest first.
  public var sort: String?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for the entries that match every filter given.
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

  /// Throws `invalid` for a `kind` that this release does not know.
  public func validate() throws { try Check.known(kind, field: "kind") }
}

/// Overrides what a booking costs. Days that are waived or added stay so when the period changes.
/// A line's amount holds until its quantity changes or a member asks for more.
public struct PriceBooking: InventoryRequest {
  /// The price of one whole line. Without an amount, the line goes back to its rates.
  public struct Line: Codable, Hashable, Sendable {
    /// The `id` of one of the booking's lines.
    public var id: Int
    /// The price for the line's whole quantity and period. Nil goes back to its rates.
    public var amount: Money?

    /// Sets one line's price, or without an amount resets it.
    public init(id: Int, amount: Money? = nil) {
      self.id = id
      self.amount = amount
    }
  }

  /// The booking with its new totals.
  public typealias Reply = Booking
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.priceBooking", access: .staff, effect: .write,
    summary: "Overrides a booking's charged days, line prices, discount, tax or deposit.")
  /// A valid request, which `gear describe` shows.
  public static let example = PriceBooking(id: "bkg_1", chargedDays: 2, discountPercent: 10)
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] =
    .editing + ["discount": "an amount, taken off after `discountPercent`"]

  /// The booking to price.
  public var id: Booking.ID
  /// How many days to charge, in place of those of its period.
  public var chargedDays: Int?
  /// The lines whose prices to set or reset. The others stay as they are.
  public var lines: [Line]?
  /// A percentage of the subtotal to take off, from 0 to 100.
  public var discountPercent: Double?
  /// A fixed amount to take off, on top of `discountPercent`.
  public var discount: Money?
  /// The tax rate for this booking, from 0 to 100.
  public var taxPercent: Double?
  /// The deposit to ask for, in place of the sum of the pieces' deposits.
  public var deposit: Money?
  /// The names of optional numbers and dates to remove. A field cannot be both set and cleared.
  public var clear: [String]?
  /// The version last read, to get `conflict` if it has changed since. Nil skips the check.
  public var version: Int?

  /// Asks to override only the figures that are given.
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

  /// Throws `invalid`, naming the field, for a number or a list outside its limits.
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
