import GearbusDatabase
import GearbusRules

/// One model's lendable pieces, and what is already claimed of them. This is the availability
/// rule: claims fit when each can keep its own pieces throughout.
struct Pool {
  var size: Int
  /// A pin here is to a unit that counts towards `size`.
  var claims: [Claim]

  func fits(_ wanted: [Claim]) -> Bool {
    guard let span = Claim.span(of: wanted) else { return true }
    guard pinClash(with: wanted) == nil,
      Set(wanted.map(\.period)).allSatisfy({ Claim.peak(of: claims + wanted, during: $0) <= size })
    else { return false }
    guard hasLaterPins(than: span.start, among: claims + wanted) else { return true }
    // Enough at every moment is not yet enough throughout: pins can leave only scraps of time.
    let linked = claimsLinked(to: span)
    if UnitAssignment.exists(for: linked + wanted, units: size) { return true }
    // Where the pool is over-booked already, that must not block the times around it.
    guard !UnitAssignment.exists(for: linked, units: size) else { return false }
    return UnitAssignment.exists(
      for: linked.compactMap { $0.clipped(to: span) } + wanted, units: size)
  }

  /// The largest quantity that fits.
  func free(during period: Period) -> Int {
    var low = 0
    var high = size - Claim.peak(of: claims, during: period)
    guard high > 0, hasLaterPins(than: period.start, among: claims) else { return max(0, high) }
    var trial = high
    while low < high {
      if fits([Claim(period: period, quantity: trial)]) { low = trial } else { high = trial - 1 }
      trial = (low + high + 1) / 2
    }
    return low
  }

  /// A standing claim on a unit that is wanted at the same time.
  func pinClash(with wanted: [Claim]) -> Claim? {
    let pins = Dictionary(grouping: wanted.filter { $0.unit != nil }, by: \.unit)
    return claims.first { claim in
      pins[claim.unit]?.contains { $0.period.overlaps(claim.period) } == true
    }
  }

  /// Pins that begin before anything has to choose a unit leave no scraps, so counting is enough.
  private func hasLaterPins(than start: Timestamp, among claims: [Claim]) -> Bool {
    let firstChoice = claims.reduce(start) { $1.unit == nil ? min($0, $1.period.start) : $0 }
    return claims.contains { $0.unit != nil && $0.period.start > firstChoice }
  }

  /// The claims that overlap the period, or overlap those, and so on.
  func claimsLinked(to period: Period) -> [Claim] {
    var span = period
    for claim in claims.sorted(by: { $0.period.start < $1.period.start })
    where claim.period.overlaps(span) {
      span.end = max(span.end, claim.period.end)
    }
    for claim in claims.sorted(by: { $0.period.end > $1.period.end })
    where claim.period.overlaps(span) {
      span.start = min(span.start, claim.period.start)
    }
    return claims.filter { $0.period.overlaps(span) }
  }
}
