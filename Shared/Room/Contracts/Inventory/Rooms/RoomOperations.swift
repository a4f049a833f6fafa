import GearbusMessaging

/// Adds a room, which is always open and has no buffers or limits.
public struct CreateRoom: InventoryRequest {
  /// The new room, with its id.
  public typealias Reply = Room
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.createRoom", access: .admin, effect: .write, summary: "Adds a room.")
  /// A valid request, which `gear describe` shows.
  public static let example = CreateRoom(name: "Sound store", timeZone: "Europe/Berlin")
  /// What `gear describe` says about the fields, by field name.
  public static let notes = ["timeZone": "UTC if left out", "currency": "USD if left out"]

  /// The name that borrowers see.
  public var name: String
  /// The zone of the room's clock, as an IANA name. Nil means UTC.
  public var timeZone: String?
  /// The currency of its rates. Nil means US dollars.
  public var currency: Currency?
  /// The text that borrowers sign, up to 50,000 characters. Nil gives a short standard text.
  public var terms: String?

  /// Asks for a new room. `UpdateRoom` then sets its hours and rules.
  public init(
    name: String, timeZone: String? = nil, currency: Currency? = nil, terms: String? = nil
  ) {
    self.name = name
    self.timeZone = timeZone
    self.currency = currency
    self.terms = terms
  }

  /// Throws `invalid`, naming the field, for a bad name, an unknown zone or overlong terms.
  public func validate() throws { try Room.check(name: name, timeZone: timeZone, terms: terms) }
}

