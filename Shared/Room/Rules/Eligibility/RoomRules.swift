import Foundation
import GearbusContracts
import GearbusMessaging

/// The room's own rules for a booking. Only what differs from the old booking is held against it.
package struct RoomRules {
  /// Which of a booking's models are kept for some people.
  package struct Restrictions {
    /// Those that the borrower may not take for the booking's period.
    package var closed: Set<GearModel.ID>
    /// Those that are not for everybody, whether or not the borrower may take them.
    package var restricted: Set<GearModel.ID>

    package init(closed: Set<GearModel.ID> = [], restricted: Set<GearModel.ID> = []) {
      self.closed = closed
      self.restricted = restricted
    }
  }

  private let booking: BookingRecord
  private let old: BookingRecord?
  private let facts: BookingFacts
  private let atDesk: Bool
  private let modelRules: ModelRules

  /// With `atDesk` the borrower stands at the desk, which is therefore open and needs no notice.
  package init(
    for booking: BookingRecord, changing old: BookingRecord?, atDesk: Bool,
    under rulebook: Rulebook = .empty, given facts: BookingFacts
  ) {
    self.booking = booking
    self.old = old
    self.facts = facts
    self.atDesk = atDesk
    modelRules = ModelRules(booking: booking, old: old, rulebook: rulebook, facts: facts)
  }

  private var room: Room { facts.room }
  private var person: Person { facts.person }

  /// Whether any rule of this room looks at the borrower's other bookings.
  package var needsOtherBookings: Bool {
    room.blocksOverdue || room.bookingsPerPerson != nil || room.piecesPerPerson != nil
      || room.balanceLimit != nil || pastThatCounts != nil || !modelRules.rulebook.rules.isEmpty
  }

  /// For how long before the booking, or before now, loans that have ended still count. Nil if none do.
  package var pastThatCounts: Duration? { room.pastThatCounts(under: modelRules.rulebook.rules) }

  /// Opening hours, closed days, the horizon and the longest loan.
  package func timeBreaches() -> [Breach] {
    let period = booking.period
    let zone = room.zone
    var breaches: [Breach?] = []
    if period.start != old?.period.start, !atDesk {
      breaches.append(closure(at: period.start, field: "from"))
      if let days = room.horizonDays, period.start > facts.now + .days(days) {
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
      let limit = lengthInWords(hours: hours)
      breaches.append(
        Breach(
          "longest-loan", field: "to",
          "makes the loan longer than the \(limit) that this room allows"))
    }
    return breaches.compactMap(\.self)
  }

  /// For a booking that asks for more than it had: notice, who may take what, and how much.
  /// `others` are the borrower's other bookings that are open, have a balance, or have just ended.
  package func demandBreaches(others: [BookingRecord], restrictions: Restrictions) throws
    -> [Breach]
  {
    let counted = countedAlong(others)
    var breaches =
      try standingBreaches(others: others) + accessBreaches(restrictions)
      + limitBreaches(others: counted.filter { $0.holdsGear(at: facts.now) })
      + joinedLoanBreaches(others: counted)
    let isOnlyExtended =
      old.map { $0.period.start == booking.period.start && $0.lines == booking.lines } ?? false
    let needsNotice = !atDesk && !isOnlyExtended && !booking.hasCrossedDesk
    if room.noticeMinutes > 0, needsNotice,
      booking.period.start < facts.now + .minutes(room.noticeMinutes)
    {
      let notice = lengthInWords(minutes: room.noticeMinutes)
      breaches.append(
        Breach("notice", field: "from", "is too soon: this room needs \(notice) of notice"))
    }
    return try breaches + modelRules.demandBreaches(others: counted, needsNotice: needsNotice)
  }

  /// Whether the person may borrow at all just now.
  package func standingBreaches(others: [BookingRecord]) throws -> [Breach] {
    var breaches =
      person.block.map {
        [Breach("block", ServiceError(.conflict, "\(person.name) may not borrow: \($0)"))]
      } ?? []
    if room.blocksOverdue,
      let late = others.first(where: { $0.isOverdue(at: facts.now) })
    {
      breaches.append(
        Breach(
          "overdue",
          ServiceError(
            .conflict, "\(person.name) may not borrow while booking \(late.number) is overdue.")))
    }
    if let limit = room.balanceLimit, case let owed = others.owed(in: room, at: facts.now),
      owed > limit
    {
      let format = room.currency.format
      breaches.append(
        Breach(
          "balance",
          ServiceError(
            .conflict,
            "\(person.name) owes \(format(owed)), and may not borrow while that is more than \(format(limit))."
          )))
    }
    return try breaches + modelRules.standingBreaches(others: countedAlong(others), atDesk: atDesk)
  }

  static func joinedLoan(_ loan: Period, in room: Room) -> String {
    "Bookings that follow one another count as one loan, which would run \(loan.words(in: room.zone))."
  }

  /// An instructor's own loans, and the lessons of each class, count apart.
  private func countedAlong(_ others: [BookingRecord]) -> [BookingRecord] {
    others.filter { $0.lesson == booking.lesson }
  }

  /// The longest loan, for a model that the borrower also has just before or after.
  private func joinedLoanBreaches(others: [BookingRecord]) -> [Breach] {
    guard let hours = room.longestLoanHours,
      booking.period.clockLength(in: room.zone) <= .hours(hours)
    else { return [] }
    for model in booking.models.withoutRepeats {
      func lines(on booking: BookingRecord) -> [BookingRecord.Line] {
        booking.lines.filter { $0.model == model && $0.kind != .consumable }
      }
      let loan = Holdings(on: others, at: facts.now, lines: lines).loan(
        around: booking.period, in: room)
      guard loan.clockLength(in: room.zone) > .hours(hours),
        !booking.growth(over: old, lines: lines).isEmpty
      else { continue }
      let message =
        "\(person.name) would have \((facts.models[model]?.name ?? "").quoted) for longer than the \(lengthInWords(hours: hours)) that this room allows. \(Self.joinedLoan(loan, in: room))"
      return [
        Breach(
          "longest-loan",
          ServiceError(.conflict, message, details: ["model": .string(model.description)]))
      ]
    }
    return []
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

  private func accessBreaches(_ restrictions: Restrictions) -> [Breach] {
    let had = Dictionary(
      uniqueKeysWithValues: (old?.period.contains(booking.period) == true ? old?.lines ?? [] : [])
        .map { ($0.id, $0.quantity) })
    // Whoever is given a kit that is kept for some is given its parts. An open kit opens nothing.
    let grantedKits = booking.lines.filter {
      $0.kind == .kit && $0.model.map(restrictions.restricted.contains) == true
    }.map(\.id)
    return booking.lines.compactMap { line in
      guard let model = line.model, line.quantity > had[line.id] ?? 0,
        !grantedKits.contains(line.partOf ?? 0),
        restrictions.closed.contains(model)
      else { return nil }
      return Breach(
        "access",
        ServiceError(
          .conflict,
          "\(facts.name(of: line).quoted) is not open to \(person.name) then, by renter type or class.",
          details: ["model": .string(model.description)]
        ))
    }
  }

  private func limitBreaches(others: [BookingRecord]) -> [Breach] {
    guard booking.lesson == nil else { return [] }
    let name = person.name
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
    var use = PeakUse()
    for each in others + [booking] {
      // A kit counts by its parts. Consumables and spaces do not count.
      let pieces = each.lines.filter { $0.kind == .tagged || $0.kind == .counted }.reduce(0) {
        $0 + $1.quantity { $0.isWaiting || $0 == .out }
      }
      let period = Period(
        start: each.period.start, end: max(each.period.end, facts.now + .minutes(1)))
      if period.overlaps(booking.period) { use.add(pieces, during: period) }
    }
    let peak = use.peak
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
