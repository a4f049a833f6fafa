import GearbusDatabase

/// A unit that was scanned, and the request's field that named it.
struct Scan {
  var unit: GearUnit
  var field: String
}

extension Ledger {
  func lookUp(_ request: LookUp) throws -> LookUp.Reply {
    let unit = try unit(tagged: request.code)
    let reply = try LookUp.Reply(
      unit: unit,
      person: person(numbered: request.code, in: room(request.room ?? unit?.room).id).map(present))
    guard reply.unit != nil || reply.person != nil else {
      throw ServiceError(
        .notFound, field: "code",
        "\(request.code.quoted) is neither a unit's tag nor a person's number")
    }
    return reply
  }

  func scans(of tags: [String]?) throws -> [Scan] {
    try (tags ?? []).enumerated().map {
      Scan(unit: try unit(tagged: $1, field: "tags[\($0)]"), field: "tags[\($0)]")
    }
  }

  /// Units that are to leave the shelf, and with each kit's case those in it that can.
  func outgoingScans(of tags: [String]) throws -> [Scan] {
    let scanned = try scans(of: tags)
    for scan in scanned { try requireOnShelf(scan) }
    let ids = Set(scanned.map(\.unit.id))
    let moment = Period(start: now, end: now + .milliseconds(1))
    return try scanned
      + scanned.flatMap { scan in
        try all(GearUnit.self, where: "packed_in = \(scan.unit.id) ORDER BY tag_key")
          .filter {
            try !ids.contains($0.id) && $0.booking == nil && $0.condition.isLendable
              && repair(of: $0.id, during: moment) == nil
          }
          .map { Scan(unit: $0, field: scan.field) }
      }
  }

  /// No override gets past this.
  func requireOnShelf(_ scan: Scan) throws {
    if let holder = scan.unit.booking {
      let other = try outline(of: holder)
      throw ServiceError(
        .conflict, field: scan.field,
        "\(scan.unit.tag) is already out, on booking \(other.number) (\(try person(other.person).name))"
      )
    }
    try scan.unit.requireLendable(field: scan.field)
  }

  /// Gives each unit a place on the booking, at this stage.
  func place(
    _ scans: [Scan], on booking: inout BookingRecord, as stage: Booking.Stage,
    _ change: (inout Booking.Piece) -> Void
  ) throws {
    let waiting = Dictionary(
      booking.lines.flatMap(\.pieces).filter(\.stage.isWaiting).map { ($0.unit, $0.stage) }
    ) { $1 }
    // Pinned units go first, so that none loses its place to a unit scanned before it.
    let pinned = scans.filter { waiting[$0.unit.id] != nil }
    let others = scans.filter { waiting[$0.unit.id] == nil }
    for scan in pinned + others
    where waiting[scan.unit.id] != stage && !booking.place(scan.unit, as: stage, change) {
      let unit = scan.unit
      let booked = booking.lines.reduce(0) {
        $0 + ($1.model == scan.unit.model ? $1.quantity { $0 != .released && $0 != .swapped } : 0)
      }
      var error = ServiceError(
        .conflict, field: scan.field,
        booked == 0
          ? "\(unit.tag) is a \(unit.modelName.quoted), which is not on booking \(booking.number)"
          : "\(unit.tag) is one too many: booking \(booking.number) is for \(booked) × \(unit.modelName.quoted)"
      )
      error.details["unbooked"] = .string(unit.tag)
      throw error
    }
  }
}
