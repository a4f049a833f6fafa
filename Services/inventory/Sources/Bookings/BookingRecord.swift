import GearbusDatabase

/// A booking as it is stored.
struct BookingRecord: Codable, Equatable {
  /// It keeps the rates, and a kit the contents, that it was booked with.
  struct Line: Codable, Equatable {
    var id: Int
    var model: GearModel.ID?
    var kind: GearModel.Kind?
    var text: String?
    /// The kit's line, and how many of this each kit holds.
    var partOf: Int?
    var perKit: Int?
    /// False for a free text and for a kit without cases. Those take nothing from a pool, and
    /// cross the desk along with the rest.
    var isPooled: Bool
    var rates = Rates()
    var amountOverride: Money?
    var amount: Money = 0
    var pieces: [Booking.Piece] = []

    var quantity: Int { quantity { $0 != .swapped } }
    /// Whether it crosses the desk by the count.
    var isStock: Bool { kind == .counted || kind == .consumable }

    func quantity(_ isCounted: (Booking.Stage) -> Bool) -> Int {
      pieces.reduce(0) { $0 + (isCounted($1.stage) ? $1.quantity : 0) }
    }
  }

  var id: Booking.ID
  var room: Room.ID
  var number: Int
  var person: Person.ID
  private(set) var status: Booking.State
  /// When it got that status.
  private(set) var since: Timestamp
  private(set) var statusReason: String?
  var period: Period
  var expiresAt: Timestamp?
  var series: Booking.ID?
  var notes: String?
  var crew: [Booking.Mate]?
  var importedAt: Timestamp?
  var lines: [Line] = []
  var lastLineID = 0
  var bill: Bill
  var version = 0

  init(
    number: Int, person: Person, status: Booking.State, period: Period, in room: Room,
    at now: Timestamp
  ) {
    id = .unique(prefix: "bkg")
    self.room = room.id
    self.number = number
    self.person = person.id
    self.status = status
    since = now
    self.period = period
    bill = Bill(currency: room.currency, taxPercent: room.taxPercent, depositCap: room.depositCap)
  }

  func has(_ isWanted: (Booking.Stage) -> Bool) -> Bool {
    lines.contains { $0.pieces.contains { isWanted($0.stage) } }
  }

  var hasCrossedDesk: Bool { has(\.hasCrossedDesk) }

  /// The kits on it that have this model as a part.
  func kits(holding model: GearModel.ID) -> [GearModel.ID] {
    let ids = Set(lines.filter { $0.model == model }.compactMap(\.partOf))
    return lines.filter { ids.contains($0.id) }.compactMap(\.model)
  }

  mutating func changePieces(_ change: (inout Booking.Piece, Line) throws -> Void) rethrows {
    for (index, line) in lines.enumerated() {
      for position in line.pieces.indices { try change(&lines[index].pieces[position], line) }
    }
  }

  mutating func become(_ status: Booking.State, at now: Timestamp, reason: String? = nil) {
    if status != self.status {
      self.status = status
      since = now
      statusReason = reason
    }
  }

  /// For an erasure. The reasons that the service gives by itself say nothing of anybody.
  mutating func forgetFreeText() {
    notes = nil
    crew = crew.map { _ in [] }
    if statusReason != "expired", statusReason != "no-show" { statusReason = nil }
  }

  /// Frees whatever has not been collected. If nothing was, the booking ends with this status.
  mutating func release(
    orEndAs status: Booking.State, reason: String?, isNoShow: Bool = false, at now: Timestamp
  ) {
    // A space is not collected. It was used if its time ran out while it was confirmed.
    let usesSpaces = period.end <= now && self.status != .requested && !isNoShow
    changePieces { piece, line in
      if piece.stage.isWaiting {
        piece.stage = line.kind == .space && usesSpaces ? .used : .released
      }
    }
    if hasCrossedDesk { settleStatus(at: now) } else { become(status, at: now, reason: reason) }
  }

  /// Sets the status from where the gear is. What was not collected stays held until the end.
  mutating func settleStatus(at now: Timestamp) {
    if has({ $0 == .out }) {
      become(.out, at: now)
    } else if !has(\.isWaiting) {
      become(.returned, at: now)
    } else if hasCrossedDesk, period.end <= now {
      release(orEndAs: .returned, reason: nil, at: now)
    } else if status != .requested {
      become(.confirmed, at: now)
    }
  }

  /// Throws `conflict` unless the status is one of these. `action` follows "cannot be".
  func require(_ allowed: Booking.State..., toBe action: String) throws {
    guard !allowed.contains(status) else { return }
    throw ServiceError(
      .conflict,
      "Booking \(number) cannot be \(action): it is \(status)\(statusReason.map { " (\($0))" } ?? "").",
      details: ["status": .string(status.name)])
  }
}

extension Booking.Stage {
  var hasCrossedDesk: Bool { !isWaiting && self != .released }
}
