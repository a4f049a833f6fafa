import GearbusDatabase
import GearbusRules

/// Which bookings may not get what they wait for of one model. It is derived, never stored.
struct Risk {
  private let pool: Pool
  private let isOverBooked: Bool

  init(_ pool: Pool) {
    self.pool = pool
    isOverBooked = !UnitAssignment.exists(for: pool.claims, units: pool.size)
  }

  var bookings: [Booking.ID] {
    pool.claims.filter { $0.kind == .waiting && (isOverBooked || $0.isDisplaced) }.compactMap(
      \.booking
    ).withoutRepeats.filter(threatens)
  }

  func threatens(_ booking: Booking.ID) -> Bool {
    func isOwn(_ claim: Claim) -> Bool { claim.kind == .waiting && claim.booking == booking }
    let own = pool.claims.filter(isOwn)
    return own.contains(where: \.isDisplaced)
      || (isOverBooked
        && !Pool(size: pool.size, claims: pool.claims.filter { !isOwn($0) }).fits(own))
  }
}
