import GearbusDatabase
import GearbusRules

/// A piece of a booking, or a repair, as the tables hold it.
struct Demand {
  enum Kind: String {
    case waiting, out, back, repair
  }

  var kind: Kind
  /// For gear that is out it ends when that is due, and for gear that is back when it came back.
  var period: Period
  var quantity: Int
  var unit: GearUnit.ID?
  /// False once the unit has left the pool.
  var isUnitLendable = true
  var booking: Booking.ID?
}

/// Turns demands into claims: this is where buffers, lateness and repairs take effect.
struct Timing {
  let now: Timestamp
  let buffer: Duration
  private let isUsedUp: Bool
  private let grace: Duration
  private let lateHorizon: Duration

  init(room: Room, kind: GearModel.Kind, now: Timestamp, hasBuffer: Bool = true) {
    self.now = now
    isUsedUp = kind == .consumable
    buffer = hasBuffer ? .minutes(room.bufferMinutes) : .zero
    grace = .minutes(room.graceMinutes)
    lateHorizon = .days(room.lateDays)
  }

  /// What a booking for this period keeps from others. A consumable never comes back.
  func claimed(by period: Period) -> Period {
    Period(
      start: period.start,
      end: isUsedUp ? Period.never : buffer == .zero ? period.end : period.end + buffer)
  }

  /// The pool from `start`, or from now if that is earlier.
  func pool(size: Int, demands: [Demand], from start: Timestamp) -> Pool {
    let relevant = Period(start: min(start, now), end: Period.never)
    var loose = [Claim]()
    var firm = [GearUnit.ID: [Claim]]()
    var pins = [Claim]()
    for demand in demands {
      guard var claim = claim(of: demand)?.clipped(to: relevant) else { continue }
      if let unit = demand.unit, demand.kind != .waiting {
        // A unit that has left the pool takes nothing more from it.
        if demand.isUnitLendable { firm[unit, default: []].append(claim) }
      } else if demand.unit != nil, demand.isUnitLendable {
        pins.append(claim)
      } else {
        claim.unit = nil
        claim.isDisplaced = demand.unit != nil
        loose.append(claim)
      }
    }
    // A pin on a unit that will be late or in repair needs another unit in its place.
    for index in pins.indices
    where pins[index].unit.flatMap({ firm[$0] })?.contains(where: {
      $0.period.overlaps(pins[index].period)
    }) == true {
      pins[index].unit = nil
      pins[index].isDisplaced = true
    }
    return Pool(
      size: size,
      claims: loose + pins
        + firm.sorted { $0.key < $1.key }.flatMap { Self.withoutOverlaps($0.value) })
  }

  private func claim(of demand: Demand) -> Claim? {
    var period = demand.period
    switch demand.kind {
    case .waiting: period = claimed(by: period)
    case .repair: break
    case .back: period = Period(start: period.end, end: period.end + buffer)
    case .out:
      let due = period.end
      let soon = now + .minutes(1)
      period = claimed(by: period)
      if due <= now {
        period.end = max(period.end, soon, now < due + grace ? soon : now + lateHorizon)
      }
    }
    guard !period.isEmpty else { return nil }
    return Claim(
      period: period, quantity: demand.quantity, unit: demand.unit, booking: demand.booking,
      kind: demand.kind)
  }

  /// One unit that is both out and in repair, say, is still only one unit.
  private static func withoutOverlaps(_ claims: [Claim]) -> [Claim] {
    guard claims.count > 1 else { return claims }
    return claims.sorted { ($0.period.start, $1.period.end) < ($1.period.start, $0.period.end) }
      .reduce(into: []) { kept, claim in
        var claim = claim
        claim.period.start = max(claim.period.start, kept.last?.period.end ?? claim.period.start)
        if !claim.period.isEmpty { kept.append(claim) }
      }
  }
}
