import GearbusDatabase
import GearbusRules

/// Holds a booking against the room's rules and its availability, inside the write that will save it
/// or for a preview.
struct BookingChecks {
  let caller: RoomCaller
  let objections: Objections
  let borrowerRules: BorrowerRules
  let setAside: SetAside
  /// Nil for a preview.
  let history: HistoryStore?
  let bookingStore: BookingStore
  var admission: Admission
  /// The rules, or the `identity` of the breaches, that were settled when the booking was asked for.
  var waived: [String] = []

  /// The same, with refusals that name nobody and look for no other time, for trying many bookings.
  var brief: BookingChecks {
    var checks = self
    checks.admission.isBrief = true
    return checks
  }

  /// A booking that has no lines yet.
  func draft(during period: Period, notes: String?, given facts: BookingFacts) throws
    -> BookingRecord
  {
    BookingRecord(
      id: .unique(prefix: "bkg"), number: try bookingStore.nextNumber(in: facts.room.id),
      during: period, notes: notes, madeBy: caller.role, given: facts)
  }

  /// Takes a new or changed booking through every check, prices it, and notes it in history. A refusal
  /// writes nothing.
  func admit(
    _ booking: inout BookingRecord, replacing old: BookingRecord?, override: String?,
    atDesk: Bool = false, given facts: BookingFacts
  ) throws {
    try objections.attempt {
      try booking.requireAllowed(for: caller.role, changing: old, given: facts)
    }
    let rulebook = try borrowerRules.rulebookLoader.rulebook(on: booking, given: facts)
    let rules = RoomRules(
      for: booking, changing: old, atDesk: atDesk, under: rulebook, given: facts)
    // A closed day or a draw says more than a clash would.
    let first =
      try rules.timeBreaches() + setAside.drawBreaches(of: booking, replacing: old, given: facts)
    try raise(first, override: override)
    var (asksForMore, breaches) = try admission.admit(booking, replacing: old, given: facts)
    if asksForMore {
      breaches += try borrowerRules.demandBreaches(of: booking, by: rules, given: facts)
      breaches += try setAside.shareBreaches(
        of: booking, replacing: old, under: rulebook, given: facts)
    }
    try raise(breaches, override: override)
    try booking.settle(
      changing: old, asksForMore: asksForMore, by: caller.role, under: rulebook, given: facts)
    try record(first + breaches, override: override, on: booking)
    try record(booking, isNew: old == nil, given: facts)
  }

  /// The same for a booking that takes over gear which is out, and its due time with it.
  func admitPassed(
    _ booking: inout BookingRecord, from old: BookingRecord, override: String?,
    given facts: BookingFacts
  )
    throws
  {
    let rulebook = try borrowerRules.rulebookLoader.rulebook(on: booking, given: facts)
    let rules = RoomRules(for: booking, changing: nil, atDesk: true, under: rulebook, given: facts)
    // It takes the old loan's place in the pools.
    var successor = booking
    successor.id = old.id
    try enforce(
      borrowerRules.demandBreaches(of: booking, by: rules, given: facts)
        + setAside.shareBreaches(of: successor, replacing: nil, under: rulebook, given: facts),
      override: override,
      on: booking)
    try booking.settle(
      changing: nil, asksForMore: true, by: caller.role, under: rulebook, given: facts)
    try record(booking, isNew: true, given: facts)
  }

  /// A request that is confirmed has to fit still, and its borrower to be in good standing.
  func admitRequest(_ booking: BookingRecord, override: String?, given facts: BookingFacts) throws {
    try enforce(
      admission.admit(booking, replacing: nil, given: facts).breaches
        + borrowerRules.standingBreaches(of: booking, atDesk: false, given: facts),
      override: override, on: booking)
  }

  /// Whether the borrower may collect it just now.
  func requireGoodStanding(for booking: BookingRecord, override: String?, given facts: BookingFacts)
    throws
  {
    try enforce(
      borrowerRules.standingBreaches(of: booking, atDesk: true, given: facts), override: override,
      on: booking)
  }

  /// For the units that a step at the desk has chosen or handed over.
  func admit(_ booking: BookingRecord, after step: DeskStep, override: String?) throws {
    try enforce(
      admission.admitAtDesk(booking, replacing: step.before, given: step.facts)
        + earlyBreaches(of: booking, after: step), override: override,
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

  /// Gear that leaves before its booking's start is away in a time that nobody has asked about.
  private func earlyBreaches(of booking: BookingRecord, after step: DeskStep) throws -> [Breach] {
    func quantityOut(on booking: BookingRecord) -> Int {
      booking.lines.reduce(0) { $0 + $1.quantity { $0 == .out } }
    }
    let facts = step.facts
    guard facts.now < booking.period.start, quantityOut(on: booking) > quantityOut(on: step.before)
    else { return [] }
    var booked = booking
    booked.changePieces { piece, _ in if piece.stage.isWaiting { piece.stage = .released } }
    var early = booked
    early.period.start = facts.now
    let rulebook = try borrowerRules.rulebookLoader.rulebook(on: early, given: facts)
    return try setAside.drawBreaches(of: early, replacing: booked, given: facts)
      + setAside.shareBreaches(of: early, replacing: booked, under: rulebook, given: facts)
  }

  private func record(_ booking: BookingRecord, isNew: Bool, given facts: BookingFacts) throws {
    let gear = booking.lines.filter { $0.partOf == nil }.map {
      "\($0.quantity) × \(facts.name(of: $0))"
    }
    try history?.record(
      isNew ? .created : .changed, on: booking,
      note: "\(booking.period.words(in: facts.room.zone)): \(gear.joined(separator: ", "))")
  }

  /// Raises the breaches, or with a reason from staff records them.
  private func enforce(_ breaches: [Breach], override: String?, on booking: BookingRecord) throws {
    try raise(breaches, override: override)
    try record(breaches, override: override, on: booking)
  }

  private func raise(_ breaches: [Breach], override: String?) throws {
    try objections.raise(
      breaches.filter { !waived.contains($0.rule) && !waived.contains($0.identity) },
      override: override, by: caller.role)
  }

  private func record(_ breaches: [Breach], override: String?, on booking: BookingRecord) throws {
    guard let override, !breaches.isEmpty else { return }
    try history?.record(.overridden, on: booking, note: breaches.note(overriddenFor: override))
  }
}

extension [Breach] {
  func note(overriddenFor reason: String) -> String {
    "\(map(\.rule).withoutRepeats.joined(separator: ", ")): \(reason)"
  }
}

extension ServiceError {
  /// Whether it says no to a request, rather than that the service is in trouble.
  var isRefusal: Bool { [.conflict, .invalid, .notFound, .forbidden, .tooLarge].contains(status) }

  /// A booking's refusal for somebody who has no request before them, and so no use for its fields' names.
  var plainMessage: String {
    guard let field = details["field"]?.string else { return message }
    return message.replacing(
      "`\(field)` ", with: ["from": "The start ", "to": "The end "][field] ?? "", maxReplacements: 1
    )
  }
}
