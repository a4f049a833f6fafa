import GearbusContracts
import GearbusMessaging

// The money that is paid, held and charged on a booking. An entry never changes: another reverses it.
extension LedgerEntry {
  package init(
    id: ID, _ kind: Kind, _ amount: Money, on booking: BookingRecord, note: String?, stamp: Stamp
  ) {
    self.init(
      id: id, room: booking.room, booking: booking.id, kind: kind, amount: amount,
      currency: booking.bill.currency, note: note, at: stamp.at, by: stamp.by)
  }

  /// The entry that takes this one back.
  package func reversal(id: ID, note: String, stamp: Stamp) -> LedgerEntry {
    LedgerEntry(
      id: id, room: room, booking: booking, kind: kind, amount: 0 - amount, currency: currency,
      method: method, note: note, at: stamp.at, by: stamp.by, reverses: self.id,
      setAgainst: setAgainst)
  }
}

extension BookingRecord {
  /// Adds an entry to the booking's sums.
  package mutating func post(_ entry: LedgerEntry) throws {
    let (sum, isSubtracted): (WritableKeyPath<Bill, Money>, Bool) =
      switch entry.kind {
      case .payment, .refund: (\.paid, entry.kind == .refund)
      case .deposit, .depositRefund: (\.depositHeld, entry.kind == .depositRefund)
      default: (\.fees, false)
      }
    let before = bill[keyPath: sum]
    let format = entry.currency.format
    let after = isSubtracted ? before - entry.amount : before + entry.amount
    guard after >= 0 else {
      throw ServiceError(
        .conflict,
        "That would give back \(format(before - after)), and booking \(number) has \(format(before)) \(sum == \.paid ? "paid" : "of deposit")."
      )
    }
    guard after <= Bill.limit else {
      throw ServiceError(.conflict, "That is more money than a booking can hold.")
    }
    bill[keyPath: sum] = after
  }
}
