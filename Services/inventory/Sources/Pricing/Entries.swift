import GearbusDatabase

extension Ledger {
  func createEntry(_ request: CreateEntry) throws -> LedgerEntry {
    var booking = try booking(request.booking, field: "booking")
    if request.kind != .payment, request.kind != .deposit {
      try requireStaff(for: "kind", request.kind.name.quoted)
    }
    var entry = try entry(
      request.kind, request.amount, on: booking, note: request.note?.trimmed.nonEmpty)
    entry.method.edit(request.method)
    try post(entry, on: &booking)
    try save(&booking)
    return entry
  }

  func voidEntry(_ request: VoidEntry) throws -> LedgerEntry {
    let original = try entries(where: "id = \(request.id)").first.orNotFound("id", "names no entry")
    guard original.reverses == nil else {
      throw ServiceError(
        .conflict, field: "id", "names a reversing entry. Make a new entry instead")
    }
    var booking = try booking(original.booking)
    guard let reversal = try reversal(of: original.id, on: booking, note: request.reason.trimmed)
    else {
      throw ServiceError(.conflict, field: "id", "names an entry that has been voided already")
    }
    try post(reversal, on: &booking)
    try save(&booking)
    return reversal
  }

  func listEntries(_ request: ListEntries) throws -> Page<LedgerEntry> {
    let room = try room(
      request.room
        ?? roomOfThing(namedBy: ListBookings(id: request.booking, person: request.person)))
    let people = [own("person"), request.person.map { "person = \($0)" }].map {
      $0.map { "booking IN (SELECT id FROM bookings WHERE \($0))" as SQL }
    }
    let filter = try SQL.all(
      roomFilter(request.room, unlessAnyOf: request.booking, request.person), people[0], people[1],
      request.booking.map { "booking = \($0)" },
      request.kind.map { "kind = \($0.name)" },
      request.from.map { "at >= \(try room.moment($0, field: "from"))" },
      request.to.map { "at < \(try room.moment($0, field: "to"))" })
    let order = try Order(request.sort, among: ["at": "sequence"])
    return try transaction.page(
      request, of: "SELECT *, \(order.key) AS sort_key FROM entries WHERE \(filter)",
      descending: order.isDescending
    ) {
      try enter($0["room"])
      return try Self.decode(LedgerEntry.self, $0["record"])
    }
  }

  func entries(of booking: Booking.ID) throws -> [LedgerEntry] {
    try entries(where: "booking = \(booking)")
  }

  /// An entry that is yet to be posted.
  func entry(_ kind: LedgerEntry.Kind, _ amount: Money, on booking: BookingRecord, note: String?)
    throws -> LedgerEntry
  {
    let stamp = stamp(in: try room(booking.room))
    return LedgerEntry(
      id: .unique(prefix: "ent"), room: booking.room, booking: booking.id, kind: kind,
      amount: amount, currency: booking.bill.currency, note: note, at: stamp.at, by: stamp.by)
  }

  /// The entry that would reverse another. Nil if there is none, or it has been reversed.
  func reversal(of id: LedgerEntry.ID?, on booking: BookingRecord, note: String) throws
    -> LedgerEntry?
  {
    guard let id, try !exists("entries WHERE reverses = \(id)"),
      let original = try entries(where: "id = \(id)").first
    else { return nil }
    var reversal = try entry(original.kind, 0 - original.amount, on: booking, note: note)
    reversal.reverses = id
    reversal.method = original.method
    return reversal
  }

  /// Adds an entry to the ledger and to the booking's sums. The caller saves the booking.
  func post(_ entry: LedgerEntry, on booking: inout BookingRecord) throws {
    let (sum, isSubtracted): (WritableKeyPath<Bill, Money>, Bool) =
      switch entry.kind {
      case .payment, .refund: (\.paid, entry.kind == .refund)
      case .deposit, .depositRefund: (\.depositHeld, entry.kind == .depositRefund)
      default: (\.fees, false)
      }
    let before = booking.bill[keyPath: sum]
    let format = entry.currency.format
    let after = isSubtracted ? before - entry.amount : before + entry.amount
    guard after >= 0 else {
      throw ServiceError(
        .conflict,
        "That would give back \(format(before - after)), and booking \(booking.number) has \(format(before)) \(sum == \.paid ? "paid" : "of deposit")."
      )
    }
    guard after <= Bill.limit else {
      throw ServiceError(.conflict, "That is more money than a booking can hold.")
    }
    booking.bill[keyPath: sum] = after
    try transaction.run(
      """
      INSERT INTO entries VALUES (
        \(entry.id), (SELECT COALESCE(MAX(sequence), 0) + 1 FROM entries), \(entry.room), \(entry.booking),
        \(entry.kind.name), \(entry.at), \(entry.reverses), \(Self.encode(entry)))
      """)
    transaction.recordChange("entry", id: entry.id, room: entry.room)
    try record(
      entry.reverses == nil ? .money : .voided, on: booking,
      note: "\(entry.kind) \(format(entry.amount))" + (entry.note.map { ": \($0)" } ?? ""))
  }

  func entries(where condition: SQL) throws -> [LedgerEntry] {
    try transaction.rows("SELECT record FROM entries WHERE \(condition) ORDER BY sequence") {
      try Self.decode(LedgerEntry.self, $0["record"])
    }
  }
}
