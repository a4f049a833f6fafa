import GearbusDatabase
import GearbusRules

struct WaitlistStore: RecordStore {
  typealias Record = WaitlistRecord
  static let table: SQL = "waitlist"

  /// Enough of an entry that waits to tell whether it is worth reading.
  struct Outline {
    var id: WaitlistEntry.ID
    var room: Room.ID
    var period: Period
    var due: Timestamp
    var shortage: (model: GearModel.ID, quantity: Int)?
  }

  let context: CallContext

  static func columns(of entry: WaitlistRecord) -> Columns {
    [
      "room": entry.room, "sequence": entry.sequence, "person": entry.person,
      "starts": entry.wish.period.start,
      "ends": entry.wish.period.end,
      "models": entry.models.map(\.description).joined(separator: " "), "due": entry.due,
      "short_model": entry.obstacle?.model, "short_quantity": entry.obstacle?.quantity,
      "booking": entry.booking,
    ]
  }

  func complete(_ entry: inout WaitlistRecord, from row: Row) throws { entry.due = try row["due"] }

  func entry(_ id: WaitlistEntry.ID, for caller: RoomCaller) throws -> WaitlistRecord {
    try first(where: .all("id = \(id)", caller.own("person"))).orNotFound(
      "id", "names no entry of the waiting list")
  }

  func all(of person: Person.ID) throws -> [WaitlistRecord] {
    try all(where: "person = \(person) ORDER BY sequence")
  }

  func waiting(of person: Person.ID) throws -> [WaitlistRecord] {
    try all(where: "person = \(person) AND due IS NOT NULL")
  }

  func all(naming model: GearModel) throws -> [WaitlistRecord] {
    try all(where: "room = \(model.room) AND \(.contains("models", model.id.description))")
  }

  func nextSequence(in room: Room.ID) throws -> Int {
    try transaction.first(
      "SELECT COALESCE(MAX(sequence), 0) + 1 AS next FROM waitlist WHERE room = \(room)"
    ) { try $0["next"] } ?? 1
  }

  func roomsThatAreDue() throws -> [Room.ID] {
    try transaction.rows(
      "SELECT DISTINCT room FROM waitlist WHERE due IS NOT NULL AND due <= \(now)"
    ) { try $0["room"] }
  }

  /// Those that wait and that this news may help, in the order of their lines.
  func outlines(concernedBy news: Freed.News) throws -> [Outline] {
    var found: [WaitlistEntry.ID: (sequence: Int, outline: Outline)] = [:]
    for condition in try conditions(for: news) {
      let filter = SQL.all(
        "due IS NOT NULL", condition, transaction.room.map { "room || '' = \($0)" })
      _ = try transaction.rows(
        "SELECT id, room, sequence, starts, ends, due, short_model, short_quantity FROM waitlist WHERE \(filter)"
      ) { row in
        try found[row["id"]] = (
          row["sequence"],
          Outline(
            id: row["id"], room: row["room"],
            period: Period(start: row["starts"], end: row["ends"]), due: row["due"],
            shortage: (row["short_model"] as GearModel.ID?).map { ($0, try row["short_quantity"]) })
        )
      }
    }
    return found.values.sorted { $0.sequence < $1.sequence }.map(\.outline)
  }

  private func conditions(for news: Freed.News) throws -> [SQL] {
    func changed(_ kind: String) -> [String] { Array(news.changed[kind] ?? []) }
    func values(of column: SQL, in table: SQL, _ kind: String) throws -> [String] {
      try SQL.batches("id", changed(kind)).flatMap {
        try transaction.rows("SELECT \(column) AS found FROM \(table) WHERE \($0)") {
          try $0["found"]
        }
      }
    }
    let models = try news.models.union(values(of: "model", in: "units", GearUnit.noun))
    let people =
      try news.people.map(\.description) + changed(Person.noun)
      + values(of: "person", in: "trainings", TrainingRecord.noun)
    var conditions =
      SQL.batches("room", Array(news.rooms)) + SQL.batches("person", people.withoutRepeats)
    conditions += SQL.batches("short_model", Array(models)).map {
      "short_model IS NOT NULL AND \($0)"
    }
    if news.isDue { conditions.append("due <= \(now)") }
    // A repair that was called off no longer tells its model.
    if !changed(Repair.noun).isEmpty { conditions.append("short_model IS NOT NULL") }
    let edited = changed(GearModel.noun)
    return conditions + (edited.count > 10 ? [.all()] : edited.map { .contains("models", $0) })
  }

  /// Changes when an entry is looked at again, which is no news to anybody.
  func postpone(_ id: WaitlistEntry.ID, to due: Timestamp) throws {
    try transaction.send("UPDATE waitlist SET due = \(due) WHERE id = \(id)")
  }

  /// For each of these that waits, its place among those who want any of the same gear at the same time.
  func positions(of entries: [WaitlistRecord]) throws -> [WaitlistEntry.ID: Int] {
    let waiting = entries.filter { $0.status == .waiting }
    guard let last = waiting.max(by: { $0.sequence < $1.sequence }) else { return [:] }
    var lines: [String: [(sequence: Int, period: Period)]] = [:]
    _ = try transaction.rows(
      """
      SELECT sequence, starts, ends, models FROM waitlist
      WHERE due IS NOT NULL AND room || '' = \(last.room) AND sequence <= \(last.sequence) AND ends > \(now)
      """
    ) { row in
      let place = try (row["sequence"] as Int, Period(start: row["starts"], end: row["ends"]))
      for model in try (row["models"] as String).split(separator: " ") {
        lines[String(model), default: []].append(place)
      }
    }
    return Dictionary(
      uniqueKeysWithValues: waiting.map { entry in
        let ahead = entry.models.flatMap { lines[$0.description] ?? [] }.filter {
          $0.sequence < entry.sequence && $0.period.overlaps(entry.wish.period)
        }
        return (entry.id, Set(ahead.map(\.sequence)).count + 1)
      })
  }

  func page(_ request: ListWaitlist, in room: Room.ID, for caller: RoomCaller) throws -> Page<
    WaitlistRecord
  > {
    let filter = SQL.all(
      .inRoom(room), caller.own("person"), request.id.map { "id = \($0)" },
      request.person.map { "person = \($0)" },
      request.model.map { .contains("models", $0.description) },
      // These only narrow the search. The list asks each entry's booking.
      request.open.map {
        $0
          ? "due IS NOT NULL OR booking IN (SELECT id FROM bookings WHERE expires IS NOT NULL)"
          : "due IS NULL OR ends <= \(now)"
      })
    return try page(request, where: filter, by: Order(nil, among: ["place": "sequence"])) { $0 }
  }
}
