import Foundation
import GearbusContracts
import GearbusMessaging

/// Holds a booking against the rules for its models and categories. A rule has a say only if the
/// booking asks for more of its gear than the old one did.
struct ModelRules {
  let booking: BookingRecord
  let old: BookingRecord?
  let rulebook: Rulebook
  let facts: BookingFacts

  private var room: Room { facts.room }
  private var name: String { facts.person.name }

  /// `others` are the borrower's bookings that count along with this one.
  func demandBreaches(others: [BookingRecord], atDesk: Bool, needsNotice: Bool) throws -> [Breach] {
    try rulebook.rules.flatMap { rule -> [Breach] in
      var windows = try growth(under: rule)
      guard !windows.isEmpty else { return [] }
      var own = booking
      if old != nil, booking.period.end <= facts.now {
        // What is added to a loan that is overdue counts from now.
        own.period.end = facts.now + .minutes(1)
        windows.append(Period(start: facts.now, end: own.period.end))
      }
      let holdings = try Holdings(on: others + [own], at: facts.now) {
        try lines(on: $0, under: rule)
      }
      let around = try Holdings(on: others, at: facts.now) { try lines(on: $0, under: rule) }
      let problems: KeyValuePairs<String, String?> = [
        "training": untrained(for: rule),
        "most-at-once": tooMany(windows.map(holdings.peak).max() ?? 0, for: rule),
        "longest-loan": rule.longestLoanHours.flatMap { tooLong(around, hours: $0) },
        "hours-per-week": rule.hoursPerWeek.flatMap {
          tooMuchTime(holdings, in: windows, hours: $0)
        },
        "extensions": try rule.mostExtensions.flatMap { limit in
          try extensionsUsed(under: rule, others: atDesk ? [] : others, around).flatMap {
            extendedTooOften($0, limit: limit)
          }
        },
        "notice": needsNotice ? rule.noticeMinutes.flatMap(tooSoon) : nil,
      ]
      return try breaches(problems, of: rule)
    }
  }

  /// A training on which the booking was granted has to hold still. At the desk, gear that is out
  /// beyond its own booking's time, or this booking's being collected early, must not lead to too many.
  func standingBreaches(others: [BookingRecord], atDesk: Bool) throws -> [Breach] {
    try rulebook.rules.flatMap { rule -> [Breach] in
      func quantity(on bookings: [BookingRecord], _ isCounted: (Booking.Stage) -> Bool) throws
        -> Int
      {
        try bookings.flatMap { try lines(on: $0, under: rule) }.reduce(0) {
          $0 + $1.quantity(isCounted)
        }
      }
      guard try quantity(on: [booking], \.isWaiting) > 0 else { return [] }
      let early = try breaches(
        ["longest-loan": atDesk ? rule.longestLoanHours.flatMap(tooEarly) : nil], of: rule)
      guard try growth(under: rule).isEmpty else { return early }
      let isRelied = booking.trainings?.contains { $0.matchKey == rule.training?.matchKey } == true
      let apart = atDesk ? others.filter { !$0.period.overlaps(booking.period) } : []
      let count =
        try quantity(on: apart, { $0 == .out }) == 0
        ? 0 : quantity(on: others + [booking]) { $0 == .out } + quantity(on: [booking], \.isWaiting)
      return try early
        + breaches(
          [
            "training": isRelied ? untrained(for: rule) : nil,
            "most-at-once": tooMany(count, for: rule),
          ], of: rule)
    }
  }

  /// The trainings that its gear needs and the borrower has.
  func trainingsReliedOn() throws -> [String] {
    try rulebook.rules.filter { try untrained(for: $0) == nil && !growth(under: $0).isEmpty }
      .compactMap(\.training)
  }

  /// A kit counts by those of its parts that the rule is for, and otherwise as itself.
  func lines(on booking: BookingRecord, under rule: LoanRule) throws -> [BookingRecord.Line] {
    let covered = try booking.lines.filter { line in
      try rule.model.map { $0 == line.model } ?? line.model.flatMap(facts.gear.model).map(
        rule.covers) ?? false
    }
    return covered.filter { kit in !covered.contains { $0.partOf == kit.id } }
  }

