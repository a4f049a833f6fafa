import GearbusDatabase

extension Ledger {
  private static let noteLimit = 2000

  func record(
    _ action: HistoryEvent.Action, in room: Room.ID, booking: Booking.ID? = nil,
    person: Person.ID? = nil,
    unit: GearUnit? = nil, model: GearModel.ID? = nil, note: String? = nil
  ) throws {
    try transaction.run(
      """
      INSERT INTO history VALUES (
        (SELECT COALESCE(MAX(sequence), 0) + 1 FROM history), \(room), \(now), \(action.name),
        \(author?.id), \(author?.username), \(booking), \(person), \(unit?.id),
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
    let last: Int =
      try transaction.first("SELECT COALESCE(MAX(sequence), 0) AS last FROM history") {
        try $0["last"]
      } ?? 0
    let common = [
      now.sqlValue, .text(HistoryEvent.Action.created.name), (caller?.user?.id).sqlValue,
      (caller?.user?.username).sqlValue,
    ]
    try transaction.insert(
      zip((last + 1)..., units).map {
        [$0.sqlValue, $1.room.sqlValue, $1.id.sqlValue, $1.tag.sqlValue] + common
      }, into: "history",
      columns: ["sequence", "room", "unit", "tag", "at", "action", "account", "username"])
  }

  /// Makes the history of a thing that is merged away a part of the survivor's.
  func recordMerge<Entity>(of id: Identifier<Entity>, into survivor: Identifier<Entity>) throws {
    try transaction.run("UPDATE merges SET survivor = \(survivor) WHERE survivor = \(id)")
    try transaction.run("INSERT INTO merges VALUES (\(id), \(survivor))")
  }

  func listHistory(_ request: ListHistory) throws -> Page<HistoryEvent> {
    func withMerged(_ id: some SQLValueConvertible) -> SQL {
      "(SELECT \(id) UNION SELECT id FROM merges WHERE survivor = \(id))"
    }
    let filter = try SQL.all(
      roomFilter(
        request.room, unlessAnyOf: request.booking, request.person, request.unit, request.model),
      request.booking.map { "booking = \($0)" }, request.unit.map { "unit = \($0)" },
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
      let room = try room(row["room"] as Room.ID)
      let booking = try (row["booking"] as Booking.ID?).map(outline)
      return try HistoryEvent(
        id: row["id"], room: room.id, at: (row["at"] as Timestamp).in(room.zone),
        action: .init(name: row["action"]),
        account: row["account"], by: row["username"], booking: row["booking"],
        number: booking?.number,
        person: booking?.person ?? row["person"], unit: row["unit"], tag: row["tag"],
        model: row["model"], note: row["note"])
    }
  }
}

extension Stored {
  /// The fields that differ, for a history note. A person's values stay out of history.
  func changes(from old: Self, withValues: Bool) throws -> String {
    guard case .object(let before) = try JSONValue(encoding: old),
      case .object(let after) = try JSONValue(encoding: self)
    else { return "" }
    func text(_ value: JSONValue?) throws -> String {
      try value.map { try $0.string ?? Ledger.encode($0) } ?? "none"
    }
    return try Set(before.keys).union(after.keys).subtracting(["version", "model"]).sorted().filter
    { before[$0] != after[$0] }
    .map {
      try withValues && $0 != "photos" ? "\($0): \(text(before[$0])) → \(text(after[$0]))" : $0
    }.joined(
      separator: "; ")
  }
}
