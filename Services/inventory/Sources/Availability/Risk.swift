import GearbusDatabase

/// Which bookings may not get what they wait for of one model. It is derived, never stored.
struct Risk {
  private let pool: Pool
  private let isOverBooked: Bool

  init(_ pool: Pool) {
    self.pool = pool
    isOverBooked = !UnitAssignment.exists(for: pool.claims, units: pool.size)
  }

  var bookings: [Booking.ID] {
    pool.claims.filter { $0.kind == .waiting && (isOverBooked || $0.isDisplaced) }.compactMap(
      \.booking
    ).withoutRepeats.filter(threatens)
  }

  func threatens(_ booking: Booking.ID) -> Bool {
    func isOwn(_ claim: Claim) -> Bool { claim.kind == .waiting && claim.booking == booking }
    let own = pool.claims.filter(isOwn)
    return own.contains(where: \.isDisplaced)
      || (isOverBooked
        && !Pool(size: pool.size, claims: pool.claims.filter { !isOwn($0) }).fits(own))
  }
}

extension Ledger {
  /// The most bookings that a list of those at risk can hold.
  private static let riskLimit = 10_000

  func isAtRisk(_ booking: BookingRecord) throws -> Bool {
    try booking.period.end > now
      && booking.lines.contains { line in
        guard line.isPooled, let model = line.model, line.pieces.contains(where: \.stage.isWaiting)
        else { return false }
        return try risk(to: model).threatens(booking.id)
      }
  }

  func bookingsAtRisk(for models: some Sequence<GearModel.ID>) throws -> [Booking.ID] {
    try models.flatMap { try risk(to: $0).bookings }.withoutRepeats
  }

  func bookingsAtRisk(in room: Room) throws -> [Booking.ID] {
    // A kit without cases has no pool of its own.
    let pooled: SQL =
      "models.room = \(room.id) AND (kind <> 'kit' OR EXISTS (SELECT 1 FROM units AS cases WHERE cases.model = models.id))"
    let demands = try demands(
      onModels: pooled, during: Period(start: now, end: Period.never), in: room)
    let found = try transaction.rows(
      "SELECT id, kind, COALESCE(stock, lendable_units) AS size FROM models WHERE room = \(room.id)"
    ) { row in
      try demands[row["id"]].map {
        try risk(in: room, kind: .init(name: row["kind"]), size: row["size"], demands: $0).bookings
      } ?? []
    }
    return Array(found.joined().withoutRepeats.prefix(Self.riskLimit))
  }

  private func risk(to id: GearModel.ID) throws -> Risk {
    if let known = risks[id] { return known }
    let model = try model(id)
    let room = try room(model.room)
    let risk = try risk(
      in: room, kind: model.kind, size: model.size, demands: demands(on: id, from: now, in: room))
    risks[id] = risk
    return risk
  }

  /// A short turnaround is no risk, so buffers are left out.
  private func risk(in room: Room, kind: GearModel.Kind, size: Int, demands: [Demand]) -> Risk {
    let current = demands.filter { $0.kind != .waiting || $0.period.end > now }
    return Risk(
      Timing(room: room, kind: kind, now: now, hasBuffer: false).pool(
        size: size, demands: current, from: now))
  }
}
