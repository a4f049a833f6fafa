import GearbusDatabase
import GearbusRules

/// Holds a booking against the room's rules and its availability, inside the write that will save it.
struct BookingChecks {
  let caller: RoomCaller
  let modelAccess: ModelAccess
  let history: HistoryStore
  let bookingStore: BookingStore
  let admission: Admission

  /// A booking that has no lines yet.
  func draft(during period: Period, notes: String?, given facts: BookingFacts) throws
    -> BookingRecord
  {
    BookingRecord(
      id: .unique(prefix: "bkg"), number: try bookingStore.nextNumber(in: facts.room.id),
      during: period, notes: notes, madeBy: caller.role, given: facts)
  }

  /// Takes a new or changed booking through every check, prices it, and notes it in history.
  func admit(
    _ booking: inout BookingRecord, replacing old: BookingRecord?, override: String?,
    atDesk: Bool = false, given facts: BookingFacts
  ) throws {
    try booking.requireAllowed(for: caller.role, changing: old, given: facts)
    let rules = RoomRules(for: booking, changing: old, atDesk: atDesk, given: facts)
    // A closed day says more than a clash on it would.
    try enforce(rules.timeBreaches(), override: override, on: booking)
    var (asksForMore, breaches) = try admission.admit(booking, replacing: old, given: facts)
    if asksForMore {
      breaches += try rules.demandBreaches(
        others: others(than: booking, for: rules),
        restrictions: modelAccess.restrictions(on: booking, given: facts))
    }
    try enforce(breaches, override: override, on: booking)
    try booking.settle(changing: old, asksForMore: asksForMore, by: caller.role, given: facts)
    let gear = booking.lines.filter { $0.partOf == nil }.map {
      "\($0.quantity) × \(facts.name(of: $0))"
    }
    try history.record(
      old == nil ? .created : .changed, on: booking,
      note: "\(booking.period.words(in: facts.room.zone)): \(gear.joined(separator: ", "))")
  }

  /// A request that is confirmed has to fit still, and its borrower to be in good standing.
  func admitRequest(_ booking: BookingRecord, override: String?, given facts: BookingFacts) throws {
    try enforce(
      admission.admit(booking, replacing: nil, given: facts).breaches
        + standingBreaches(of: booking, given: facts),
      override: override, on: booking)
  }

  /// Whether the borrower may borrow at all just now.
  func requireGoodStanding(for booking: BookingRecord, override: String?, given facts: BookingFacts)
    throws
  {
    try enforce(standingBreaches(of: booking, given: facts), override: override, on: booking)
  }

  /// For the units that a step at the desk has chosen or handed over.
  func admit(_ booking: BookingRecord, after step: DeskStep, override: String?) throws {
    try enforce(
      admission.admitAtDesk(booking, replacing: step.before, given: step.facts), override: override,
      on: booking)
  }

  private func standingBreaches(of booking: BookingRecord, given facts: BookingFacts) throws
    -> [Breach]
  {
    let rules = RoomRules(for: booking, changing: booking, atDesk: false, given: facts)
    return try rules.standingBreaches(others: others(than: booking, for: rules))
  }

  private func others(than booking: BookingRecord, for rules: RoomRules) throws -> [BookingRecord] {
    try rules.needsOtherBookings
      ? bookingStore.openBookings(of: booking.person).filter { $0.id != booking.id } : []
  }

  /// Throws the first breach, or with a reason from staff records them all.
  private func enforce(_ breaches: [Breach], override: String?, on booking: BookingRecord) throws {
    if override != nil { try caller.requireStaff(for: "override") }
    guard let first = breaches.first else { return }
    guard let override else { throw first.refusal }
    try history.record(
      .overridden, on: booking,
      note: "\(breaches.map(\.rule).withoutRepeats.joined(separator: ", ")): \(override)")
  }
}
