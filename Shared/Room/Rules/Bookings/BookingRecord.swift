import GearbusContracts
import GearbusMessaging

/// A booking as the rules see it, and as the inventory stores it. Its JSON is on disk, so a field
/// that is added to it, or to a type within it, has to be optional.
package struct BookingRecord: Codable, Equatable, Sendable {
  /// A part of a line that moves as one: a known unit, or else a quantity.
  package struct Piece: Codable, Equatable, Sendable {
    package var unit: GearUnit.ID?
    package var tag: String?
    package var quantity = 1
    package var stage = Booking.Stage.held
    package var pinned = false
    package var prepped: Stamp?
    package var out: Stamp?
    package var returned: Stamp?
    package var shelved: Stamp?
    package var lost: Stamp?
    package var handOver: HandOver.ID?
    package var lateFee: LedgerEntry.ID?
    package var replacement: LedgerEntry.ID?
    package var tally: Booking.Tally?
    package var chargedDays: Int?
  }

  /// It keeps the rates, and a kit the contents, that it was booked with.
  package struct Line: Codable, Equatable, Sendable {
    package var id: Int
    package var model: GearModel.ID?
    package var kind: GearModel.Kind?
    package var text: String?
    /// The kit's line, and how many of this each kit holds.
    package var partOf: Int?
    package var perKit: Int?
    /// False for a free text and for a kit without cases. Those take nothing from a pool, and
    /// cross the desk along with the rest.
    package var isPooled: Bool
    package var rates = Rates()
    package var amountOverride: Money?
    package var amount: Money = 0
    package var pieces: [Piece] = []

    package var quantity: Int { quantity(\.isCharged) }
    /// Whether it crosses the desk by the count.
    package var isStock: Bool { kind == .counted || kind == .consumable }

    package func quantity(_ isCounted: (Booking.Stage) -> Bool) -> Int {
      pieces.reduce(0) { $0 + (isCounted($1.stage) ? $1.quantity : 0) }
    }
  }

  /// The late fee that its last extension charged, and the end from which that had run.
  package struct ExtensionFee: Codable, Equatable, Sendable {
    var entry: LedgerEntry.ID
    var due: Timestamp
  }

  package var id: Booking.ID
  package var room: Room.ID
  package var number: Int
  package var person: Person.ID
  package private(set) var status: Booking.State
  /// When it got that status.
  package private(set) var since: Timestamp
  package private(set) var statusReason: String?
  package var period: Period
  package var expiresAt: Timestamp?
  package var series: Booking.ID?
  package var lesson: RoomClass.ID?
  package var draw: Draw.ID?
  /// The instructors who could decide on it when it was last requested.
  package var approvers: [Person.ID]?
  package var offeredUntil: Timestamp?
  package var extensions: Int?
  package var trainings: [String]?
  package var notes: String?
  package var crew: [Booking.Mate]?
  package var importedAt: Timestamp?
  /// The hand-over in which it took another borrower's loan over.
  package var takenOverIn: HandOver.ID?
  package var extensionFee: ExtensionFee?
  package var lines: [Line] = []
  package var lastLineID = 0
  package var bill: Bill
  package var version = 0

  package var models: [GearModel.ID] { lines.compactMap(\.model) }

  /// The models that it takes from a pool, each once.
  package var pooledModels: [GearModel.ID] {
    lines.filter(\.isPooled).compactMap(\.model).withoutRepeats
  }

  package var hasCrossedDesk: Bool { has(\.hasCrossedDesk) }

  package func has(_ isWanted: (Booking.Stage) -> Bool) -> Bool {
    lines.contains { $0.pieces.contains { isWanted($0.stage) } }
  }

  /// How many of a model, over all its lines, are yet to be collected.
  func waiting(of model: GearModel.ID?) -> Int { quantity(of: model, \.isWaiting) }

  package func quantity(of model: GearModel.ID?, _ isCounted: (Booking.Stage) -> Bool) -> Int {
    lines.reduce(0) { $0 + ($1.model == model ? $1.quantity(isCounted) : 0) }
  }

  /// The kits on it that have this model as a part.
  package func kits(holding model: GearModel.ID) -> [GearModel.ID] {
    let ids = Set(lines.filter { $0.model == model }.compactMap(\.partOf))
    return lines.filter { ids.contains($0.id) }.compactMap(\.model)
  }

  package mutating func changePieces(_ change: (inout Piece, Line) throws -> Void) rethrows {
    for (index, line) in lines.enumerated() {
      for position in line.pieces.indices { try change(&lines[index].pieces[position], line) }
    }
  }

  package mutating func become(_ status: Booking.State, at now: Timestamp, reason: String? = nil) {
    if status != self.status {
      self.status = status
      since = now
      statusReason = reason
      if !status.isOpen { offeredUntil = nil }
    }
  }

  /// For an erasure. The reasons that the service gives by itself say nothing of anybody.
  package mutating func forgetFreeText() {
    notes = nil
    crew = crew.map { _ in [] }
    if !["expired", "no-show", Self.offerLapsed].contains(statusReason) { statusReason = nil }
  }

  /// Frees whatever has not been collected. If nothing was, the booking ends with this status.
  package mutating func release(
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
  package mutating func settleStatus(at now: Timestamp) {
    if offeredUntil != nil, hasCrossedDesk { offeredUntil = nil }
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
  package func require(_ allowed: Booking.State..., toBe action: String) throws {
    guard !allowed.contains(status) else { return }
    throw ServiceError(
      .conflict,
      "Booking \(number) cannot be \(action): it is \(status)\(statusReason.map { " (\($0))" } ?? "").",
      details: ["status": .string(status.name)])
  }
}

extension BookingRecord {
  /// A new booking that has no lines yet. A member's is a request until it is settled.
  package init(
    id: Booking.ID, number: Int, during period: Period, notes: String?, madeBy role: Role,
    given facts: BookingFacts
  ) {
    let room = facts.room
    self.init(
      id: id, room: room.id, number: number, person: facts.person.id,
      status: role.worksDesk ? .confirmed : .requested, since: facts.now,
      period: period,
      bill: Bill(currency: room.currency, taxPercent: room.taxPercent, depositCap: room.depositCap))
    self.notes.edit(notes)
  }

  /// The record behind a booking that the room has sent, as far as that shows it.
  package init(_ booking: Booking) {
    self.init(
      id: booking.id, room: booking.room, number: booking.number, person: booking.person,
      status: booking.status, since: .placeholder, statusReason: booking.statusReason,
      period: Period(start: booking.from, end: booking.to ?? Period.never),
      expiresAt: booking.expiresAt, series: booking.series, lesson: booking.lesson,
      draw: booking.draw,
      approvers: booking.approvers, offeredUntil: booking.offeredUntil,
      extensions: booking.extensions, trainings: booking.trainings, notes: booking.notes,
      crew: booking.crew, importedAt: booking.importedAt, lines: booking.lines.map(Line.init),
      lastLineID: booking.lines.map(\.id).max() ?? 0, bill: Bill(of: booking),
      version: booking.version)
  }
}

extension Booking.Stage {
  package var hasCrossedDesk: Bool { !isWaiting && self != .released }
  var isCharged: Bool { self != .swapped && self != .unused }
}
