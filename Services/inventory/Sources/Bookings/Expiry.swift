import GearbusDatabase

extension Ledger {
  func expireBookings() throws {
    for var booking in try all(BookingRecord.self, where: "expires <= \(now)") {
      let reason = booking.status == .requested ? "expired" : booking.awaitsPickUp ? "no-show" : nil
      booking.release(orEndAs: .cancelled, reason: reason, isNoShow: booking.awaitsPickUp, at: now)
      try record(booking.status == .cancelled ? .cancelled : .released, on: booking, note: reason)
      try save(&booking)
    }
  }

  /// Applies a room's new settings to the bookings that are not over.
  func rescheduleExpiries(in room: Room) throws {
    for var booking in try all(
      BookingRecord.self,
      where: "ends > \(now) AND status IN ('requested', 'confirmed') AND room || '' = \(room.id)")
    where booking.expiry(in: room) != booking.expiresAt {
      try save(&booking)
    }
  }
}

extension BookingRecord {
  /// Whether somebody still has to come to the desk for the first time.
  fileprivate var awaitsPickUp: Bool {
    !hasCrossedDesk && lines.contains { $0.isPooled && $0.kind != .space }
  }

  /// When what it waits for stops being held.
  func expiry(in room: Room) -> Timestamp? {
    switch status {
    case .requested: min(since + .hours(room.requestHours), period.end)
    case .confirmed where awaitsPickUp:
      room.noShowMinutes.map { max(period.start, since) + .minutes($0) }
    case .confirmed where hasCrossedDesk || lines.contains { $0.kind == .space }: period.closedEnd
    default: nil
    }
  }
}
