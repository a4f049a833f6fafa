import GearbusDatabase

/// A booking as it is stored.
struct BookingRecord: Equatable {
  /// A part of a line that moves as one: a known unit, or a quantity of units yet to be chosen or
  /// of counted stock.
  struct Hold: Equatable {
    enum Stage: String {
      case held, out, back
      /// Never collected, and no longer kept.
      case released
    }

    /// When and by whom.
    struct Stamp: Equatable {
      var at: Timestamp
      var by: Identity.ID?
    }

    var unit: GearUnit.ID?
    var tag: String?
    var quantity = 1
    var stage = Stage.held
    var out: Stamp?
    var back: Stamp?
  }

  /// One model. It keeps the rates that it was booked at.
  struct Line: Equatable {
    var model: GearModel.ID
    var modelName: String
    var isCounted: Bool
    var rates: Rates
    var amount: Money = 0
    var holds: [Hold] = []

    var quantity: Int { holds.reduce(0) { $0 + $1.quantity } }

    func quantity(_ stage: Hold.Stage) -> Int {
      holds.reduce(0) { $0 + ($1.stage == stage ? $1.quantity : 0) }
    }
  }

  var id: Booking.ID
  var room: Room.ID
  var number: Int
  var person: Person.ID
  var personName: String
  var status: Booking.State
  var period: Period
  var lines: [Line] = []
  var chargedDays = 0
  var currency: Currency
  var total: Money = 0
  var version = 0

  func has(_ stage: Hold.Stage) -> Bool { lines.contains { $0.quantity(stage) > 0 } }

  /// Frees whatever has not been collected.
  mutating func release() {
    for line in lines.indices {
      for hold in lines[line].holds.indices where lines[line].holds[hold].stage == .held {
        lines[line].holds[hold].stage = .released
      }
    }
  }

  /// Sets the status from where the gear is, once any has crossed the desk. What was not collected
  /// stays held until the booking's end.
  mutating func settleStatus(at now: Timestamp) {
    if has(.out) {
      status = .out
    } else if has(.back) {
      if period.end <= now { release() }
      status = !has(.held) ? .returned : status == .requested ? .requested : .confirmed
    }
  }

  /// Throws `conflict` unless the status is one of these. `action` follows "cannot be".
  func require(_ allowed: Booking.State..., toBe action: String) throws {
    guard !allowed.contains(status) else { return }
    throw ServiceError(
      .conflict, "Booking \(number) cannot be \(action): it is \(status).",
      details: ["status": .string(status.name)])
  }

  func presented(in room: Room, at now: Timestamp) -> Booking {
    let zone = room.zone
    return Booking(
      id: id, room: self.room, number: number, person: person, personName: personName,
      status: status,
      from: period.start.in(zone), to: period.closedEnd?.in(zone),
      overdue: status == .out && period.end <= now,
      lines: lines.map {
        Booking.Line(
          model: $0.model, modelName: $0.modelName, quantity: $0.quantity,
          tags: $0.holds.compactMap(\.tag),
          out: $0.quantity(.out), returned: $0.quantity(.back), amount: $0.amount)
      },
      chargedDays: chargedDays, currency: currency, total: total, version: version)
  }
}
