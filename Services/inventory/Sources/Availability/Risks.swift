import GearbusDatabase
import GearbusRules

/// Finds the bookings that are at risk.
struct Risks {
  /// The most bookings that a list of those at risk can hold.
  private static let riskLimit = 10_000

  let context: CallContext
  let roomStore: RoomStore
  let modelStore: ModelStore
  let demandStore: DemandStore
  let scheduleStore: ScheduleStore
  /// It is for one count of the transaction's changes, since any change can move a risk.
  private let cache = Cache<Int, Cache<GearModel.ID, Schedule>>()

  private var now: Timestamp { context.now }

  func threaten(_ booking: BookingRecord) throws -> Bool {
    try booking.period.end > now
      && booking.lines.contains { line in
        guard line.isPooled, let model = line.model, line.pieces.contains(where: \.stage.isWaiting)
        else { return false }
        return try schedule(of: model).threatens(booking.id)
      }
  }

  func bookings(for models: some Sequence<GearModel.ID>) throws -> [Booking.ID] {
    try models.flatMap { try schedule(of: $0).bookingsAtRisk() }.withoutRepeats
  }

  func bookings(in room: Room) throws -> [Booking.ID] {
    // A kit without cases has no pool of its own.
    let pooled: SQL =
      "models.room = \(room.id) AND (kind <> 'kit' OR EXISTS (SELECT 1 FROM units AS cases WHERE cases.model = models.id))"
    let demands = try demandStore.demands(in: room, during: Period(start: now, end: Period.never))
    let found = try demandStore.pools(where: pooled).flatMap { pool -> [Booking.ID] in
      guard let demands = demands[pool.id] else { return [] }
      let timing = timing(of: pool.kind, in: room)
      // Without pins, the demands that are at hand tell whether there is more to find out.
      let claims = timing.claims(of: demands)
      guard
        demands.contains(where: { $0.unit != nil && $0.kind != .out })
          || Claim.peak(of: claims, during: Period(start: now, end: Period.never)) > pool.size
      else { return [] }
      return try scheduleStore.schedule(of: pool.id, size: pool.size, in: room, timing: timing)
        .bookingsAtRisk()
    }
    return Array(found.withoutRepeats.prefix(Self.riskLimit))
  }

  private func schedule(of id: GearModel.ID) throws -> Schedule {
    let changes = context.transaction.changeCount
    if cache.values[changes] == nil { cache.values = [:] }
    return try cache.value(for: changes, orLoad: Cache.init).value(for: id) {
      let model = try modelStore.model(id)
      let room = try roomStore.room(model.room)
      return try scheduleStore.schedule(
        of: id, size: model.size, in: room, timing: timing(of: model.kind, in: room))
    }
  }

  /// A short turnaround is no risk, so buffers are left out.
  private func timing(of kind: GearModel.Kind, in room: Room) -> Timing {
    Timing(room: room, kind: kind, now: now, from: now, hasBuffer: false)
  }
}
