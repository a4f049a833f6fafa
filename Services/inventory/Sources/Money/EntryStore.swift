import GearbusDatabase

/// The ledger: every payment, deposit and charge, in order.
struct EntryStore: Store {
  let context: CallContext
  let history: HistoryStore

  static func newID() -> LedgerEntry.ID { .unique(prefix: "ent") }

  func entry(_ id: LedgerEntry.ID?) throws -> LedgerEntry? {
    try entries(where: "id = \(id)").first
  }

  func entries(of booking: Booking.ID) throws -> [LedgerEntry] {
    try entries(where: "booking = \(booking)")
  }

  func all(in room: Room.ID) throws -> [LedgerEntry] { try entries(where: "room = \(room)") }

  func entries(where condition: SQL) throws -> [LedgerEntry] {
    try transaction.rows(
      "SELECT record FROM entries WHERE \(condition) ORDER BY sequence", EntryRecord.value)
  }

  func isReversed(_ id: LedgerEntry.ID) throws -> Bool {
    try transaction.exists("entries WHERE reverses = \(id)")
  }

  /// Adds an entry that its booking's sums have already.
  func add(_ entry: LedgerEntry) throws {
    let sequence = try transaction.nextValue(of: "sequence", in: "entries")
    try transaction.send(
      """
      INSERT INTO entries VALUES (
        \(entry.id), \(sequence), \(entry.room), \(entry.booking),
        \(entry.kind.name), \(entry.at), \(entry.reverses), \(EntryRecord.text(of: entry)))
      """)
    transaction.recordChange("entry", id: entry.id, room: entry.room)
    try history.record(
      entry.reverses == nil ? .money : .voided, in: entry.room, booking: entry.booking,
      note: "\(entry.kind) \(entry.currency.format(entry.amount))"
        + (entry.note.map { ": \($0)" } ?? ""))
  }

  func eraseNotes(of person: Person.ID) throws {
    try rewrite(EntryRecord.self, in: "entries", where: BookingStore.belongs(to: person)) {
      $0.note = nil
    }
  }

  func page(_ request: ListEntries, in room: Room, for caller: RoomCaller) throws -> Page<
    LedgerEntry
  > {
    let people = [caller.own("person"), request.person.map { "person = \($0)" }].map {
      $0.map { "booking IN (SELECT id FROM bookings WHERE \($0))" as SQL }
    }
    let filter = try SQL.all(
      request.followsThings ? nil : .inRoom(room.id), people[0], people[1],
      request.booking.map { "booking = \($0)" },
      request.kind.map { "kind = \($0.name)" },
      request.from.map { "at >= \(try room.moment($0, field: "from"))" },
      request.to.map { "at < \(try room.moment($0, field: "to"))" })
    let order = try Order(request.sort, among: ["at": "sequence"])
    return try transaction.page(
      request, of: "SELECT *, \(order.key) AS sort_key FROM entries WHERE \(filter)",
      descending: order.isDescending, EntryRecord.value)
  }
}
