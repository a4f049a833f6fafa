import GearbusDatabase

/// A ledger entry as it is stored.
struct EntryRecord: StoredRecord {
  var id: LedgerEntry.ID
  var room: Room.ID
  var booking: Booking.ID
  var kind: LedgerEntry.Kind
  var amount: Money
  var currency: Currency
  var method: String?
  var note: String?
  var at: Timestamp
  var by: String?
  var reverses: LedgerEntry.ID?
  var setAgainst: LedgerEntry.ID?

  init(_ entry: LedgerEntry) {
    id = entry.id
    room = entry.room
    booking = entry.booking
    kind = entry.kind
    amount = entry.amount
    currency = entry.currency
    method = entry.method
    note = entry.note
    at = entry.at
    by = entry.by
    reverses = entry.reverses
    setAgainst = entry.setAgainst
  }

  var value: LedgerEntry {
    LedgerEntry(
      id: id, room: room, booking: booking, kind: kind, amount: amount, currency: currency,
      method: method, note: note, at: at, by: by, reverses: reverses, setAgainst: setAgainst)
  }
}
