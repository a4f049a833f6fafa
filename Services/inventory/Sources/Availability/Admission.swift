import GearbusDatabase

/// Applies the availability rule to a booking, inside the transaction that will save it. Every
/// path that adds or moves gear comes through here.
struct Admission {
  private static let clashesNamed = 5

  let ledger: Ledger
  let room: Room

  /// Throws `conflict`, naming the clash, unless the booking fits. A line that asks for no more
  /// than it had in `old` is not checked, so a reduction is allowed even in an over-booked pool.
  /// Returns whether any line asks for more.
  @discardableResult
  func admit(_ booking: BookingRecord, replacing old: BookingRecord?) throws -> Bool {
    var asksForMore = false
    for line in booking.lines {
      let wanted = claims(of: booking, on: line.model)
      if Self.isCovered(wanted, by: old.map { claims(of: $0, on: line.model) } ?? []) { continue }
      asksForMore = true
      let pool = try pool(for: line, of: booking, from: wanted.map(\.period.start).min())
      guard pool.fits(wanted) else { throw try refusal(of: wanted, on: line, in: pool) }
    }
    return asksForMore
  }

  /// As `admit`, for gear that is crossing the desk now. In a pool that is over-booked, because a
  /// unit broke or is late, whoever comes first within their own period still gets what is there.
  func admitPickUp(_ booking: BookingRecord, replacing old: BookingRecord) throws {
    for (line, oldLine) in zip(booking.lines, old.lines) where line != oldLine {
      let pool = try pool(for: line, of: booking, from: ledger.now)
      let wanted = claims(of: booking, on: line.model)
      guard !pool.fits(wanted) else { continue }
      let early = Period(start: ledger.now, end: booking.period.start)
      guard pool.pinClash(with: wanted) == nil, !pool.fits(claims(of: old, on: line.model)),
        early.isEmpty || pool.fits(wanted.compactMap { $0.clipped(to: early) })
      else { throw try refusal(of: wanted, on: line, in: pool) }
    }
  }

  private func pool(for line: BookingRecord.Line, of booking: BookingRecord, from start: Timestamp?)
    throws -> Pool
  {
    try ledger.pool(
      of: ledger.model(line.model, field: "lines"), from: start ?? ledger.now, without: booking.id)
  }

  private func claims(of booking: BookingRecord, on model: GearModel.ID) -> [Claim] {
    let now = ledger.now
    return (booking.lines.first { $0.model == model }?.holds ?? []).compactMap { hold in
      var period = booking.period
      switch hold.stage {
      case .out: period = Period(start: now, end: max(period.end, now + .milliseconds(1)))
      // Once a loan has begun, its past is not in question any more.
      case .held: period.start = booking.status == .out ? max(period.start, now) : period.start
      case .back, .released: return nil
      }
      return period.isEmpty ? nil : Claim(period: period, quantity: hold.quantity, unit: hold.unit)
    }
  }

  private static func isCovered(_ wanted: [Claim], by had: [Claim]) -> Bool {
    Dictionary(grouping: wanted, by: \.period).allSatisfy { period, claims in
      let covering = had.filter { $0.period.contains(period) }
      return Set(claims.compactMap(\.unit)).isSubset(of: covering.compactMap(\.unit))
        && Claim.peak(of: wanted, during: period) <= covering.reduce(0) { $0 + $1.quantity }
    }
  }

  private func refusal(of wanted: [Claim], on line: BookingRecord.Line, in pool: Pool) throws
    -> ServiceError
  {
    let span = wanted.reduce(wanted[0].period) {
      Period(start: min($0.start, $1.period.start), end: max($0.end, $1.period.end))
    }
    let (quantity, free) = (wanted.reduce(0) { $0 + $1.quantity }, pool.free(during: span))
    let pinned = pool.pinClash(with: wanted)
    let (name, when) = (line.modelName.quoted, span.words(in: room.zone))
    var sentences: [String] =
      if let tag = line.holds.first(where: { $0.unit != nil && $0.unit == pinned?.unit })?.tag {
        ["\(tag) (\(name)) is not free \(when)."]
      } else if quantity > pool.size {
        ["Not enough \(name): \(quantity) asked for, and the room has \(pool.size) to lend."]
      } else if free < quantity {
        ["Not enough \(name) \(when): \(quantity) asked for, \(free) of \(pool.size) free."]
      } else {
        [
          "Those units of \(name) are needed \(when), so that another booking can keep one unit throughout."
        ]
      }
    let others = Dictionary(
      grouping: pinned.map { [$0] } ?? pool.claims.filter { $0.period.overlaps(span) },
      by: \.booking)
    var clashes: [JSONValue] = []
    for id in others.keys.compactMap(\.self).sorted().prefix(Self.clashesNamed) {
      let clash = try describe(id, claims: others[id] ?? [])
      sentences.append(clash.sentence)
      clashes.append(clash.facts)
    }
    if others.count > Self.clashesNamed {
      sentences.append("So do \(others.count - Self.clashesNamed) more.")
    }
    return ServiceError(
      .conflict, sentences.joined(separator: " "),
      details: [
        "model": .string(line.model.description), "modelName": .string(line.modelName),
        "requested": .integer(Int64(quantity)),
        "free": .integer(Int64(free)), "clashes": .array(clashes),
      ])
  }

  /// Only staff learn whose booking it is.
  private func describe(_ id: Booking.ID, claims: [Claim]) throws -> (
    sentence: String, facts: JSONValue
  ) {
    let (other, isStaff) = (try ledger.outline(of: id), ledger.caller.isStaff)
    let quantity = claims.reduce(0) { $0 + $1.quantity }
    let state =
      claims.contains { $0.period.end > other.period.end }
      ? ", and is overdue"
      : claims.contains { $0.period.start < other.period.start } ? ", and has collected early" : ""
    var facts: [String: JSONValue] = [
      "number": .integer(Int64(other.number)), "quantity": .integer(Int64(quantity)),
      "from": .string(other.period.start.in(room.zone).description),
      "to": other.period.closedEnd.map { .string($0.in(room.zone).description) } ?? .null,
    ]
    if isStaff {
      (facts["booking"], facts["personName"]) = (.string(id.description), .string(other.person))
    }
    let who = isStaff ? " (\(other.person))" : ""
    return (
      "Booking \(other.number)\(who) has \(quantity) \(other.period.words(in: room.zone))\(state).",
      .object(facts)
    )
  }
}
