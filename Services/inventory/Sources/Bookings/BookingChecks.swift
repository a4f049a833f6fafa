import GearbusDatabase
import GearbusRules

/// Holds a booking against the room's rules and its availability, inside the write that will save it
/// or for a preview.
struct BookingChecks {
  let caller: RoomCaller
  let objections: Objections
  let modelAccess: ModelAccess
  /// Nil for a preview.
  let history: HistoryStore?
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
    try objections.attempt {
      try booking.requireAllowed(for: caller.role, changing: old, given: facts)
    }
    let rules = RoomRules(for: booking, changing: old, atDesk: atDesk, given: facts)
    // A closed day says more than a clash on it would.
    try enforce(rules.timeBreaches(), override: override, on: booking)
    var (asksForMore, breaches) = try admission.admit(booking, replacing: old, given: facts)
    if asksForMore { breaches += try demandBreaches(of: booking, by: rules, given: facts) }
    try enforce(breaches, override: override, on: booking)
    try settle(&booking, replacing: old, asksForMore: asksForMore, given: facts)
  }

  /// The same for a booking that takes over gear which is out, and its due time with it.
  func admitPassed(_ booking: inout BookingRecord, override: String?, given facts: BookingFacts)
    throws
  {
    let rules = RoomRules(for: booking, changing: nil, atDesk: true, given: facts)
    try enforce(
      demandBreaches(of: booking, by: rules, given: facts), override: override, on: booking)
    try settle(&booking, replacing: nil, asksForMore: true, given: facts)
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
    // An over-booked model goes to whoever comes first, but not beyond what there is.
    for id in booking.pooledModels {
      guard let model = step.facts.models[id], model.kind == .consumable else { continue }
      let gone =
        booking.quantity(of: id) { $0 == .used } - step.before.quantity(of: id) { $0 == .used }
      guard gone > model.stock ?? 0 else { continue }
      try objections.raise(
        ServiceError(
          .conflict,
          "Not enough \(model.name.quoted): \(gone) asked for, and the room has \(model.stock ?? 0).",
          details: ["model": .string(id.description), "clashes": []]))
    }
  }

  private func settle(
    _ booking: inout BookingRecord, replacing old: BookingRecord?, asksForMore: Bool,
    given facts: BookingFacts
  ) throws {
    try booking.settle(changing: old, asksForMore: asksForMore, by: caller.role, given: facts)
    let gear = booking.lines.filter { $0.partOf == nil }.map {
      "\($0.quantity) × \(facts.name(of: $0))"
    }
    try history?.record(
      old == nil ? .created : .changed, on: booking,
      note: "\(booking.period.words(in: facts.room.zone)): \(gear.joined(separator: ", "))")
  }

  private func demandBreaches(
    of booking: BookingRecord, by rules: RoomRules, given facts: BookingFacts
  ) throws -> [Breach] {
    try rules.demandBreaches(
      others: others(than: booking, for: rules, in: facts.room),
      restrictions: modelAccess.restrictions(on: booking, given: facts))
  }

  private func standingBreaches(of booking: BookingRecord, given facts: BookingFacts) throws
    -> [Breach]
  {
    let rules = RoomRules(for: booking, changing: booking, atDesk: false, given: facts)
    return try rules.standingBreaches(others: others(than: booking, for: rules, in: facts.room))
  }

  private func others(than booking: BookingRecord, for rules: RoomRules, in room: Room) throws
    -> [BookingRecord]
  {
    guard rules.needsOtherBookings else { return [] }
    let open = try bookingStore.openBookings(of: booking.person)
    let known = Set(open.map(\.id))
    let owing = try room.balanceLimit == nil ? [] : bookingStore.owing(by: booking.person)
    return (open + owing.filter { !known.contains($0.id) }).filter { $0.id != booking.id }
  }

  /// Raises the breaches, or with a reason from staff records them.
  private func enforce(_ breaches: [Breach], override: String?, on booking: BookingRecord) throws {
    try objections.raise(breaches, override: override, by: caller.role)
    guard let override, !breaches.isEmpty else { return }
    try history?.record(
      .overridden, on: booking,
      note: "\(breaches.map(\.rule).withoutRepeats.joined(separator: ", ")): \(override)")
  }
}
