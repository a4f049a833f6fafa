import Foundation
import GearbusMessaging

/// An equipment room. A call without `room` means the oldest one.
public struct Room: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<Room>

  /// The permanent id by which requests refer to it.
  public var id: ID
  /// The name that borrowers see.
  public var name: String
  /// The zone of the room's clock, as an IANA name such as `America/New_York`.
  public var timeZone: String
  /// The currency of its rates and of new bookings.
  public var currency: Currency
  /// The text that a borrower agrees to by signing for gear.
  public var terms: String
  /// Whether a hand-over needs a signature.
  public var signatures: Bool
  /// When gear can be collected and returned each week. If empty, the room is always open.
  public var openingHours: [OpeningSpan]
  /// Days, such as holidays, on which no booking may start or end.
  public var closedDays: [CalendarDay]
  /// The turnaround: how long gear stays in the room between two loans.
  public var bufferMinutes: Int
  /// How long before its start a booking has to be made.
  public var noticeMinutes: Int
  /// The longest period that can be booked, by the room's clock. Nil means no limit.
  public var longestLoanHours: Int?
  /// How far ahead a booking may start. Nil means no limit.
  public var horizonDays: Int?
  /// The most open bookings that one person may have. Nil means no limit.
  public var bookingsPerPerson: Int?
  /// The most pieces that one person may have at one time. Nil means no limit.
  public var piecesPerPerson: Int?
  /// Whether a member's booking is confirmed without staff.
  public var autoConfirm: Bool
  /// Whether somebody with overdue gear is refused more.
  public var blocksOverdue: Bool
  /// How long a member's request holds its gear before it expires unanswered.
  public var requestHours: Int
  /// For how long the waiting list holds an offer. Nil means 24.
  public var offerHours: Int?
  /// How long after its start an uncollected booking is cancelled. Nil leaves that to staff.
  public var noShowMinutes: Int?
  /// The grace period: for this long, late gear costs no fee and blocks only an immediate pick-up.
  public var graceMinutes: Int
  /// After the grace period, late gear is assumed to stay out for this many days from now.
  public var lateDays: Int
  /// The tax on new bookings, from 0 to 100.
  public var taxPercent: Double
  /// The largest deposit for one booking. Nil means no limit.
  public var depositCap: Money?
  /// The fee for a late day, as a percentage of the day rate, for a model with no fee of its own.
  public var lateFeePercent: Double
  /// Whether days on which the room is closed are free of late fees. Nil means that they are not.
  public var lateFeeSkipsClosedDays: Bool?
  /// The largest late fee for one piece. Nil means no limit.
  public var lateFeeCap: Money?
  /// The largest late fee for one piece, as a percentage of what losing it would cost. Nil means no
  /// limit.
  public var lateFeeCapPercent: Double?
  /// Somebody who owes more than this is refused more gear. Nil means no limit.
  public var balanceLimit: Money?
  /// Whether a worker with their own sign-in needs a code to take the device back from a borrower.
  /// A shared desk device always needs one. Nil means no.
  public var locksAfterSigning: Bool?
  /// Goes up with each change. Send it with an edit to detect somebody else's change.
  public var version: Int

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    id: ID, name: String, timeZone: String, currency: Currency, terms: String,
    signatures: Bool = true, openingHours: [OpeningSpan] = [], closedDays: [CalendarDay] = [],
    bufferMinutes: Int = 0, noticeMinutes: Int = 0, longestLoanHours: Int? = nil,
    horizonDays: Int? = nil, bookingsPerPerson: Int? = nil, piecesPerPerson: Int? = nil,
    autoConfirm: Bool = false, blocksOverdue: Bool = false, requestHours: Int = 72,
    offerHours: Int? = nil,
    noShowMinutes: Int? = nil, graceMinutes: Int = 120, lateDays: Int = 7, taxPercent: Double = 0,
    depositCap: Money? = nil, lateFeePercent: Double = 0, lateFeeSkipsClosedDays: Bool? = nil,
    lateFeeCap: Money? = nil, lateFeeCapPercent: Double? = nil, balanceLimit: Money? = nil,
    locksAfterSigning: Bool? = nil, version: Int
  ) {
    self.id = id
    self.name = name
    self.timeZone = timeZone
    self.currency = currency
    self.terms = terms
    self.signatures = signatures
    self.openingHours = openingHours
    self.closedDays = closedDays
    self.bufferMinutes = bufferMinutes
    self.noticeMinutes = noticeMinutes
    self.longestLoanHours = longestLoanHours
    self.horizonDays = horizonDays
    self.bookingsPerPerson = bookingsPerPerson
    self.piecesPerPerson = piecesPerPerson
    self.autoConfirm = autoConfirm
    self.blocksOverdue = blocksOverdue
    self.requestHours = requestHours
    self.offerHours = offerHours
    self.noShowMinutes = noShowMinutes
    self.graceMinutes = graceMinutes
    self.lateDays = lateDays
    self.taxPercent = taxPercent
    self.depositCap = depositCap
    self.lateFeePercent = lateFeePercent
    self.lateFeeSkipsClosedDays = lateFeeSkipsClosedDays
    self.lateFeeCap = lateFeeCap
    self.lateFeeCapPercent = lateFeeCapPercent
    self.balanceLimit = balanceLimit
    self.locksAfterSigning = locksAfterSigning
    self.version = version
  }

  package var zone: TimeZone { TimeZone(identifier: timeZone) ?? .gmt }

  static func check(name: String?, timeZone: String?, terms: String?) throws {
    try Check.name(name, field: "name")
    try Check.text(terms, field: "terms", maxLength: 50_000)
    try Check.name(timeZone, field: "timeZone", maxLength: 64)
    guard let timeZone, TimeZone(identifier: timeZone) == nil else { return }
    throw ServiceError.invalid(
      field: "timeZone",
      "must be a zone such as America/New_York, not \(timeZone.quoted)."
        + Spelling.hint(for: timeZone, among: TimeZone.knownTimeZoneIdentifiers))
  }
}
