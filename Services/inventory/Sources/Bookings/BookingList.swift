import GearbusDatabase

extension Ledger {
  func listBookings(_ request: ListBookings) throws -> Page<Booking> {
    let include = try Inclusion(request.include, among: "person", "entries")
    let room = try room(request.room ?? roomOfThing(namedBy: request))
    let order = try Order(
      request.sort, among: ["number": "number", "from": "starts", "to": "ends"])
    // What narrows a list is a subquery on an index of its own. The planner would still rather walk
    // the whole room in order, so then the room is named in a way that no index serves.
    var isNarrow = request.id != nil || request.atRisk == true
    func narrowed(to query: SQL) -> SQL {
      isNarrow = true
      return "id IN (\(query))"
    }
    func among(_ condition: SQL) -> SQL {
      narrowed(to: "SELECT id FROM bookings WHERE \(condition)")
    }
    func holding(_ condition: SQL) -> SQL {
      narrowed(to: "SELECT booking FROM holds WHERE \(condition)")
    }
    let isOpen: SQL = "status IN ('requested', 'confirmed', 'out')"
    let status: SQL? = request.status.map {
      $0 == .out
        ? among("status = 'out'")
        : $0 == .requested
          ? among("expires IS NOT NULL AND expires >= \(now) AND status = 'requested'")
          : "status = \($0)"
    }
    let times = try SQL.all(
      request.from.map { among("ends > \(try room.moment($0, field: "from"))") },
      request.to.map { "starts < \(try room.moment($0, field: "to"))" },
      request.goingOn.map(room.period).map {
        among("ends > \($0.start) AND starts < \($0.end) AND waiting = 1 AND \(isOpen)")
      },
      request.dueOn.map(room.period).map {
        among("ends >= \($0.start) AND ends < \($0.end) AND \(isOpen)")
      })
    let filter = try SQL.all(
      own("person").map {
        narrowed(
          to:
            "SELECT id FROM bookings WHERE \($0) UNION SELECT booking FROM booking_crew WHERE account = \(caller?.user?.id)"
        )
      }, request.id.map { "id = \($0)" },
      request.number.map { "number = \($0)" },
      request.person.map { among("person = \($0)") },
      request.series.map { among("series = \($0)") },
      request.model.map { holding("model = \($0)") }, request.unit.map { holding("unit = \($0)") },
      status, times,
      .flag(request.overdue, among("status = 'out' AND ends + 0 <= \(now)")),
      .flag(request.atRisk, .oneOf("id", bookingsAtRisk(in: room))),
      request.owing.map { "owing = \($0)" },
      isNarrow ? "room || '' = \(room.id)" : "room = \(room.id)")
    return try page(request, of: BookingRecord.self, where: filter, by: order) { record in
      var booking = try present(record)
      // A crew mate sees the booking, but not the borrower's details or payments.
      guard try !include.isEmpty && (worksDesk || person(record.person).account == caller?.user?.id)
      else { return booking }
      booking.included = try .init(
        person: include("person") { present(try person(record.person)) },
        entries: include("entries") { try entries(of: record.id) })
      return booking
    }
  }

  /// A request that names a thing and no room means that thing's room.
  func roomOfThing(namedBy request: ListBookings) throws -> Room.ID? {
    let named: [SQL?] = [
      (request.id ?? request.series).map { "bookings WHERE id = \($0)" },
      request.person.map { "people WHERE id = \($0)" },
      request.model.map { "models WHERE id = \($0)" },
      request.unit.map { "units WHERE id = \($0)" },
    ]
    return try named.compactMap(\.self).first.flatMap {
      try transaction.first("SELECT room FROM \($0)") { try $0["room"] }
    }
  }
}
