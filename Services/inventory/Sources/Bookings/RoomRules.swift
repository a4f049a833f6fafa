import GearbusDatabase

/// A room rule that a booking goes against. Staff may override it, with a reason.
struct Breach {
  let rule: String
  let refusal: ServiceError

  init(_ rule: String, _ refusal: ServiceError) {
    var refusal = refusal
    refusal.details["rule"] = .string(rule)
    self.rule = rule
    self.refusal = refusal
  }

  init(_ rule: String, field: String, _ problem: String) {
    self.init(rule, ServiceError(.conflict, field: field, problem))
  }
}

extension Ledger {
  /// Throws the first breach, or with a reason from staff records them all.
  func enforce(_ breaches: [Breach], override: String?, on booking: BookingRecord) throws {
    if override != nil { try requireStaff(for: "override") }
    guard let first = breaches.first else { return }
    guard let override else { throw first.refusal }
    try record(
      .overridden, on: booking,
      note: "\(breaches.map(\.rule).withoutRepeats.joined(separator: ", ")): \(override)")
  }
}

/// The room's own rules for a booking. Only what differs from `old` is held against it.
struct RoomRules {
  let ledger: Ledger
  let room: Room
  let booking: BookingRecord
  let old: BookingRecord?
  /// Whether the borrower stands at the desk, which is therefore open and needs no notice.
  var atDesk = false

  /// Opening hours, closed days, the horizon and the longest loan.
  func timeBreaches() -> [Breach] {
    let period = booking.period
    let zone = room.zone
    var breaches: [Breach?] = []
    if period.start != old?.period.start, !atDesk {
      breaches.append(closure(at: period.start, field: "from"))
      if let days = room.horizonDays, period.start > ledger.now + .days(days) {
        breaches.append(
          Breach(
            "horizon", field: "from",
            "is more than \(counted(days, "day")) ahead, which is as far as this room takes bookings"
          ))
      }
    }
    if period.end != old?.period.end, let end = period.closedEnd {
      breaches.append(closure(at: end, field: "to"))
    }
    if let hours = room.longestLoanHours,
      period.clockLength(in: zone) > max(.hours(hours), old?.period.clockLength(in: zone) ?? .zero)
    {
      let limit = hours % 24 == 0 ? counted(hours / 24, "day") : counted(hours, "hour")
      breaches.append(
        Breach(
          "longest-loan", field: "to",
          "makes the loan longer than the \(limit) that this room allows"))
    }
    return breaches.compactMap(\.self)
  }

  /// For a booking that asks for more than it had: notice, who may take what, and how much.
  func demandBreaches() throws -> [Breach] {
    var breaches = try standingBreaches() + accessBreaches() + limitBreaches()
    let isOnlyExtended =
      old.map { $0.period.start == booking.period.start && $0.lines == booking.lines } ?? false
    if room.noticeMinutes > 0, !atDesk, !isOnlyExtended, !booking.hasCrossedDesk,
      booking.period.start < ledger.now + .minutes(room.noticeMinutes)
    {
      let notice =
        room.noticeMinutes % 60 == 0
        ? counted(room.noticeMinutes / 60, "hour") : counted(room.noticeMinutes, "minute")
      breaches.append(
        Breach("notice", field: "from", "is too soon: this room needs \(notice) of notice"))
    }
    return breaches
  }

  /// Whether the person may borrow at all just now.
  func standingBreaches() throws -> [Breach] {
    let person = try ledger.person(booking.person)
    var breaches =
      person.block.map {
        [Breach("block", ServiceError(.conflict, "\(person.name) may not borrow: \($0)"))]
      } ?? []
    if room.blocksOverdue,
      let late = try ledger.all(
        BookingRecord.self,
        where:
          "person = \(person.id) AND status = 'out' AND ends <= \(ledger.now) AND id <> \(booking.id)"
      ).first
    {
      breaches.append(
        Breach(
          "overdue",
          ServiceError(
            .conflict, "\(person.name) may not borrow while booking \(late.number) is overdue.")))
    }
    return breaches
  }

