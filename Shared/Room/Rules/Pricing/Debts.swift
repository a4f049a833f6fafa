import GearbusContracts
import GearbusMessaging

// What a borrower owes now, as against what their bookings will cost.
extension BookingRecord {
  /// Whether its balance counts yet. Only a request, and a booking that waits for its start, do not.
  package func hasBegun(at now: Timestamp) -> Bool {
    status != .requested && (status != .confirmed || period.start <= now)
  }

  /// Whether money is to be paid or given back now.
  package func isOwed(at now: Timestamp) -> Bool {
    hasBegun(at: now) && (balance != 0 || (!status.isOpen && bill.depositHeld != 0))
  }
}

extension [BookingRecord] {
  /// Those whose money adds up to a borrower's balance.
  package func counting(in room: Room, at now: Timestamp) -> [BookingRecord] {
    filter { $0.hasBegun(at: now) && $0.bill.currency == room.currency }
  }

  package func owed(in room: Room, at now: Timestamp) -> Money {
    counting(in: room, at: now).map(\.balance).total
  }
}

extension [Money] {
  /// Held within what one amount can be.
  package var total: Money {
    reduce(0) { Swift.max(0 - Bill.limit, Swift.min($0 + $1, Bill.limit)) }
  }
}
