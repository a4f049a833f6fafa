import GearbusDatabase
import GearbusRules

extension BookingStore {
  /// `atRisk` gives the room's bookings that are at risk, and is asked only if the request filters by that.
  func page(
    _ request: ListBookings, in room: Room, for caller: RoomCaller, teaching: Teaching,
    atRisk: () throws -> [Booking.ID]
  ) throws -> Page<BookingRecord> {
    let order = try Order(
      request.sort, among: ["number": "number", "from": "starts", "to": "ends"])
    // What narrows a list is a subquery on an index of its own. The planner would still rather walk
    // the whole room in order, so then the room is named in a way that no index serves.
    var isNarrow = request.id != nil || request.ids != nil || request.atRisk == true
    func narrowed(to query: SQL) -> SQL {
      isNarrow = true
      return "id IN (\(query))"
    }
    func among(_ condition: SQL) -> SQL {
      narrowed(to: "SELECT id FROM \(source) WHERE \(condition)")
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
    // An instructor's list has their own bookings, unless it asks for a class or names the booking.
    let own: SQL? =
      try request.ofClass != nil
      ? nil
      : caller.own("person").map { own in
        let isNamed = request.id != nil || request.number != nil
        let taught = try !isNamed ? [] : teaching.taughtBookings(in: room)
        return narrowed(
          to: taught.reduce(
            "SELECT id FROM bookings WHERE \(own) UNION SELECT booking FROM booking_crew WHERE account = \(caller.user?.id)"
          ) {
            "\($0) UNION SELECT id FROM bookings WHERE \($1)"
          })
      }
    let filter = try SQL.all(
      own, request.ofClass.map { among(try teaching.bookings(of: $0, in: room)) },
      request.id.map { "id = \($0)" }, request.ids.map { .oneOf("id", $0) },
      request.number.map { "number = \($0)" },
      request.person.map { among("person = \($0)") },
      request.series.map { among("series = \($0)") },
      request.model.map { holding("model = \($0)") }, request.unit.map { holding("unit = \($0)") },
      status, times,
      .flag(request.overdue, among("status = 'out' AND ends + 0 <= \(now)")),
      .flag(request.atRisk, .oneOf("id", atRisk())),
      request.owing.map { "owing = \($0)" },
      // This only narrows the search. The list asks `isOwed` of each.
      request.owedNow == true ? "owing = 1 AND (status <> 'confirmed' OR starts <= \(now))" : nil,
      isNarrow ? "room || '' = \(room.id)" : "room = \(room.id)")
    return try page(request, where: filter, by: order) { $0 }
  }
}
