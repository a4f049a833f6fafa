import GearbusDatabase

extension Ledger {
  private var stamp: BookingRecord.Hold.Stamp { .init(at: now, by: caller.user?.id) }

  func checkOut(_ request: CheckOut) throws -> Booking {
    let (before, room) = try booking(request.id, field: "id")
    try before.require(.confirmed, .out, toBe: "checked out")
    var booking = before
    let units = try request.tags.enumerated().map {
      (field: "tags[\($0)]", unit: try unit(tagged: $1, field: "tags[\($0)]"))
    }
    // Pinned units go first, so that none loses its place to a unit scanned before it.
    let pinned = Set(booking.lines.flatMap(\.holds).compactMap(\.unit))
    for (field, unit) in units.filter({ pinned.contains($0.unit.id) })
      + units.filter({ !pinned.contains($0.unit.id) })
    {
      try sendOut(unit, on: &booking, field: field)
      try touch(unit, in: room.id)
    }
    try booking.advanceStock(request.stock, from: .held, stamp: stamp)
    guard booking != before else {
      throw ServiceError.invalid(field: "tags", "must name a unit: nothing would be handed over")
    }
    booking.settleStatus(at: now)
    try Admission(ledger: self, room: room).admitPickUp(booking, replacing: before)
    let saved = try save(booking, in: room)
    try record(
      HandOver(
        id: .unique(prefix: "hnd"), sequence: handOverCount(of: saved.id) + 1,
        at: now.in(room.zone),
        staff: caller.requireUser().username, room: room,
        person: person(saved.person, field: "id").person, booking: saved,
        tags: units.map(\.unit.tag), signature: request.signature))
    return saved
  }

  func checkIn(_ request: CheckIn) throws -> CheckIn.Reply {
    var unitsByBooking: [(booking: Booking.ID, units: [GearUnit])] =
      request.booking.map { [($0, [])] } ?? []
    for (index, tag) in (request.tags ?? []).enumerated() {
      let field = "tags[\(index)]"
      let unit = try unit(tagged: tag, field: field)
      guard let id = unit.booking else {
        throw ServiceError(.conflict, field: field, "\(unit.tag) is not out")
      }
      guard request.booking ?? id == id else {
        throw ServiceError(
          .conflict, field: field,
          "\(unit.tag) is out on booking \(try outline(of: id).number), not on this one")
      }
      if let known = unitsByBooking.firstIndex(where: { $0.booking == id }) {
        unitsByBooking[known].units.append(unit)
      } else {
        unitsByBooking.append((id, [unit]))
      }
    }
    guard request.stock == nil || unitsByBooking.count == 1 else {
      throw ServiceError.invalid(field: "stock", "needs the tags to be of one booking")
    }
    return CheckIn.Reply(
      bookings: try unitsByBooking.map {
        try takeBack($0.units, stock: request.stock, on: $0.booking)
      })
  }

  private func sendOut(_ unit: GearUnit, on booking: inout BookingRecord, field: String) throws {
    if let holder = unit.booking {
      let other = try outline(of: holder)
      throw ServiceError(
        .conflict, field: field,
        "\(unit.tag) is already out, on booking \(other.number) (\(other.person))")
    }
    try unit.requireLendable(field: field)
    guard let line = booking.lines.firstIndex(where: { $0.model == unit.model }) else {
      throw ServiceError(
        .conflict, field: field,
        "\(unit.tag) is a \(unit.modelName.quoted), which is not on booking \(booking.number)")
    }
    guard booking.lines[line].sendOut(unit, stamp: stamp) else {
      throw ServiceError(
        .conflict, field: field,
        "\(unit.tag) is one too many: booking \(booking.number) is for \(booking.lines[line].quantity) × \(unit.modelName.quoted)"
      )
    }
  }

  private func takeBack(_ scanned: [GearUnit], stock: [StockCount]?, on id: Booking.ID) throws
    -> Booking
  {
    var (booking, room) = try booking(id, field: "booking")
    try booking.require(.out, toBe: "checked in")
    func tagsOut() -> [String] {
      booking.lines.flatMap(\.holds).filter { $0.stage == .out }.compactMap(\.tag)
    }
    let units =
      try scanned.isEmpty && stock == nil
      ? tagsOut().map { try unit(tagged: $0, field: "booking") } : scanned
    for unit in units {
      guard let line = booking.lines.firstIndex(where: { $0.model == unit.model }) else { continue }
      booking.lines[line].takeBack(unit.id, stamp: stamp)
      try touch(unit, in: room.id)
    }
    if stock != nil || tagsOut().isEmpty {
      try booking.advanceStock(stock, from: .out, stamp: stamp)
    }
    booking.settleStatus(at: now)
    return try save(booking, in: room)
  }
}
