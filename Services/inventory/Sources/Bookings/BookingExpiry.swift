import GearbusDatabase
import GearbusRules

/// Records what becomes of the bookings that nobody decided on or came for.
struct BookingExpiry {
  let now: Timestamp
  let history: HistoryStore
  let bookingStore: BookingStore

  func recordExpired() throws {
    for var booking in try bookingStore.dueToExpire() {
      let reason = booking.expire(at: now)
      try history.record(
        booking.status == .cancelled ? .cancelled : .released, on: booking, note: reason)
      try bookingStore.save(&booking)
    }
  }

  /// Applies a room's new settings to the bookings that are not over.
  func reschedule(in room: Room) throws {
    for var booking in try bookingStore.upcoming(in: room.id)
    where booking.expiry(in: room) != booking.expiresAt {
      try bookingStore.save(&booking)
    }
  }
}
