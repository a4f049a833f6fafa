import GearbusDatabase
import GearbusRules

struct DrawStore: RecordStore {
  typealias Record = DrawRecord
  static let table: SQL = "draws"

  let context: CallContext

  static func columns(of draw: DrawRecord) -> Columns {
    [
      "room": draw.room, "starts": draw.period.start, "ends": draw.period.end,
      "outcome": draw.outcome?.name,
    ]
  }

  /// Those that hold their gear back, for some of a period.
  func pending(in room: Room.ID, during period: Period, at now: Timestamp) throws -> [DrawRecord] {
    try all(
      where:
        "room = \(room) AND outcome IS NULL AND starts > \(now) AND starts < \(period.end) AND ends > \(period.start) ORDER BY starts"
    )
  }

  func all(in room: Room.ID) throws -> [DrawRecord] { try all(where: "room = \(room)") }

  func page(_ request: ListDraws, in room: Room.ID?, present: (DrawRecord) throws -> Draw) throws
    -> Page<Draw>
  {
    let filter = SQL.all(
      .inRoom(room), request.id.map { "id = \($0)" },
      .flag(request.over, "ends <= \(now) OR COALESCE(outcome, '') = 'cancelled'"))
    return try page(
      request, where: filter, by: Order("-from", among: ["from": "starts"]), present: present)
  }
}

struct DrawEntryStore: RecordStore {
  typealias Record = DrawEntryRecord
  static let table: SQL = "draw_entries"

  let context: CallContext

  static func columns(of entry: DrawEntryRecord) -> Columns {
    ["room": entry.room, "draw": entry.draw, "person": entry.person, "ticket": entry.ticket]
  }

  /// In the draw's order.
  func all(in draw: Draw.ID) throws -> [DrawEntryRecord] {
    try all(where: "draw = \(draw)").sorted { $0.ticket < $1.ticket }
  }

  func all(of person: Person.ID) throws -> [DrawEntryRecord] {
    try all(where: "person = \(person) ORDER BY id")
  }

  func entry(of person: Person.ID, in draw: Draw.ID) throws -> DrawEntryRecord? {
    try first(where: "draw = \(draw) AND person = \(person)")
  }

  func count(in draw: Draw.ID) throws -> Int {
    try transaction.first("SELECT COUNT(*) AS count FROM draw_entries WHERE draw = \(draw)") {
      try $0["count"]
    } ?? 0
  }

  /// Each ticket's place in the draw's order, from 1.
  func places(in draw: Draw.ID) throws -> [String: Int] {
    let tickets: [String] = try transaction.rows(
      "SELECT ticket FROM draw_entries WHERE draw = \(draw)"
    ) { try $0["ticket"] }
    return Dictionary(zip(tickets.sorted(), 1...)) { first, _ in first }
  }

  func page(_ request: ListDrawEntries, inOrder: Bool, for caller: RoomCaller) throws -> Page<
    DrawEntryRecord
  > {
    let filter = SQL.all(
      "draw = \(request.draw)", caller.own("person"), request.person.map { "person = \($0)" })
    return try page(
      request, where: filter, by: Order(nil, among: ["place": inOrder ? "ticket" : "id"])
    ) { $0 }
  }
}