  private func closure(at moment: Timestamp, field: String) -> Breach? {
    let isEnd = field == "to"
    guard !room.isOpen(at: moment, isEnd: isEnd) else { return nil }
    let local = moment.in(room.zone)
    let hours = room.hours(on: local.day).map { "\($0.lowerBound) to \($0.upperBound)" }.joined(
      separator: " and ")
    let next =
      room.nextOpening(from: moment, isEnd: isEnd).map {
        " It next opens \($0.in(room.zone).dayAndMinute)."
      } ?? ""
    return hours.isEmpty
      ? Breach(
        room.closedDays.contains(local.day) ? "closed-day" : "opening-hours", field: field,
        "falls on \(local.day), when the room is closed.\(next)")
      : Breach(
        "opening-hours", field: field,
        "is \(local.dayAndMinute), and on that day the room is open \(hours).\(next)")
  }

  private func accessBreaches() throws -> [Breach] {
    let person = try ledger.person(booking.person)
    // Most rooms keep nothing for anybody.
    let isRestricted = try booking.lines.compactMap(\.model).contains {
      try !ledger.model($0).renterTypes.isEmpty
    }
    guard try isRestricted || ledger.exists("classes WHERE archived = 0 AND room = \(room.id)")
    else { return [] }
    let open = try ledger.modelsOpen(to: person, in: room, during: booking.period)
    let had = Dictionary(
      uniqueKeysWithValues: (old?.period.contains(booking.period) == true ? old?.lines ?? [] : [])
        .map { ($0.id, $0.quantity) })
    // Whoever is given a kit that is kept for some is given its parts. An open kit opens nothing.
    let grantedKits = try booking.lines.filter {
      try $0.kind == .kit
        && !ledger.exists("models WHERE id = \($0.model) AND \(Ledger.unrestrictedModels)")
    }.map(\.id)
    return try booking.lines.compactMap { line in
      guard line.model != nil, line.quantity > had[line.id] ?? 0,
        !grantedKits.contains(line.partOf ?? 0),
        try !ledger.exists("models WHERE id = \(line.model) AND (\(open))")
      else { return nil }
      return Breach(
        "access",
        ServiceError(
          .conflict,
          "\(try ledger.name(of: line).quoted) is not open to \(person.name) then, by renter type or class."
        ))
    }
  }

  private func limitBreaches() throws -> [Breach] {
    guard room.bookingsPerPerson != nil || room.piecesPerPerson != nil else { return [] }
    let name = try ledger.person(booking.person).name
    let others = try ledger.openBookings(of: booking.person).filter { $0.id != booking.id }
    var breaches: [Breach] = []
    if old == nil, let limit = room.bookingsPerPerson, others.count >= limit {
      breaches.append(
        Breach(
          "bookings-per-person",
          ServiceError(
            .conflict,
            "\(name) has \(counted(others.count, "open booking")), and this room allows \(limit)."))
      )
    }
    let claims = (others + [booking]).map { booking in
      // A kit counts by its parts. Consumables and spaces do not count.
      let pieces = booking.lines.filter { $0.kind == .tagged || $0.kind == .counted }.reduce(0) {
        $0 + $1.quantity { $0.isWaiting || $0 == .out }
      }
      return Claim(
        period: Period(
          start: booking.period.start, end: max(booking.period.end, ledger.now + .minutes(1))),
        quantity: pieces)
    }
    let peak = Claim.peak(of: claims, during: booking.period)
    if let limit = room.piecesPerPerson, peak > limit {
      breaches.append(
        Breach(
          "pieces-per-person",
          ServiceError(
            .conflict,
            "\(name) would have \(peak) pieces at one time, and this room allows \(limit).")))
    }
    return breaches
  }
}
