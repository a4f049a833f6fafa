import GearbusDatabase
import GearbusRules

/// Applies the availability rule to a booking, inside the transaction that will save it. Every
/// path that adds, moves or chooses gear comes through here.
///
/// A booking that cannot fit raises `conflict`. One that fits only without the turnaround buffer
/// gives a breach, since that is a room rule which staff may override.
struct Admission {
  let clashes: Clashes
  let scheduleStore: ScheduleStore
  let objections: Objections
  /// Whether a refusal only says which model is short.
  var isBrief = false

  /// For a new or changed booking. A model of which it asks no more than `old` had is not checked,
  /// so a reduction is allowed even in an over-booked pool.
  func admit(_ booking: BookingRecord, replacing old: BookingRecord?, given facts: BookingFacts)
    throws -> (asksForMore: Bool, breaches: [Breach])
  {
    // What is added to a loan that is overdue claims no time, and is more all the same.
    var asksForMore =
      old.map { !$0.period.contains(booking.period) || booking.hasMorePieces(than: $0) } ?? true
    var breaches = [Breach]()
    for model in booking.pooledModels {
      let supply = try Supply(of: model, besides: booking, given: facts, in: scheduleStore)
      if let old, Self.isCovered(supply.claims(of: booking), by: supply.claims(of: old)) {
        continue
      }
      asksForMore = true
      breaches += try check(booking, against: supply, offersNextFit: true) {
        try supply.schedule(hasBuffer: $0).pool.fit(supply.claims(of: booking, hasBuffer: $0))
      }
    }
    return (asksForMore, breaches)
  }

  /// For units that are chosen or handed over at the desk. In a pool that is over-booked, because a
  /// unit broke or is late, whoever comes first within their own period still gets what is there.
  func admitAtDesk(
    _ booking: BookingRecord, replacing old: BookingRecord, given facts: BookingFacts
  ) throws -> [Breach] {
    let changed = zip(booking.lines, old.lines).filter { $0.isPooled && $0 != $1 }.compactMap(
      \.0.model)
    let early = Period(start: facts.now, end: booking.period.start)
    return try changed.withoutRepeats.flatMap { model in
      let supply = try Supply(of: model, besides: booking, given: facts, in: scheduleStore)
      return try check(booking, against: supply, offersNextFit: false) { hasBuffer in
        let pool = try supply.schedule(hasBuffer: hasBuffer, atDesk: true).pool
        let wanted = supply.claims(of: booking, hasBuffer: hasBuffer)
        let fit = pool.fit(wanted)
        guard fit != .yes else { return fit }
        let had = supply.claims(of: old, hasBuffer: hasBuffer)
        let kept = Set(had.compactMap(\.unit))
        // A pin that was allowed into the buffer earlier is not questioned again.
        let chosen = hasBuffer ? wanted.filter { !($0.unit.map(kept.contains) ?? false) } : wanted
        guard !pool.hasPinClash(with: chosen), pool.fit(had) != .yes else { return fit }
        return early.isEmpty ? .yes : pool.fit(wanted.compactMap { $0.clipped(to: early) })
      }
    }
  }

  private func check(
    _ booking: BookingRecord, against supply: Supply, offersNextFit: Bool,
    fit: (_ hasBuffer: Bool) throws -> Fit
  ) throws -> [Breach] {
    let withBuffer = try fit(true)
    guard withBuffer != .yes else { return [] }
    let without = try supply.room.bufferMinutes > 0 ? fit(false) : withBuffer
    let isOnlyBuffer = without == .yes
    var refusal =
      try isBrief
      ? Clashes.shortage(of: supply.model, during: booking.period, in: supply.room)
      : clashes.refusal(
        of: booking, by: supply, isInBuffer: isOnlyBuffer,
        isUndecided: (isOnlyBuffer ? withBuffer : without) == .undecided)
    if offersNextFit, !isBrief,
      let next = try NextFit(for: booking, given: supply.facts, in: scheduleStore).find()
    {
      let zone = supply.room.zone
      refusal.message += " The next time that fits is \(next.words(in: zone))."
      refusal.details["nextFit"] = next.facts(in: zone)
    }
    if !isOnlyBuffer { try objections.raise(refusal) }
    return isOnlyBuffer ? [Breach("buffer", refusal)] : []
  }

  private static func isCovered(_ wanted: [Claim], by had: [Claim]) -> Bool {
    Dictionary(grouping: wanted, by: \.period).allSatisfy { period, claims in
      let covering = had.filter { $0.period.contains(period) }
      return Set(claims.compactMap(\.unit)).isSubset(of: covering.compactMap(\.unit))
        && Claim.peak(of: wanted, during: period) <= covering.reduce(0) { $0 + $1.quantity }
    }
  }
}

extension BookingRecord {
  fileprivate func hasMorePieces(than old: BookingRecord) -> Bool {
    func quantity(of model: GearModel.ID, on booking: BookingRecord) -> Int {
      booking.lines.reduce(0) { $0 + ($1.model == model ? $1.quantity : 0) }
    }
    return pooledModels.contains { quantity(of: $0, on: self) > quantity(of: $0, on: old) }
  }
}
