import GearbusDatabase

extension Ledger {
  /// How far back a member's "now" may lie.
  private static let memberSlack = Duration.minutes(15)

  func createBooking(_ request: CreateBooking) throws -> Booking {
    let person = try borrower(request.person, in: request.room, field: "person")
    let room = try room(person.room)
    let first = try Period(from: request.from, to: request.to, in: room)
    let weeks = request.weeks ?? 1
    guard weeks == 1 || first.closedEnd != nil else {
      throw ServiceError.invalid(field: "weeks", "needs a period that has an end")
    }
    var bookings: [BookingRecord] = []
    for week in 0..<weeks {
      do {
        var booking = try draft(
          for: person,
          during: week == 0 ? first : room.period(first, movedOnClockBy: .days(7 * week)),
          notes: request.notes)
        if weeks > 1 { booking.series = bookings.first?.id ?? booking.id }
        try setLines(of: &booking, to: request.lines)
        try admit(&booking, replacing: nil, override: request.override)
        try save(&booking)
        bookings.append(booking)
      } catch var error as ServiceError where week > 0 {
        error.message = "Week \(week + 1) of \(weeks): \(error.message)"
        error.details["week"] = .integer(Int64(week + 1))
        throw error
      }
    }
    return try present(bookings[0], isAdmitted: true)
  }

  func copyBooking(_ request: CopyBooking) throws -> Booking {
    let original = try booking(request.id)
    let room = try room(original.room)
    var end = request.to ?? .open
    if request.to == nil, original.period.closedEnd != nil {
      let length = original.period.clockLength(in: room.zone)
      end = .at(
        RoomTime(
          try room.moment(
            room.moment(request.from, field: "from"), movedOnClockBy: length, field: "to")))
    }
    let lines = original.lines.filter { $0.partOf == nil }.map {
      LineRequest(
        model: $0.model, text: $0.text, quantity: $0.quantity,
        amount: $0.model == nil && isStaff ? $0.amountOverride : nil)
    }
    return try createBooking(
      CreateBooking(
        room: room.id, person: request.person ?? original.person, from: request.from, to: end,
        lines: lines, notes: original.notes, override: request.override))
  }

  func changeBooking(_ request: ChangeBooking) throws -> Booking {
    let before = try booking(request.id, version: request.version)
    try before.require(.requested, .confirmed, .out, toBe: "changed")
    var booking = before
    booking.period = try Period(
      from: request.from, to: request.to, in: room(before.room), changing: before.period)
    guard booking.status != .out || booking.period.start == before.period.start else {
      throw ServiceError(.conflict, field: "from", "cannot change while gear is out")
    }
    booking.notes.edit(request.notes)
    if let lines = request.lines { try setLines(of: &booking, to: lines) }
    guard booking != before else { return try present(before) }
    try admit(&booking, replacing: before, override: request.override)
    try save(&booking)
    return try present(booking)
  }

  /// A booking that has no lines yet.
  func draft(for person: Person, during period: Period, notes: String?) throws -> BookingRecord {
    let room = try room(person.room)
    var booking = BookingRecord(
      number: try nextBookingNumber(in: room.id), person: person,
      status: worksDesk || room.autoConfirm ? .confirmed : .requested, period: period, in: room,
      at: now)
    booking.notes.edit(notes)
    return booking
  }

  /// Takes a new or changed booking through every check, prices it, and notes it in history.
  func admit(
    _ booking: inout BookingRecord, replacing old: BookingRecord?, override: String?,
    atDesk: Bool = false
  ) throws {
    let room = try room(booking.room)
    if !isStaff { try checkTimes(of: booking, changing: old, in: room) }
    if !worksDesk { try checkMemberMay(book: booking, changing: old) }
    let rules = RoomRules(ledger: self, room: room, booking: booking, old: old, atDesk: atDesk)
    // A closed day says more than a clash on it would.
    let untimely = rules.timeBreaches()
    try enforce(untimely, override: override, on: booking)
    let (asksForMore, crowded) = try Admission(ledger: self, booking: booking).admit(replacing: old)
    try enforce(
      crowded + (asksForMore ? rules.demandBreaches() : []), override: override, on: booking)
    if !isStaff, old != nil, asksForMore {
      for index in booking.lines.indices where booking.lines[index].model != nil {
        booking.lines[index].amountOverride = nil
      }
      if booking.status == .confirmed, !worksDesk, !room.autoConfirm {
        booking.become(.requested, at: now)
      }
    }
    if booking.period != old?.period {
      booking.bill.calendarDays = booking.period.startedDays(in: room.zone)
    }
    try booking.price()
    booking.settleStatus(at: now)
    let gear = try booking.lines.filter { $0.partOf == nil }.map {
      "\($0.quantity) × \(try name(of: $0))"
    }
    try record(
      old == nil ? .created : .changed, on: booking,
      note: "\(booking.period.words(in: room.zone)): \(gear.joined(separator: ", "))")
  }

  /// Times that would change what is owed for days that are past are for staff to give.
  private func checkTimes(of booking: BookingRecord, changing old: BookingRecord?, in room: Room)
    throws
  {
    let period = booking.period
    let past = now - Self.memberSlack
    guard period.start == old?.period.start || period.start >= past else {
      throw ServiceError.invalid(field: "from", "must not be in the past")
    }
    guard let old, period.end != old.period.end else { return }
    guard period.end >= past else {
      throw ServiceError.invalid(field: "to", "must not be in the past")
    }
    if old.accruingFee(in: room, at: now) > 0 {
      try requireStaff(for: "to", "would waive a late fee, which")
    }
  }

  private func checkMemberMay(book booking: BookingRecord, changing old: BookingRecord?) throws {
    let period = booking.period
    guard period.end == old?.period.end || period.closedEnd != nil else {
      throw ServiceError(.forbidden, field: "to", "can be open-ended only when staff book")
    }
    // A member could otherwise lower the price, or wipe out a late fee, and bring nothing back.
    guard let old, old.hasCrossedDesk else { return }
    guard booking.lines == old.lines, period.start == old.period.start,
      period.end >= old.period.end, old.period.end > now
    else {
      throw ServiceError(
        .forbidden,
        "Once gear has gone out, a member can only extend the loan, and only before it is due. Ask the staff."
      )
    }
  }
}
