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
  /// By how many changes the transaction had made, since any change can move a risk.
  private let cache = Cache<Int, Cache<GearModel.ID, Risk>>()

  private var now: Timestamp { context.now }

  func threaten(_ booking: BookingRecord) throws -> Bool {
    try booking.period.end > now
      && booking.lines.contains { line in
        guard line.isPooled, let model = line.model, line.pieces.contains(where: \.stage.isWaiting)
        else { return false }
        return try risk(to: model).threatens(booking.id)
      }
  }

  func bookings(for models: some Sequence<GearModel.ID>) throws -> [Booking.ID] {
    try models.flatMap { try risk(to: $0).bookings }.withoutRepeats
  }

  func bookings(in room: Room) throws -> [Booking.ID] {
    // A kit without cases has no pool of its own.
    let pooled: SQL =
      "models.room = \(room.id) AND (kind <> 'kit' OR EXISTS (SELECT 1 FROM units AS cases WHERE cases.model = models.id))"
    let demands = try demandStore.demands(
      onModels: pooled, during: Period(start: now, end: Period.never), in: room)
    let found = try demandStore.pools(where: "room = \(room.id)").map { pool in
      demands[pool.id].map {
        risk(in: room, kind: pool.kind, size: pool.size, demands: $0).bookings
      } ?? []
    }
    return Array(found.joined().withoutRepeats.prefix(Self.riskLimit))
  }

  private func risk(to id: GearModel.ID) throws -> Risk {
    let changes = context.transaction.changeCount
    if cache.values[changes] == nil { cache.values = [:] }
    return try cache.value(for: changes, orLoad: Cache.init).value(for: id) {
      let model = try modelStore.model(id)
      let room = try roomStore.room(model.room)
      return try risk(
        in: room, kind: model.kind, size: model.size,
        demands: demandStore.demands(on: id, from: now, in: room))
    }
  }

  /// A short turnaround is no risk, so buffers are left out.
  private func risk(in room: Room, kind: GearModel.Kind, size: Int, demands: [Demand]) -> Risk {
    let current = demands.filter { $0.kind != .waiting || $0.period.end > now }
    return Risk(
      Timing(room: room, kind: kind, now: now, hasBuffer: false).pool(
        size: size, demands: current, from: now))
  }
}
