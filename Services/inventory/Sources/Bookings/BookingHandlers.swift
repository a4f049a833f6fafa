import GearbusDatabase
import GearbusRules

/// Makes and changes bookings.
struct BookingHandlers {
  let caller: RoomCaller
  let roomStore: RoomStore
  let personStore: PersonStore
  let teaching: Teaching
  let bookingStore: BookingStore
  let presenter: BookingPresenter
  let factLoader: FactLoader
  let checks: BookingChecks
  let recorder: StepRecorder

  func create(_ request: CreateBooking) throws -> Booking {
    let person = try personStore.borrower(
      request.person, in: request.room, field: "person", for: caller)
    let facts = try factLoader.facts(for: person, models: request.lines.compactMap(\.model))
    let room = facts.room
    let first = try Period(from: request.from, to: request.to, in: room)
    let weeks = request.weeks ?? 1
    guard weeks == 1 || first.closedEnd != nil else {
      throw ServiceError.invalid(field: "weeks", "needs a period that has an end")
    }
    var bookings: [BookingRecord] = []
    var series = SeriesRun(of: weeks, skips: request.skipRefused == true)
    for week in 0..<weeks {
      try series.attempt(week, on: first.start.day.adding(days: 7 * week), with: checks) { checks in
        var booking = try checks.draft(
          during: week == 0 ? first : room.period(first, movedOnClockBy: .days(7 * week)),
          notes: request.notes, given: facts)
        if weeks > 1 { booking.series = bookings.first?.id ?? booking.id }
        booking.lesson = try request.lesson.map {
          try teaching.lesson($0, on: booking, given: facts)
        }
        try booking.setLines(
          to: request.lines, pins: factLoader.pins(of: request.lines), by: caller.role, given: facts
        )
        try checks.admit(&booking, replacing: nil, override: request.override, given: facts)
        try bookingStore.save(&booking)
        bookings.append(booking)
      }
    }
    let skipped = try series.finish()
    return try presenter.present(bookings[0], isAdmitted: true).naming(skipped)
  }

  func copy(_ request: CopyBooking) throws -> Booking {
    let original = try bookingStore.booking(request.id, for: caller)
    let room = try roomStore.room(original.room)
    var end = request.to ?? .open
    if request.to == nil, original.period.closedEnd != nil {
      let length = original.period.clockLength(in: room.zone)
      end = .at(
        RoomTime(
          try room.moment(
            room.moment(request.from, field: "from"), movedOnClockBy: length, field: "to")))
    }
    let lines = original.lines.filter { $0.partOf == nil && $0.quantity > 0 }.map {
      LineRequest(
        model: $0.model, text: $0.text, quantity: $0.quantity,
        amount: $0.model == nil && caller.isStaff ? $0.amountOverride : nil)
    }
    return try create(
      CreateBooking(
        room: room.id, person: request.person ?? original.person, from: request.from, to: end,
        lines: lines,
        lesson: request.person ?? original.person == original.person ? original.lesson : nil,
        notes: original.notes, override: request.override))
  }

  func change(_ request: ChangeBooking) throws -> Booking {
    let before = try bookingStore.booking(request.id, version: request.version, for: caller)
    let room = try roomStore.room(before.room)
    let later =
      try request.andLater == true ? bookingStore.laterRepeats(of: before, for: caller) : []
    guard !later.isEmpty else {
      return try presenter.present(
        change(before, as: request, with: checks) {
          try Period(from: request.from, to: request.to, in: room, changing: before.period)
        })
    }
    let period = try Period(from: request.from, to: request.to, in: room, changing: before.period)
    guard period.closedEnd != nil else {
      throw ServiceError.invalid(field: "to", "cannot be open-ended for a series")
    }
    var series = SeriesRun(of: later.count + 1, skips: request.skipRefused == true)
    let weeks = Array(([before] + later).enumerated())
    // A week that moves later must not run into the next before that has moved too.
    for (week, old) in period.start > before.period.start ? weeks.reversed() : weeks {
      try series.attempt(
        week, on: old.period.start.in(room.zone).day, changing: old.id, with: checks
      ) { checks in
        try change(old, as: request, with: checks) {
          try week == 0 ? period : room.period(old.period, movedAs: before.period, isTo: period)
        }
      }
    }
    let skipped = try series.finish()
    return try presenter.present(bookingStore.find(before.id)).naming(skipped)
  }

  @discardableResult
  private func change(
    _ before: BookingRecord, as request: ChangeBooking, with checks: BookingChecks,
    during period: () throws -> Period
  ) throws -> BookingRecord {
    try before.require(.requested, .confirmed, .out, toBe: "changed")
    let facts = try factLoader.facts(for: before, and: request.lines?.compactMap(\.model) ?? [])
    var booking = before
    booking.period = try period()
    guard booking.status != .out || booking.period.start == before.period.start else {
      throw ServiceError(.conflict, field: "from", "cannot change while gear is out")
    }
    booking.notes.edit(request.notes)
    if let lines = request.lines {
      try booking.setLines(
        to: lines, pins: factLoader.pins(of: lines), by: caller.role, given: facts)
    }
    if request.updateKits == true { try booking.updateKits(given: facts) }
    if request.waiveLateFee != nil { try caller.requireStaff(for: "waiveLateFee") }
    guard booking != before else { return before }
    if let lesson = booking.lesson, !caller.isStaff {
      _ = try teaching.lesson(lesson, on: booking, given: facts)
    }
    try checks.admit(&booking, replacing: before, override: request.override, given: facts)
    var step = try recorder.begin(on: before, given: facts, reversing: before.extensionFee != nil)
    try step.keepLateFee(changing: &booking, waiver: request.waiveLateFee)
    try recorder.post(step, on: &booking)
    return booking
  }
}
