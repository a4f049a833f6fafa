import GearbusMessaging

/// Adds a room, which is always open and has no buffers or limits.
public struct CreateRoom: InventoryRequest {
  public typealias Reply = Room
  public static let route = Route(
    "inventory.createRoom", access: .admin, effect: .write, summary: "Adds a room.")
  public static let example = CreateRoom(name: "Sound store", timeZone: "Europe/Berlin")
  public static let notes = ["timeZone": "UTC if left out", "currency": "USD if left out"]

  public var name: String
  public var timeZone: String?
  public var currency: Currency?
  public var terms: String?

  public init(
    name: String, timeZone: String? = nil, currency: Currency? = nil, terms: String? = nil
  ) {
    self.name = name
    self.timeZone = timeZone
    self.currency = currency
    self.terms = terms
  }

  public func validate() throws { try Room.check(name: name, timeZone: timeZone, terms: terms) }
}

/// Changes the fields that are given; `Room` says what each means. Bookings keep their prices, and
/// signed agreements their terms.
public struct UpdateRoom: InventoryRequest {
  public typealias Reply = Room
  public static let route = Route(
    "inventory.updateRoom", access: .staff, effect: .write,
    summary: "Changes a room's settings and rules.")
  public static let example = UpdateRoom(timeZone: "America/New_York", bufferMinutes: 30)
  public static let notes: [String: String] =
    .editing + [
      "currency": "stored amounts keep their number of minor units",
      "signatures": "whether a hand-over needs one", "openingHours": "empty for always open",
      "bufferMinutes": "the turnaround between two loans",
      "horizonDays": "how far ahead a booking may start",
      "requestHours": "how long a member's request holds its gear",
      "noShowMinutes": "cancels what is not collected by this long after its start",
      "graceMinutes": "how long late gear blocks only an immediate pick-up",
      "lateDays": "how far ahead late gear counts as out after that",
      "lateFeePercent": "of the day rate, for each late day",
    ]

  public var room: Room.ID?
  public var name: String?
  public var timeZone: String?
  public var currency: Currency?
  public var terms: String?
  public var signatures: Bool?
  public var openingHours: [OpeningSpan]?
  public var closedDays: [CalendarDay]?
  public var bufferMinutes: Int?
  public var noticeMinutes: Int?
  public var longestLoanHours: Int?
  public var horizonDays: Int?
  public var bookingsPerPerson: Int?
  public var piecesPerPerson: Int?
  public var autoConfirm: Bool?
  public var blocksOverdue: Bool?
  public var requestHours: Int?
  public var noShowMinutes: Int?
  public var graceMinutes: Int?
  public var lateDays: Int?
  public var taxPercent: Double?
  public var depositCap: Money?
  public var lateFeePercent: Double?
  public var clear: [String]?
  public var version: Int?

  public init(
    room: Room.ID? = nil, name: String? = nil, timeZone: String? = nil, currency: Currency? = nil,
    terms: String? = nil, signatures: Bool? = nil, openingHours: [OpeningSpan]? = nil,
    closedDays: [CalendarDay]? = nil, bufferMinutes: Int? = nil, noticeMinutes: Int? = nil,
    longestLoanHours: Int? = nil, horizonDays: Int? = nil, bookingsPerPerson: Int? = nil,
    piecesPerPerson: Int? = nil, autoConfirm: Bool? = nil, blocksOverdue: Bool? = nil,
    requestHours: Int? = nil, noShowMinutes: Int? = nil, graceMinutes: Int? = nil,
    lateDays: Int? = nil, taxPercent: Double? = nil, depositCap: Money? = nil,
    lateFeePercent: Double? = nil, clear: [String]? = nil, version: Int? = nil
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
    self.noShowMinutes = noShowMinutes
    self.graceMinutes = graceMinutes
    self.lateDays = lateDays
    self.taxPercent = taxPercent
    self.depositCap = depositCap
    self.lateFeePercent = lateFeePercent
    self.clear = clear
    self.version = version
  }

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
      (requestHours, 1...100_000, "requestHours"),
      (horizonDays, 1...36_500, "horizonDays"), (lateDays, 0...3650, "lateDays"),
      (bookingsPerPerson, 1...100_000, "bookingsPerPerson"),
      (piecesPerPerson, 1...GearModel.quantityLimit, "piecesPerPerson"),
    ] { try Check.range(value, range, field: field) }
    try Check.range(taxPercent, 0...100, field: "taxPercent")
    try Check.range(lateFeePercent, 0...1000, field: "lateFeePercent")
    try Check.amount(depositCap, field: "depositCap")
  }
}

/// Lists rooms, oldest first.
public struct ListRooms: InventoryRequest, ListRequest {
  public typealias Item = Room
  public typealias Reply = Page<Room>
  public static let route = Route(
    "inventory.listRooms", access: .member.or(.services("sharing")), effect: .read,
    summary: "Lists rooms, oldest first.")
  public static let example = ListRooms()

  public var limit: Int?
  public var cursor: String?

  public init(limit: Int? = nil, cursor: String? = nil) {
    self.limit = limit
    self.cursor = cursor
  }
}
