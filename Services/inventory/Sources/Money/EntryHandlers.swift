import GearbusDatabase
import GearbusRules

struct EntryHandlers {
  let context: CallContext
  let caller: RoomCaller
  let roomStore: RoomStore
  let bookingStore: BookingStore
  let entryStore: EntryStore

  func create(_ request: CreateEntry) throws -> LedgerEntry {
    let booking = try bookingStore.booking(request.booking, field: "booking", for: caller)
    if request.kind != .payment, request.kind != .deposit {
      try caller.requireStaff(for: "kind", request.kind.name.quoted)
    }
    var entry = try entry(
      request.kind, request.amount, on: booking, note: request.note?.trimmed.nonEmpty)
    entry.method.edit(request.method)
    return try post(entry, on: booking)
  }

  /// Pays for one booking with what was paid too much on another.
  func setOff(_ amount: Money, from credit: BookingRecord, against debt: BookingRecord) throws {
    var refund = try entry(.refund, amount, on: credit, note: "Set against booking \(debt.number)")
    var payment = try entry(.payment, amount, on: debt, note: "From booking \(credit.number)")
    (refund.setAgainst, payment.setAgainst) = (payment.id, refund.id)
    try post(refund, on: credit)
    try post(payment, on: debt)
  }

  func void(_ request: VoidEntry) throws -> LedgerEntry {
    let original = try entryStore.entry(request.id).orNotFound("id", "names no entry")
    guard original.reverses == nil else {
      throw ServiceError(
        .conflict, field: "id", "names a reversing entry. Make a new entry instead")
    }
    guard try !entryStore.isReversed(original.id) else {
      throw ServiceError(.conflict, field: "id", "names an entry that has been voided already")
    }
    let stamp = context.stamp(in: try roomStore.room(original.room))
    return try ([original] + [entryStore.entry(original.setAgainst)].compactMap(\.self)).map {
      try post(
        $0.reversal(id: EntryStore.newID(), note: request.reason.trimmed, stamp: stamp),
        on: bookingStore.booking($0.booking, for: caller))
    }[0]
  }

  func list(_ request: ListEntries) throws -> Page<LedgerEntry> {
    try entryStore.page(request, in: roomStore.room(meantBy: request), for: caller)
  }

  /// An entry that is yet to be posted.
  func entry(_ kind: LedgerEntry.Kind, _ amount: Money, on booking: BookingRecord, note: String?)
    throws -> LedgerEntry
  {
    LedgerEntry(
      id: EntryStore.newID(), kind, amount, on: booking, note: note,
      stamp: context.stamp(in: try roomStore.room(booking.room)))
  }

  /// Adds an entry to the ledger and to its booking's sums.
  @discardableResult
  func post(_ entry: LedgerEntry, on booking: BookingRecord) throws -> LedgerEntry {
    var booking = booking
    try booking.post(entry)
    try entryStore.add(entry)
    try bookingStore.save(&booking)
    return entry
  }
}
