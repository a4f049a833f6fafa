import GearbusDatabase

extension BookingRecord: Stored {
  static let table: SQL = "bookings"
  static let noun = "booking"

  var columns: Columns {
    [
      "room": room, "number": number, "person": person, "status": status, "starts": period.start,
      "ends": period.end, "expires": expiresAt,
      "series": series, "waiting": has(\.isWaiting), "owing": balance != 0 || bill.depositHeld != 0,
    ]
  }

  /// When a piece was, is or will be away. For one that is out, the end is when it is due.
  fileprivate func period(of piece: Booking.Piece) -> Period {
    guard let out = piece.out?.at else { return period }
    guard piece.stage != .out else { return Period(start: min(out, period.start), end: period.end) }
    return Period(start: out, end: piece.returned?.at ?? piece.lost?.at ?? out)
  }
}

extension Ledger {
  /// A booking that the caller may act on.
  func booking(_ id: Booking.ID, version: Int? = nil, field: String = "id") throws -> BookingRecord
  {
    let booking = try all(BookingRecord.self, where: .all("id = \(id)", own("person"))).first
      .orNotFound(field, "names no booking")
    try booking.require(version: version)
    return booking
  }

  /// Enough of any booking to name it in a message.
  func outline(of booking: Booking.ID) throws -> (number: Int, person: Person.ID, period: Period) {
    try transaction.first("SELECT number, person, starts, ends FROM bookings WHERE id = \(booking)")
    {
      try ($0["number"], $0["person"], Period(start: $0["starts"], end: $0["ends"]))
    }.orNotFound("id", "names no booking")
  }

  /// Somebody's bookings that are out, or still hold gear.
  func openBookings(of person: Person.ID) throws -> [BookingRecord] {
    try all(where: "person = \(person) AND status = 'out'")
      + all(where: "person = \(person) AND ends > \(now) AND status IN ('requested', 'confirmed')")
  }

  func nextBookingNumber(in room: Room.ID) throws -> Int {
    try transaction.first(
      "SELECT COALESCE(MAX(number), 0) + 1 AS number FROM bookings WHERE room = \(room)"
    ) { try $0["number"] } ?? 1
  }

  /// Writes a booking, and a row of `holds` for each of its pieces.
  func save(_ booking: inout BookingRecord) throws {
    booking.expiresAt = booking.expiry(in: try room(booking.room))
    booking.importedAt = isImporting ? now : nil
    try store(&booking)
    if booking.version > 1, let crew = booking.crew {
      try transaction.run("DELETE FROM booking_crew WHERE booking = \(booking.id)")
      for mate in crew {
        try transaction.run("INSERT INTO booking_crew VALUES (\(booking.id), \(mate.account))")
      }
    }
    if booking.version > 1 {
      try transaction.run("DELETE FROM holds WHERE booking = \(booking.id)")
    }
    var position = 0
    for line in booking.lines where line.model != nil {
      for piece in line.pieces {
        let period = booking.period(of: piece)
        position += 1
        try transaction.run(
          """
          INSERT INTO holds VALUES (
            \(booking.id), \(position), \(line.model), \(piece.unit), \(piece.quantity), \(piece.stage.name),
            \(period.start), \(period.end))
          """)
      }
    }
  }

  func name(of line: BookingRecord.Line) throws -> String {
    try line.model.map(name(of:)) ?? line.text ?? ""
  }

  /// `isAdmitted` says that it has just passed the availability rule, and so is at no risk.
  func present(_ booking: BookingRecord, isAdmitted: Bool = false) throws -> Booking {
    let room = try room(booking.room)
    let person = try person(booking.person)
    let bill = booking.bill
    let zone = room.zone
    let lines = try booking.lines.map {
      try Booking.Line(
        id: $0.id, model: $0.model, kind: $0.kind, name: name(of: $0), partOf: $0.partOf,
        quantity: $0.quantity, pieces: $0.pieces, amount: $0.amount,
        terms: .init(
          dayRate: $0.rates.day, weekRate: $0.rates.week, price: $0.rates.once,
          deposit: $0.rates.deposit, lateFee: $0.rates.lateFee, amount: $0.amountOverride,
          perKit: $0.perKit, pooled: $0.isPooled))
    }
    return try Booking(
      id: booking.id, room: room.id, number: booking.number, person: person.id,
      personName: person.name, renterType: person.renterType,
      status: booking.status, statusReason: booking.statusReason,
      from: booking.period.start.in(zone), to: booking.period.closedEnd?.in(zone),
      overdue: booking.status == .out && booking.period.end <= now,
      atRisk: !isAdmitted && isAtRisk(booking), expiresAt: booking.expiresAt?.in(zone),
      series: booking.series, notes: booking.notes,
      crew: booking.crew?.isEmpty == false ? booking.crew : nil, importedAt: booking.importedAt,
      lines: lines, chargedDays: bill.chargedDays,
      currency: bill.currency, subtotal: bill.subtotal,
      discount: bill.discount, taxPercent: bill.taxPercent, tax: bill.tax, total: bill.total,
      deposit: bill.deposit, depositHeld: bill.depositHeld,
      fees: bill.fees, accruingFee: booking.accruingFee(in: room, at: now), paid: bill.paid,
      balance: booking.balance,
      terms: .init(
        extraDays: bill.extraDays, discountPercent: bill.discountPercent,
        discount: bill.discountAmount, deposit: bill.depositOverride, depositCap: bill.depositCap),
      version: booking.version)
  }
}