  /// How often the loan that this booking makes longer has been extended. Nil if it makes none longer.
  private func extensionsUsed(under rule: LoanRule, others: [BookingRecord], _ around: Holdings)
    throws -> Int?
  {
    guard !booking.extends(old) else { return old?.extensions ?? 0 }
    let loan = around.loan(around: booking.period, in: room)
    let joined = try others.filter {
      try $0.status.isOpen && $0.period.overlaps(loan) && !lines(on: $0, under: rule).isEmpty
    }
    guard let out = joined.filter({ $0.status == .out }).max(by: { $0.period.end < $1.period.end }),
      (joined + [old].compactMap(\.self)).allSatisfy({ $0.period.end < booking.period.end })
    else { return nil }
    return (out.extensions ?? 0) + joined.count { $0.period.end > out.period.end }
  }

  private func growth(under rule: LoanRule) throws -> [Period] {
    try booking.growth(over: old) { try lines(on: $0, under: rule) }
  }

  private func breaches(_ problems: KeyValuePairs<String, String?>, of rule: LoanRule) throws
    -> [Breach]
  {
    let model = try lines(on: booking, under: rule).last?.model
    return problems.compactMap { name, problem in problem.map { rule.breach(name, of: model, $0) } }
  }

  // Each of these gives the words that follow the rule's name, or nil if all is well.

  private func untrained(for rule: LoanRule) -> String? {
    guard let training = rule.training else { return nil }
    let needs = "needs the training \(training.quoted)"
    guard
      let record = rulebook.trainings.first(where: { $0.training.matchKey == training.matchKey })
    else { return "\(needs), which \(name) does not have." }
    guard let until = record.until?.in(room.zone), until < max(booking.period.end, facts.now) else {
      return nil
    }
    return
      "\(needs) for the whole loan, and that of \(name) \(until > facts.now ? "lapses" : "lapsed") at \(until.dayAndMinute)."
  }

  private func tooMany(_ count: Int, for rule: LoanRule) -> String? {
    let heads = max(1, rulebook.heads)
    guard let limit = rule.mostAtOnce, count > limit * heads else { return nil }
    let each = booking.lesson == nil ? "" : " for each of the lesson's \(counted(heads, "student"))"
    return "allows at most \(limit) at once\(each), and \(name) would have \(count)."
  }

  private func tooLong(_ others: Holdings, hours: Int) -> String? {
    let loan = others.loan(around: booking.period, in: room)
    guard loan.clockLength(in: room.zone) > .hours(hours) else { return nil }
    return "allows a loan of up to \(lengthInWords(hours: hours))."
      + (loan == booking.period ? "" : " \(RoomRules.joinedLoan(loan, in: room))")
  }

  private func tooMuchTime(_ holdings: Holdings, in windows: [Period], hours: Int) -> String? {
    for window in windows {
      let day = window.start.in(room.zone).day
      let first = day.adding(days: -(Weekday.known.firstIndex(of: day.weekday) ?? 0))
      // A loan that reaches into a third week fills the second.
      for monday in [first, first.adding(days: 7)] {
        let week = Period(
          start: room.period(of: monday).start, end: room.period(of: monday.adding(days: 6)).end)
        let time = holdings.time(within: week, in: room)
        guard week.overlaps(window), time > .hours(hours) else { continue }
        return
          "allows \(counted(hours, "hour")) a week, and \(name) would have \(Int((time / .hours(1)).rounded(.up))) in the week from Monday \(monday)."
      }
    }
    return nil
  }

  private func extendedTooOften(_ used: Int, limit: Int) -> String? {
    guard used >= limit else { return nil }
    return
      (limit == 0
      ? "allows no extension."
      : "allows \(counted(limit, "extension")), and this loan has had \(used).")
      + (booking.extends(old)
        ? "" : " A booking that follows on a loan which is out counts as one.")
  }

  private func tooEarly(hours: Int) -> String? {
    let loan = Period(start: facts.now, end: booking.period.end)
    guard booking.period.start > facts.now + .days(1),
      loan.clockLength(in: room.zone) > .hours(hours)
    else { return nil }
    return
      "allows a loan of up to \(lengthInWords(hours: hours)), and this booking starts only at \(booking.period.start.in(room.zone).dayAndMinute)."
  }

  private func tooSoon(_ minutes: Int) -> String? {
    minutes > 0 && booking.period.start < facts.now + .minutes(minutes)
      ? "needs \(lengthInWords(minutes: minutes)) of notice." : nil
  }
}
