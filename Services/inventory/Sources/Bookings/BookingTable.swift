import GearbusDatabase

extension Ledger {
  private static let selectBookings: SQL = """
    SELECT bookings.*, number AS sort_key, people.name AS person_name
    FROM bookings JOIN people ON people.id = bookings.person
    """

  /// A booking that the caller may see, and its room.
  func booking(_ id: Booking.ID, field: String) throws -> (BookingRecord, Room) {
    let booking = try transaction.first(
      "\(Self.selectBookings) WHERE \(.all("bookings.id = \(id)", ownPeople))", readBooking
    )
    .orNotFound(field, "names no booking")
    return (booking, try room(booking.room))
  }

  func listBookings(_ request: ListBookings) throws -> Page<Booking> {
    let filter = try SQL.all(
      ownPeople,
      roomFilter("bookings.room", request.room, unless: request.id != nil || request.person != nil),
      request.id.map { "bookings.id = \($0)" }, request.number.map { "number = \($0)" },
      request.person.map { "person = \($0)" }, request.status.map { "status = \($0)" })
    var known: Room?
    return try transaction.page(request, of: "\(Self.selectBookings) WHERE \(filter)") { row in
      // Every filter keeps to one room.
      let room = try known ?? room(row["room"] as Room.ID)
      known = room
      return try readBooking(row).presented(in: room, at: now)
    }
  }

  func save(_ booking: BookingRecord, in room: Room) throws -> Booking {
    var booking = booking
    booking.version += 1
    let (id, period) = (booking.id, booking.period)
    try transaction.run(
      """
      INSERT INTO bookings VALUES (
        \(id), \(booking.room), \(booking.number), \(booking.person), \(booking.status),
        \(period.start), \(period.closedEnd), \(booking.chargedDays), \(booking.currency),
        \(booking.total), \(now), \(caller.user?.id), \(booking.version))
      ON CONFLICT (id) DO UPDATE SET status = excluded.status, starts = excluded.starts,
        ends = excluded.ends, charged_days = excluded.charged_days, total = excluded.total,
        version = excluded.version
      """)
    if booking.version > 1 {
      try transaction.run("DELETE FROM holds WHERE booking = \(id)")
      try transaction.run("DELETE FROM booking_lines WHERE booking = \(id)")
    }
    for (number, line) in booking.lines.enumerated() {
      try transaction.run(
        "INSERT INTO booking_lines VALUES (\(id), \(number), \(line.model), \(line.rates.day), \(line.rates.week), \(line.amount))"
      )
      for (position, hold) in line.holds.enumerated() {
        try transaction.run(
          """
          INSERT INTO holds VALUES (
            \(id), \(number), \(position), \(line.model), \(hold.unit), \(hold.quantity),
            \(hold.stage.rawValue), \(period.start), \(period.end), \(hold.out?.at), \(hold.out?.by),
            \(hold.back?.at), \(hold.back?.by))
          """)
      }
    }
    transaction.recordChange("booking", id: id, version: booking.version, room: booking.room)
    return booking.presented(in: room, at: now)
  }

  private func readBooking(_ row: Row) throws -> BookingRecord {
    try BookingRecord(
      id: row["id"], room: row["room"], number: row["number"], person: row["person"],
      personName: row["person_name"],
      status: row["status"],
      period: Period(start: row["starts"], end: row["ends"] as Timestamp? ?? Period.never),
      lines: lines(of: row["id"]), chargedDays: row["charged_days"], currency: row["currency"],
      total: row["total"],
      version: row["version"])
  }

  private func lines(of booking: Booking.ID) throws -> [BookingRecord.Line] {
    let holds = try transaction.rows(
      """
      SELECT holds.*, tag FROM holds LEFT JOIN units ON units.id = holds.unit
      WHERE booking = \(booking) ORDER BY line, position
      """
    ) { (line: try $0["line"] as Int, hold: try Self.readHold($0)) }
    let holdsByLine = Dictionary(grouping: holds, by: \.line)
    return try transaction.rows(
      """
      SELECT booking_lines.*, name, stock FROM booking_lines JOIN models ON models.id = model
      WHERE booking = \(booking) ORDER BY position
      """
    ) { row in
      try BookingRecord.Line(
        model: row["model"], modelName: row["name"], isCounted: row["stock"] as Int? != nil,
        rates: Rates(day: row["day_rate"], week: row["week_rate"]), amount: row["amount"],
        holds: holdsByLine[row["position"], default: []].map(\.hold))
    }
  }

  static func readHold(_ row: Row) throws -> BookingRecord.Hold {
    func stamp(_ name: String) throws -> BookingRecord.Hold.Stamp? {
      try (row[name + "_at"] as Timestamp?).map { try .init(at: $0, by: row[name + "_by"]) }
    }
    return try BookingRecord.Hold(
      unit: row["unit"], tag: row["tag"], quantity: row["quantity"], stage: row["stage"],
      out: stamp("out"), back: stamp("back"))
  }
}

extension BookingRecord.Hold.Stage: SQLValueConvertible {
  var sqlValue: SQLValue { .text(rawValue) }

  init?(sqlValue: SQLValue) { self.init(rawValue: String(sqlValue: sqlValue) ?? "") }
}
