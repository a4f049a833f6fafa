import GearbusDatabase

extension Ledger {
  func availability(_ request: GetAvailability) throws -> GetAvailability.Reply {
    let one = try request.model.map { try model($0, in: request.room, field: "model") }
    let room = try room(one?.room ?? request.room)
    let period = try Period(from: request.from, to: request.to, in: room)
    let models = try one.map { [$0] } ?? models(in: room.id)
    return GetAvailability.Reply(
      models: try models.map { model in
        let pool = try pool(of: model, from: period.start, without: nil)
        return GetAvailability.Entry(
          id: model.id, name: model.name, free: pool.free(during: period), total: pool.size)
      })
  }

  /// A model's pool, with every claim that matters from `start` or from now, whichever is earlier.
  func pool(of model: GearModel, from start: Timestamp, without booking: Booking.ID?) throws -> Pool
  {
    let relevant = Period(start: min(start, now), end: Period.never)
    let select: SQL = """
      SELECT holds.*, tag, condition FROM holds LEFT JOIN units ON units.id = holds.unit
      WHERE holds.model = \(model.id) AND booking <> \(booking ?? "")
      """
    let claims: [Claim?] = try transaction.rows(
      "\(select) AND stage = 'held' AND ends > \(relevant.start) UNION ALL \(select) AND stage = 'out'"
    ) { row in
      var hold = try Self.readHold(row)
      if try row["condition"] as GearUnit.Condition? ?? .ok != .ok {
        // The unit has left the pool. If it is out it takes nothing more; if pinned, another must do.
        guard hold.stage == .held else { return nil }
        hold.unit = nil
      }
      return try Claim(
        hold, booking: row["booking"], period: Period(start: row["starts"], end: row["ends"]),
        at: now)?.clipped(to: relevant)
    }
    return Pool(size: model.stock ?? model.units, claims: claims.compactMap(\.self))
  }

  /// Enough of any booking to name it in a refusal.
  func outline(of booking: Booking.ID) throws -> (number: Int, person: String, period: Period) {
    try transaction.first(
      "SELECT number, name, starts, ends FROM bookings JOIN people ON people.id = person WHERE bookings.id = \(booking)"
    ) {
      try (
        $0["number"], $0["name"],
        Period(start: $0["starts"], end: $0["ends"] as Timestamp? ?? Period.never)
      )
    }
    .orNotFound("id", "names no booking")
  }

  /// Whether a booking has this unit out, or pinned for a time that is not over.
  func isClaimed(_ unit: GearUnit) throws -> Bool {
    try unit.booking != nil
      || transaction.first(
        "SELECT booking FROM holds WHERE model = \(unit.model) AND stage = 'held' AND ends > \(now) AND unit = \(unit.id) LIMIT 1"
      ) { _ in true } ?? false
  }
}
