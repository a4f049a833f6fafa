import GearbusDatabase
import GearbusRules

/// A demand on one model's pool.
struct Claim: Hashable, Sendable {
  var period: Period
  var quantity = 1
  /// The unit that it has to be. Then the quantity is 1.
  var unit: GearUnit.ID?
  /// Nil for a repair.
  var booking: Booking.ID?
  var kind = Demand.Kind.waiting
  /// Whether it was pinned to a unit that it may not get.
  var isPinInDoubt = false

  /// From the first start to the last end.
  static func span(of claims: [Claim]) -> Period? {
    guard let start = claims.lazy.map(\.period.start).min(),
      let end = claims.lazy.map(\.period.end).max()
    else { return nil }
    return Period(start: start, end: end)
  }

  /// The most that these claims need at one moment of the period.
  static func peak(of claims: [Claim], during period: Period) -> Int {
    guard claims.count != 1 else {
      return claims[0].period.overlaps(period) ? claims[0].quantity : 0
    }
    var use = PeakUse()
    for claim in claims where claim.period.overlaps(period) {
      use.add(claim.quantity, during: claim.period)
    }
    return use.peak
  }

  func clipped(to bounds: Period) -> Claim? {
    guard period.overlaps(bounds) else { return nil }
    var claim = self
    claim.period = period.clipped(to: bounds)
    return claim
  }
}
