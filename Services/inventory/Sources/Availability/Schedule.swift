import GearbusDatabase
import GearbusRules

/// All demands on one model, with the pool that they make. When a booking or the time changes, only
/// the claims that differ are worked out again, so the pool's plan is kept.
struct Schedule: Sendable {
  /// Demands whose claims depend on each other.
  private enum Group: Hashable {
    case unit(GearUnit.ID)
    case booking(Booking.ID?)
  }

  private struct Entry {
    var demands: [Demand] = []
    var claims: [Claim] = []
    var validity = Period(start: Period.never, end: .placeholder)
  }

  /// It has no demands that had ended by this time.
  let loadedFrom: Timestamp
  private(set) var pool: Pool
  private var entries: [Group: Entry] = [:]
  /// Repairs are under nil.
  private var groups: [Booking.ID?: [Group]] = [:]
  private var lendability: [GearUnit.ID: Bool] = [:]
  private var changed: Set<Group> = []
  private var timing: Timing?

  init(size: Int, demands: [Demand], loadedFrom: Timestamp) {
    self.loadedFrom = loadedFrom
    pool = Pool(size: size)
    entries.reserveCapacity(demands.count)
    groups.reserveCapacity(demands.count)
    for demand in demands { add(demand) }
  }

  var bookingCount: Int { groups.count }

  /// What it takes a unit to be. Nil for one that no demand has named.
  func isLendable(_ unit: GearUnit.ID) -> Bool? { lendability[unit] }

  /// With nil, the repairs. It takes effect at `settle`.
  mutating func replace(_ booking: Booking.ID?, with demands: [Demand]) {
    remove(booking) { _ in true }
    for demand in demands { changed.insert(add(demand)) }
  }

  /// It takes effect at `settle`.
  mutating func remove(_ booking: Booking.ID?, where isGone: (Demand) -> Bool) {
    guard let own = groups[booking] else { return }
    let left = own.filter { group in
      changed.insert(group)
      entries[group]?.demands.removeAll { $0.booking == booking && isGone($0) }
      return entries[group]?.demands.contains { $0.booking == booking } == true
    }
    groups[booking] = left.isEmpty ? nil : left
  }

  /// Brings the pool up to date.
  mutating func settle(_ timing: Timing) {
    guard timing != self.timing || !changed.isEmpty else { return }
    var stale = Array(changed)
    if timing != self.timing {
      for (group, entry) in entries
      where (entry.validity.start > timing.start || entry.validity.end <= timing.now)
        && !changed.contains(group)
      { stale.append(group) }
    }
    self.timing = timing
    changed = []
    var removed = [Claim]()
    var added = [Claim]()
    for group in stale {
      guard var entry = entries[group] else { continue }
      var fresh = timing.claims(of: entry.demands)
      let old = entry.claims
      let validity = timing.validity(of: entry.demands)
      guard fresh != old || validity != entry.validity || entry.demands.isEmpty else { continue }
      entry.claims = fresh
      entry.validity = validity
      entries[group] = entry.demands.isEmpty ? nil : entry
      // Both are in the same order, so an equal one is usually the last.
      for claim in old.reversed() {
        if let same = fresh.lastIndex(of: claim) {
          fresh.remove(at: same)
        } else {
          removed.append(claim)
        }
      }
      added += fresh
    }
    // In an order of their own, so that the same demands give the same plan.
    added.sort { ($0.period.start, $0.period.end) < ($1.period.start, $1.period.end) }
    pool.update(removing: removed, adding: added, from: timing.start)
  }

  func claims(during period: Period) -> [Claim] {
    entries.values.flatMap { $0.claims.filter { $0.period.overlaps(period) } }
  }

  /// The bookings that may not get what they wait for. It is derived, never stored.
  func bookingsAtRisk() -> [Booking.ID] {
    let isShort = pool.shortfall(
      during: Period(start: timing?.now ?? loadedFrom, end: Period.never))
    var bookings = Set<Booking.ID?>()
    for entry in entries.values {
      for claim in entry.claims where Self.isAtRisk(claim, isShort) {
        bookings.insert(claim.booking)
      }
    }
    return bookings.compactMap(\.self).sorted()
  }

  func threatens(_ booking: Booking.ID) -> Bool {
    let own = (groups[booking] ?? []).flatMap { entries[$0]?.claims ?? [] }.filter {
      $0.booking == booking
    }
    guard var span = Claim.span(of: own) else { return false }
    span.start = max(span.start, timing?.now ?? span.start)
    let isShort = pool.shortfall(during: span)
    return own.contains { Self.isAtRisk($0, isShort) }
  }

  private static func isAtRisk(_ claim: Claim, _ isShort: (Claim) -> Bool) -> Bool {
    claim.kind == .waiting && (claim.isPinInDoubt || isShort(claim))
  }

  @discardableResult
  private mutating func add(_ demand: Demand) -> Group {
    let group = demand.unit.map(Group.unit) ?? .booking(demand.booking)
    entries[group, default: Entry()].demands.append(demand)
    if let unit = demand.unit { lendability[unit] = demand.isUnitLendable }
    if groups[demand.booking]?.contains(group) != true {
      groups[demand.booking, default: []].append(group)
    }
    return group
  }
}
