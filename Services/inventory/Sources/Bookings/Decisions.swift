import GearbusDatabase

// Confirming a booking, and the ways in which one ends without a loan.
extension Ledger {
  func confirmBooking(_ request: ConfirmBooking) throws -> Booking {
    var booking = try booking(request.id, version: request.version)
    guard booking.status != .confirmed else { return try present(booking) }
    try booking.require(.requested, toBe: "confirmed")
    let rules = RoomRules(
      ledger: self, room: try room(booking.room), booking: booking, old: booking)
    try enforce(
      Admission(ledger: self, booking: booking).admit(replacing: nil).breaches
        + rules.standingBreaches(), override: request.override, on: booking)
    booking.become(.confirmed, at: now)
    try record(.confirmed, on: booking)
    try save(&booking)
    return try present(booking)
  }

  func declineBooking(_ request: DeclineBooking) throws -> Booking {
    let booking = try booking(request.id, version: request.version)
    guard booking.status != .declined else { return try present(booking) }
    try booking.require(.requested, toBe: "declined")
    return try end(booking, as: .declined, action: .declined, reason: request.reason)
  }

  func cancelBooking(_ request: CancelBooking) throws -> Booking {
    let booking = try booking(request.id, version: request.version)
    try booking.require(.requested, .confirmed, .cancelled, toBe: "cancelled")
    if request.andLater == true {
      let later: SQL =
        "series = \(booking.series) AND number > \(booking.number) AND status IN ('requested', 'confirmed')"
      for other in try all(BookingRecord.self, where: .all(later, own("person"))) {
        _ = try end(other, as: .cancelled, action: .cancelled, reason: request.reason)
      }
    }
    return try booking.status == .cancelled
      ? present(booking) : end(booking, as: .cancelled, action: .cancelled, reason: request.reason)
  }

  func releaseBooking(_ request: ReleaseBooking) throws -> Booking {
    let booking = try booking(request.id, version: request.version)
    try booking.require(.confirmed, .out, toBe: "released")
    guard booking.has(\.isWaiting) else {
      throw ServiceError(.conflict, "Everything on booking \(booking.number) has been collected.")
    }
    return try end(
      booking, as: .cancelled, action: .released, reason: booking.hasCrossedDesk ? nil : "no-show")
  }

  private func end(
    _ booking: BookingRecord, as status: Booking.State, action: HistoryEvent.Action, reason: String?
  ) throws -> Booking {
    var booking = booking
    booking.release(
      orEndAs: status, reason: reason?.trimmed,
      isNoShow: action == .released && !booking.hasCrossedDesk, at: now)
    try record(action, on: booking, note: reason)
    try save(&booking)
    return try present(booking)
  }
}
