import GearbusDatabase
import GearbusRules

/// Who did what, and when. Rows are only ever added, and outlive what they are about.
struct HistoryStore: Store {
  private static let noteLimit = 2000

  let context: CallContext

  func record(
    _ action: HistoryEvent.Action, in room: Room.ID, booking: Booking.ID? = nil,
    person: Person.ID? = nil,
    unit: GearUnit? = nil, model: GearModel.ID? = nil, note: String? = nil
  ) throws {
    let sequence = try transaction.nextValue(of: "sequence", in: "history")
    try transaction.send(
      """
      INSERT INTO history VALUES (
        \(sequence), \(room), \(now), \(action.name),
        \(context.author?.id), \(context.author?.username), \(booking), \(person), \(unit?.id),
        \(unit?.tag), \(model), \(note.map { $0.utf8.count <= Self.noteLimit ? $0 : String($0.prefix(Self.noteLimit)) }))
      """)
  }

  func record(
    _ action: HistoryEvent.Action, on booking: BookingRecord, unit: GearUnit? = nil,
    note: String? = nil
  ) throws {
    try record(action, in: booking.room, booking: booking.id, unit: unit, note: note)
  }

  func recordCreation(of units: [GearUnit]) throws {
    let sequences = try transaction.nextValues(units.count, of: "sequence", in: "history")
    let common = [
      now.sqlValue, .text(HistoryEvent.Action.created.name), (context.author?.id).sqlValue,
      (context.author?.username).sqlValue,
    ]
    try transaction.insert(
      zip(sequences, units).map {
        [$0.sqlValue, $1.room.sqlValue, $1.id.sqlValue, $1.tag.sqlValue] + common
      }, into: "history",
      columns: ["sequence", "room", "unit", "tag", "at", "action", "account", "username"])
  }

  /// Makes the history of a thing that is merged away a part of the survivor's.
  func recordMerge<Entity>(of id: Identifier<Entity>, into survivor: Identifier<Entity>) throws {
    try transaction.run("UPDATE merges SET survivor = \(survivor) WHERE survivor = \(id)")
    try transaction.run("INSERT INTO merges VALUES (\(id), \(survivor))")
  }

  func hasBeenBooked(_ unit: GearUnit.ID) throws -> Bool {
    try transaction.exists("history WHERE unit = \(unit) AND booking IS NOT NULL")
  }

  /// The booking of its present room on which something last happened to a unit.
  func lastBooking(of unit: GearUnit) throws -> Booking.ID? {
    try transaction.first(
      "SELECT booking FROM history WHERE unit = \(unit.id) AND room = \(unit.room) AND booking IS NOT NULL AND action <> 'released' ORDER BY sequence DESC LIMIT 1"
    ) { try $0["booking"] }
  }

  /// Every name under which an account has acted.
  func usernames(of account: Account.ID) throws -> [String] {
    try transaction.rows(
      "SELECT DISTINCT username FROM history WHERE account = \(account) AND username IS NOT NULL"
    ) { try $0["username"] }
  }

  func eraseUsername(of account: Account.ID) throws {
    try transaction.run("UPDATE history SET username = NULL WHERE account = \(account)")
  }

  /// Drops the notes about a person, and those on their bookings in which somebody could write freely.
  func eraseNotes(of person: Person.ID) throws {
    try transaction.run(
      """
      UPDATE history SET note = NULL WHERE person = \(person)
        OR person IN (SELECT id FROM merges WHERE survivor = \(person))
        OR (\(BookingStore.belongs(to: person)) AND action IN ('cancelled', 'declined', 'overridden', 'money', 'voided', 'unused', 'problem'))
      """)
  }

  /// The events are as they are stored: in UTC, and without their bookings' numbers and people.
  func page(_ request: ListHistory, in room: Room.ID?) throws -> Page<HistoryEvent> {
    func withMerged(_ id: some SQLValueConvertible) -> SQL {
      "(SELECT \(id) UNION SELECT id FROM merges WHERE survivor = \(id))"
    }
    let filter = SQL.all(
      .inRoom(room), request.booking.map { "booking = \($0)" }, request.unit.map { "unit = \($0)" },
      request.model.map { "model IN \(withMerged($0))" },
      request.action.map { "action = \($0.name)" },
      request.person.map {
        """
        sequence IN (
          SELECT sequence FROM history WHERE person IN \(withMerged($0)) UNION ALL
          SELECT sequence FROM history WHERE booking IN (SELECT id FROM bookings WHERE person = \($0)))
        """
      })
    let order = try Order(request.sort, among: ["at": "sequence"])
    return try transaction.page(
      request,
      of:
        "SELECT *, CAST(sequence AS TEXT) AS id, \(order.key) AS sort_key FROM history WHERE \(filter)",
      descending: order.isDescending
    ) { row in
      try HistoryEvent(
        id: row["id"], room: row["room"], at: row["at"],
        action: .init(name: row["action"]),
        account: row["account"], by: row["username"], booking: row["booking"],
        person: row["person"], unit: row["unit"], tag: row["tag"],
        model: row["model"], note: row["note"])
    }
  }
}
