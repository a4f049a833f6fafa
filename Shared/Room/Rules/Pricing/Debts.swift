import GearbusContracts
import GearbusMessaging

// What a borrower owes now, as against what their bookings will cost.
extension BookingRecord {
  /// Whether its balance counts. That of a request does not, nor that of a booking which waits for its
  /// start, or which ended uncollected with nothing paid or charged.
  package func hasBegun(at now: Timestamp) -> Bool {
    guard status == .confirmed else { return status != .requested }
    let wasMissed = awaitsPickUp && period.end <= now && bill.paid == 0 && bill.fees == 0
    return period.start <= now && !wasMissed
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
