import GearbusMessaging

/// Gear promised to one person for a period. The period is half-open: a booking that ends at
/// 12:00 and one that starts at 12:00 do not clash.
public struct Booking: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<Booking>

  /// How far a booking as a whole has got. Each of its pieces also has a `Stage`.
  public struct State: OpenEnum {
    /// A member asked for it. The gear is held until staff decide or the request expires.
    public static let requested = State(name: "requested")
    /// The gear is promised, and none of it is out at present.
    public static let confirmed = State(name: "confirmed")
    /// The request was turned down, and holds no gear.
    public static let declined = State(name: "declined")
    /// Some of it has been handed over and is not back.
    public static let out = State(name: "out")
    /// It is over: nothing is out, and nothing is left to collect.
    public static let returned = State(name: "returned")
    /// It ended before anything was collected, and holds no gear.
    public static let cancelled = State(name: "cancelled")
    /// The values that this release knows. A later release may send others.
    public static let known = [requested, confirmed, declined, out, returned, cancelled]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) {
      self.name = name
    }

    /// Whether it still holds gear.
    public var isOpen: Bool { self == .requested || self == .confirmed || self == .out }
  }

  /// The related data that a list adds when its request's `include` names it.
  public struct Included: Codable, Hashable, Sendable {
    /// The borrower in full.
    public var person: Person?
    /// Its payments, deposits and charges, oldest first.
    public var entries: [LedgerEntry]?
    /// In the reply to a call with `skipRefused`, the weeks that were left out.
    public var skipped: [SkippedWeek]?

    /// Builds one from its fields, as the service or a test's stub does.
    public init(person: Person? = nil, entries: [LedgerEntry]? = nil, skipped: [SkippedWeek]? = nil)
    {
      self.person = person
      self.entries = entries
      self.skipped = skipped
    }
  }

  /// The permanent id by which requests refer to it.
  public var id: ID
  /// The room whose gear is booked.
  public var room: Room.ID
  /// A short running number within the room.
  public var number: Int
  /// The borrower.
  public var person: Person.ID
  /// The borrower's current name, to show without a second call.
  public var personName: String
  /// The borrower's renter type, if they have one.
  public var renterType: String?
  /// How far it has got.
  public var status: State
  /// Why it was declined or cancelled: `expired`, `no-show`, `offer lapsed`, or the words of
  /// whoever did it.
  public var statusReason: String?
  /// When the loan starts, on the room's clock.
  public var from: Timestamp
  /// When the gear is due back. Nil when the loan is open-ended.
  public var to: Timestamp?
  /// Whether gear is still out after the end.
  public var overdue: Bool
  /// Whether gear that it still waits for may not be there: broken, lost, late or in repair.
  public var atRisk: Bool
  /// When uncollected gear will stop being held automatically. Nil if it will not.
  public var expiresAt: Timestamp?
  /// The first booking of its weekly series. Nil if it is not in one.
  public var series: ID?
  /// The class for whose lesson it is.
  public var lesson: RoomClass.ID?
  /// The draw in which it was won.
  public var draw: Draw.ID?
  /// While it is requested, the instructors who may confirm or decline it.
  public var approvers: [Person.ID]?
  /// When it lapses unless it is accepted. Nil unless it is an open offer of the waiting list.
  public var offeredUntil: Timestamp?
  /// How often it has been made longer since it went out. Nil means never.
  public var extensions: Int?
  /// The trainings on which it was granted, which the borrower still needs at the desk.
  public var trainings: [String]?
  /// Free text about the booking, which the borrower can read.
  public var notes: String?
  /// The borrower's crew mates who may see or collect it.
  public var crew: [Mate]?
  /// Set while its last change was an import, about which no mail is sent.
  public var importedAt: Timestamp?
  /// What is booked. Each kit is followed by the lines of its parts.
  public var lines: [Line]
  /// The started days of its period by the room's clock, with any that staff added or waived.
  public var chargedDays: Int
  /// The currency of all its amounts, which was the room's when it was made.
  public var currency: Currency
  /// The sum of the lines' amounts.
  public var subtotal: Money
  /// The amount taken off the subtotal before tax, including any percentage.
  public var discount: Money
  /// The tax rate, from 0 to 100: the room's when it was made, unless staff changed it.
  public var taxPercent: Double
  /// The tax on the subtotal less the discount.
  public var tax: Money
  /// The subtotal, less the discount, plus tax. Fees come on top.
  public var total: Money
  /// The deposit to ask for, which is not a part of the total.
  public var deposit: Money
  /// How much deposit the room has taken and not yet given back.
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
  /// Goes up with each change. Send it with an edit to detect somebody else's change.
  public var version: Int
  /// The related data that the list's `include` asked for. Nil if it asked for none.
  public var included: Included?

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    id: ID, room: Room.ID, number: Int, person: Person.ID, personName: String,
    renterType: String? = nil, status: State, statusReason: String? = nil, from: Timestamp,
    to: Timestamp? = nil, overdue: Bool = false, atRisk: Bool = false, expiresAt: Timestamp? = nil,
    series: ID? = nil, lesson: RoomClass.ID? = nil, draw: Draw.ID? = nil,
    approvers: [Person.ID]? = nil,
    offeredUntil: Timestamp? = nil, extensions: Int? = nil, trainings: [String]? = nil,
    notes: String? = nil, crew: [Mate]? = nil, importedAt: Timestamp? = nil,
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
    self.lesson = lesson
    self.draw = draw
    self.approvers = approvers
    self.offeredUntil = offeredUntil
    self.extensions = extensions
    self.trainings = trainings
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

  /// What is printed beside a line: for a kit that includes its parts, which have nil.
  package func printedAmount(of line: Line) -> Money? {
    guard line.partOf == nil else { return nil }
    return line.kind == .kit
      ? lines.reduce(line.amount) { $1.partOf == line.id ? $0 + $1.amount : $0 } : line.amount
  }

  /// False in a room without prices, where no amount should be shown.
  public var showsMoney: Bool {
    [subtotal, total, deposit, depositHeld, fees, accruingFee, paid].contains { $0 != 0 }
  }
}