/// Changes a room's settings. Fields that are nil stay as they are. Existing bookings keep their
/// prices, and signed agreements their terms.
public struct UpdateRoom: InventoryRequest {
  /// The room as it is afterwards.
  public typealias Reply = Room
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.updateRoom", access: .staff, effect: .write,
    summary: "Changes a room's settings and rules.")
  /// A valid request, which `gear describe` shows.
  public static let example = UpdateRoom(timeZone: "America/New_York", bufferMinutes: 30)
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] =
    .editing + [
      "currency": "stored amounts keep their number of minor units",
      "signatures": "whether a hand-over needs one", "openingHours": "empty for always open",
      "bufferMinutes": "the turnaround between two loans",
      "horizonDays": "how far ahead a booking may start",
      "requestHours": "how long a member's request holds its gear",
      "offerHours": "how long the waiting list holds an offer; 24 until it is set",
      "noShowMinutes": "cancels what is not collected by this long after its start",
      "graceMinutes": "how long late gear blocks only an immediate pick-up",
      "lateDays": "how far ahead late gear counts as out after that",
      "lateFeePercent": "of the day rate, for each late day",
      "lateFeeCap": "the largest late fee for one piece",
      "lateFeeCapPercent": "the same, as a share of what losing the piece would cost",
      "balanceLimit": "refuses more gear to somebody who owes more",
      "locksAfterSigning": "whether a worker needs a code to take the device back",
    ]

  /// The room to change. Nil means the oldest room.
  public var room: Room.ID?
  /// A new name for borrowers to see.
  public var name: String?
  /// A new zone for the room's clock, as an IANA name.
  public var timeZone: String?
  /// A new currency. Rates are not converted: they keep their number of minor units.
  public var currency: Currency?
  /// New text for borrowers to sign, up to 50,000 characters.
  public var terms: String?
  /// Whether a hand-over needs a signature.
  public var signatures: Bool?
  /// Replaces the weekly hours. An empty list means always open.
  public var openingHours: [OpeningSpan]?
  /// Replaces the days on which no booking may start or end.
  public var closedDays: [CalendarDay]?
  /// How long gear stays in the room between two loans.
  public var bufferMinutes: Int?
  /// How long before its start a booking has to be made.
  public var noticeMinutes: Int?
  /// The longest period that can be booked.
  public var longestLoanHours: Int?
  /// How far ahead a booking may start.
  public var horizonDays: Int?
  /// The most open bookings that one person may have.
  public var bookingsPerPerson: Int?
  /// The most pieces that one person may have at one time.
  public var piecesPerPerson: Int?
  /// Whether a member's booking is confirmed without staff.
  public var autoConfirm: Bool?
  /// Whether somebody with overdue gear is refused more.
  public var blocksOverdue: Bool?
  /// How long a member's request holds its gear before it expires unanswered.
  public var requestHours: Int?
  /// For how long the waiting list holds an offer.
  public var offerHours: Int?
  /// How long after its start an uncollected booking is cancelled.
  public var noShowMinutes: Int?
  /// How long late gear costs no fee and blocks only an immediate pick-up.
  public var graceMinutes: Int?
  /// For how many days from now late gear is assumed to stay out, after the grace period.
  public var lateDays: Int?
  /// The tax on new bookings, from 0 to 100.
  public var taxPercent: Double?
  /// The largest deposit for one booking.
  public var depositCap: Money?
  /// The fee for a late day as a percentage of the day rate, from 0 to 1,000.
  public var lateFeePercent: Double?
  /// Whether days on which the room is closed are free of late fees.
  public var lateFeeSkipsClosedDays: Bool?
  /// The largest late fee for one piece.
  public var lateFeeCap: Money?
  /// The largest late fee for one piece, as a percentage of what losing it would cost.
  public var lateFeeCapPercent: Double?
  /// Somebody who owes more than this is refused more gear.
  public var balanceLimit: Money?
  /// Whether a worker with their own sign-in needs a code to take the device back from a borrower.
  /// A shared desk device always needs one.
  public var locksAfterSigning: Bool?
  /// The names of optional numbers and dates to remove. A field cannot be both set and cleared.
  public var clear: [String]?
  /// The version last read, to get `conflict` if it has changed since. Nil skips the check.
  public var version: Int?

  /// Asks to change only the settings that are given.
  public init(
    room: Room.ID? = nil, name: String? = nil, timeZone: String? = nil, currency: Currency? = nil,
    terms: String? = nil, signatures: Bool? = nil, openingHours: [OpeningSpan]? = nil,
    closedDays: [CalendarDay]? = nil, bufferMinutes: Int? = nil, noticeMinutes: Int? = nil,
    longestLoanHours: Int? = nil, horizonDays: Int? = nil, bookingsPerPerson: Int? = nil,
    piecesPerPerson: Int? = nil, autoConfirm: Bool? = nil, blocksOverdue: Bool? = nil,
    requestHours: Int? = nil, offerHours: Int? = nil, noShowMinutes: Int? = nil,
    graceMinutes: Int? = nil,
    lateDays: Int? = nil, taxPercent: Double? = nil, depositCap: Money? = nil,
    lateFeePercent: Double? = nil, lateFeeSkipsClosedDays: Bool? = nil, lateFeeCap: Money? = nil,
    lateFeeCapPercent: Double? = nil, balanceLimit: Money? = nil, locksAfterSigning: Bool? = nil,
    clear: [String]? = nil, version: Int? = nil
  ) {
    self.room = room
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
    self.clear = clear
    self.version = version
  }

  /// Throws `invalid`, naming the field, for a value outside its limits, an unknown zone, or
  /// opening hours that do not end after they start.
  public func validate() throws {
    try Room.check(name: name, timeZone: timeZone, terms: terms)
    try Check.count(openingHours, 0...100, field: "openingHours")
    for (index, span) in (openingHours ?? []).enumerated() {
      try Check.known(span.day, field: "openingHours[\(index)].day")
      guard span.from < span.to else {
        throw ServiceError.invalid(
          field: "openingHours[\(index)].to",
          "must be after `from`; a night takes a span on each day")
      }
    }
    try Check.count(closedDays, 0...5000, field: "closedDays")
    let year = 525_600
    for (value, range, field) in [
      (bufferMinutes, 0...year, "bufferMinutes"), (noticeMinutes, 0...year, "noticeMinutes"),
      (noShowMinutes, 1...year, "noShowMinutes"), (graceMinutes, 0...year, "graceMinutes"),
      (longestLoanHours, 1...100_000, "longestLoanHours"),
      (requestHours, 1...100_000, "requestHours"), (offerHours, 1...100_000, "offerHours"),
      (horizonDays, 1...36_500, "horizonDays"), (lateDays, 0...3650, "lateDays"),
      (bookingsPerPerson, 1...100_000, "bookingsPerPerson"),
      (piecesPerPerson, 1...GearModel.quantityLimit, "piecesPerPerson"),
    ] { try Check.range(value, range, field: field) }
    try Check.range(taxPercent, 0...100, field: "taxPercent")
    try Check.range(lateFeePercent, 0...1000, field: "lateFeePercent")
    try Check.range(lateFeeCapPercent, 0...1000, field: "lateFeeCapPercent")
    for (amount, field) in [
      (depositCap, "depositCap"), (lateFeeCap, "lateFeeCap"), (balanceLimit, "balanceLimit"),
    ] { try Check.amount(amount, field: field) }
  }
}

/// Lists rooms, oldest first.
public struct ListRooms: InventoryRequest, ListRequest {
  /// What the list holds.
  public typealias Item = Room
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<Room>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listRooms", access: .member.or(.services("sharing")), effect: .read,
    summary: "Lists rooms, oldest first.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListRooms()

  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for one page of the rooms.
  public init(limit: Int? = nil, cursor: String? = nil) {
    self.limit = limit
    self.cursor = cursor
  }
}
