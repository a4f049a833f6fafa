import GearbusMessaging

/// Gear promised to one person for a period. The period is half-open: a booking that ends at
/// 12:00 and one that starts at 12:00 do not clash.
public struct Booking: Codable, Hashable, Sendable {
  public typealias ID = Identifier<Booking>

  public struct State: OpenEnum {
    /// A member asked for it. The gear is held until staff decide or the request expires.
    public static let requested = State(name: "requested")
    public static let confirmed = State(name: "confirmed")
    public static let declined = State(name: "declined")
    /// Some of it has been handed over and is not back.
    public static let out = State(name: "out")
    public static let returned = State(name: "returned")
    public static let cancelled = State(name: "cancelled")
    public static let known = [requested, confirmed, declined, out, returned, cancelled]

    public let name: String

    public init(name: String) {
      self.name = name
    }

    /// Whether it still holds gear.
    public var isOpen: Bool { self == .requested || self == .confirmed || self == .out }
  }

  /// What a list adds when `include` asks for it.
  public struct Included: Codable, Hashable, Sendable {
    public var person: Person?
    public var entries: [LedgerEntry]?

    public init(person: Person? = nil, entries: [LedgerEntry]? = nil) {
      self.person = person
      self.entries = entries
    }
  }

  public var id: ID
  public var room: Room.ID
  /// A short running number within the room.
  public var number: Int
  public var person: Person.ID
  public var personName: String
  public var renterType: String?
  public var status: State
  /// Why it was declined or cancelled: `expired`, `no-show`, or the words of whoever did it.
  public var statusReason: String?
  public var from: Timestamp
  /// Nil when it is open-ended.
  public var to: Timestamp?
  /// Whether gear is still out after the end.
  public var overdue: Bool
  /// Whether gear that it still waits for may not be there: broken, lost, late or in repair.
  public var atRisk: Bool
  /// When what is not collected stops being held, if it does by itself.
  public var expiresAt: Timestamp?
  /// The first booking of the weekly repeats that it is one of.
  public var series: ID?
  public var notes: String?
  /// The borrower's crew mates who may see or collect it.
  public var crew: [Mate]?
  /// Set while its last change was an import, about which no mail is sent.
  public var importedAt: Timestamp?
  public var lines: [Line]
  public var chargedDays: Int
  public var currency: Currency
  /// The sum of the lines' amounts.
  public var subtotal: Money
  public var discount: Money
  public var taxPercent: Double
  public var tax: Money
  /// The subtotal, less the discount, plus tax. Fees come on top.
  public var total: Money
  /// The deposit to ask for, and how much of one the room has now.
  public var deposit: Money
  public var depositHeld: Money
  /// Late fees, replacements and other charges in the ledger.
  public var fees: Money
  /// The late fee that gear which is out would cost if it came back now.
  public var accruingFee: Money
  /// Payments less refunds.
  public var paid: Money
  /// What the borrower owes; below zero, what they are owed.
  public var balance: Money
  /// What the amounts are worked out from. Nil in a booking that release 1.0.0 wrote down.
  public var terms: Terms?
  public var version: Int
  public var included: Included?

  public init(
    id: ID, room: Room.ID, number: Int, person: Person.ID, personName: String,
    renterType: String? = nil, status: State, statusReason: String? = nil, from: Timestamp,
    to: Timestamp? = nil, overdue: Bool = false, atRisk: Bool = false, expiresAt: Timestamp? = nil,
    series: ID? = nil, notes: String? = nil, crew: [Mate]? = nil, importedAt: Timestamp? = nil,
    lines: [Line], chargedDays: Int, currency: Currency,
    subtotal: Money = 0, discount: Money = 0, taxPercent: Double = 0, tax: Money = 0, total: Money,
    deposit: Money = 0, depositHeld: Money = 0, fees: Money = 0, accruingFee: Money = 0,
    paid: Money = 0, balance: Money = 0, terms: Terms? = nil, version: Int,
    included: Included? = nil
  ) {
    self.id = id
    self.room = room
    self.number = number
    self.person = person
    self.personName = personName
    self.renterType = renterType
    self.status = status
    self.statusReason = statusReason
    self.from = from
    self.to = to
    self.overdue = overdue
    self.atRisk = atRisk
    self.expiresAt = expiresAt
    self.series = series
    self.notes = notes
    self.crew = crew
    self.importedAt = importedAt
    self.lines = lines
    self.chargedDays = chargedDays
    self.currency = currency
    self.subtotal = subtotal
    self.discount = discount
    self.taxPercent = taxPercent
    self.tax = tax
    self.total = total
    self.deposit = deposit
    self.depositHeld = depositHeld
    self.fees = fees
    self.accruingFee = accruingFee
    self.paid = paid
    self.balance = balance
    self.terms = terms
    self.version = version
    self.included = included
  }

  /// The rows that lead from the lines to the total. There are none without a discount or tax.
  package var adjustments: [(name: String, amount: Money)] {
    guard discount > 0 || tax > 0 else { return [] }
    let rate =
      taxPercent == taxPercent.rounded()
      ? String(Int(exactly: taxPercent) ?? 0) : String(taxPercent)
    return [("Subtotal", subtotal), ("Discount", 0 - discount), ("Tax, \(rate)%", tax)].filter {
      $0.1 != 0
    }
  }

  /// False in a room without prices, where no amount should be shown.
  public var showsMoney: Bool {
    [subtotal, total, deposit, depositHeld, fees, accruingFee, paid].contains { $0 != 0 }
  }
}
