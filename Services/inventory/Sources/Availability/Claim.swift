import GearbusDatabase

/// A demand on one model's pool.
struct Claim: Equatable {
  /// For this long after it was due, late gear blocks only a pick-up right now.
  static let grace = Duration.hours(2)
  /// After the grace, nobody can count on it for this long.
  static let lateHorizon = Duration.days(7)

  var period: Period
  var quantity = 1
  /// The unit that it has to be. Then the quantity is 1.
  var unit: GearUnit.ID?
  var booking: Booking.ID?
}

extension Claim {
  /// What a hold keeps from others. Nil for one that is back or released.
  init?(_ hold: BookingRecord.Hold, booking: Booking.ID, period: Period, at now: Timestamp) {
    guard hold.stage == .held || hold.stage == .out else { return nil }
    self.init(period: period, quantity: hold.quantity, unit: hold.unit, booking: booking)
    guard hold.stage == .out else { return }
    self.period.start = min(period.start, hold.out?.at ?? now)
    if period.end <= now {
      self.period.end = now + (now < period.end + Self.grace ? .minutes(1) : Self.lateHorizon)
    }
  }

  /// The most that these claims need at one moment of the period.
  static func peak(of claims: [Claim], during period: Period) -> Int {
    var steps: [(at: Int64, change: Int)] = []
    for claim in claims where claim.period.overlaps(period) {
      steps.append((claim.period.start.millisecondsSince1970, claim.quantity))
      steps.append((claim.period.end.millisecondsSince1970, -claim.quantity))
    }
    // At one moment, what ends sorts before what starts.
    var (level, peak) = (0, 0)
    for step in steps.sorted(by: <) {
      level += step.change
      peak = max(peak, level)
    }
    return peak
  }

  func clipped(to bounds: Period) -> Claim? {
    guard period.overlaps(bounds) else { return nil }
    var claim = self
    claim.period = period.clipped(to: bounds)
    return claim
  }
}
