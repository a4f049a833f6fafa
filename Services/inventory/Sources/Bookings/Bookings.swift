import GearbusDatabase

extension Ledger {
  /// How far back a member's "now" may lie.
  private static let memberSlack = Duration.minutes(15)

  func createBooking(_ request: CreateBooking) throws -> Booking {
    let (person, roomID) = try person(request.person, field: "person")
    guard request.room ?? roomID == roomID else {
      throw ServiceError(.notFound, field: "person", "names no person of this room")
    }
    let room = try room(roomID)
    var booking = try BookingRecord(
      id: .unique(prefix: "bkg"), room: room.id, number: nextNumber(in: "bookings of \(room.id)"),
      person: person.id,
      personName: person.name, status: caller.isStaff ? .confirmed : .requested,
      period: Period(from: request.from, to: request.to, in: room), currency: room.currency)
    try checkMemberMay(book: booking.period, changing: nil)
    try setLines(of: &booking, to: request.lines)
    try booking.price(in: room.zone)
    try Admission(ledger: self, room: room).admit(booking, replacing: nil)
    return try save(booking, in: room)
  }

  func changeBooking(_ request: ChangeBooking) throws -> Booking {
    let (before, room) = try booking(request.id, field: "id")
    try before.require(.requested, .confirmed, .out, toBe: "changed")
    guard request.version ?? before.version == before.version else {
      throw ServiceError(
        .conflict, field: "version",
        "is out of date: booking \(before.number) is now at version \(before.version)")
    }
    var booking = before
    booking.period = try Period(
      from: request.from, to: request.to, in: room, changing: before.period)
    guard booking.status != .out || booking.period.start == before.period.start else {
      throw ServiceError(.conflict, field: "from", "cannot change while gear is out")
    }
    try checkMemberMay(book: booking.period, changing: before.period)
    if let lines = request.lines { try setLines(of: &booking, to: lines) }
    guard booking != before else { return before.presented(in: room, at: now) }
    let asksForMore = try Admission(ledger: self, room: room).admit(booking, replacing: before)
    if !caller.isStaff {
      // A member could otherwise shorten a loan, and its price, without bringing anything back.
      guard booking.status != .out else {
        throw ServiceError(.forbidden, "Only staff can change a booking that is out.")
      }
      if asksForMore { booking.status = .requested }
    }
    try booking.price(in: room.zone)
    booking.settleStatus(at: now)
    return try save(booking, in: room)
  }

  /// Confirms or declines a request.
  func decide(_ id: Booking.ID, as status: Booking.State) throws -> Booking {
    var (booking, room) = try booking(id, field: "id")
    guard booking.status != status else { return booking.presented(in: room, at: now) }
    try booking.require(.requested, toBe: status.name)
    booking.status = status
    if status == .confirmed {
      try Admission(ledger: self, room: room).admit(booking, replacing: nil)
    } else {
      booking.release()
    }
    booking.settleStatus(at: now)
    return try save(booking, in: room)
  }

  func cancelBooking(_ id: Booking.ID) throws -> Booking {
    var (booking, room) = try booking(id, field: "id")
    guard booking.status != .cancelled else { return booking.presented(in: room, at: now) }
    try booking.require(.requested, .confirmed, toBe: "cancelled")
    booking.status = .cancelled
    booking.release()
    booking.settleStatus(at: now)
    return try save(booking, in: room)
  }

  private func checkMemberMay(book period: Period, changing old: Period?) throws {
    guard !caller.isStaff else { return }
    guard period.start == old?.start || period.start >= now - Self.memberSlack else {
      throw ServiceError.invalid(field: "from", "must not be in the past")
    }
    guard period.end == old?.end || period.closedEnd != nil else {
      throw ServiceError(.forbidden, field: "to", "can be open-ended only when staff book")
    }
  }
}
