import GearbusDatabase
import GearbusRules

/// Gives a model's schedule as of this transaction. Those of busy models are kept in memory between
/// calls, and follow the change feed.
struct ScheduleStore {
  typealias Kept = FeedCache<Key, Schedule>

  struct Key: Hashable {
    var model: GearModel.ID
    var buffer: Duration
    var isUsedUp: Bool
  }

  /// How far into the past a kept schedule reaches when it is made. It is made again at twice that.
  private static let past = Duration.days(1)

  static func makeCache() -> Kept { Kept(keeping: 64...200_000, size: \.bookingCount) }

  let transaction: Transaction
  let expired: ExpiredBookings
  let kept: Kept
  let demandStore: DemandStore

  func schedule(of model: GearModel.ID, size: Int, in room: Room, timing: Timing) throws -> Schedule
  {
    func load(from start: Timestamp) throws -> Schedule {
      Schedule(
        size: size, demands: try demandStore.demands(on: model, from: start - timing.buffer),
        loadedFrom: start)
    }
    let start = transaction.now - Self.past
    var schedule: Schedule
    if timing.start < start {
      schedule = try load(from: timing.start)
    } else {
      schedule = try kept.value(
        for: Key(model: model, buffer: timing.buffer, isUsedUp: timing.isUsedUp),
        inRoom: room.id.description, in: transaction
      ) { old, news in
        let isUsable =
          old.map {
            $0.pool.size == size && ((start - Self.past)...timing.start).contains($0.loadedFrom)
          } == true
        var current =
          try (isUsable ? follow(news, in: old.take(), of: model, timing) : nil)
          ?? load(from: start)
        current.settle(timing)
        return current
      }
    }
    // What has expired is not kept, since it is not recorded yet.
    for booking in expired.ids { schedule.remove(booking) { $0.kind == .waiting } }
    schedule.settle(timing)
    return schedule
  }

  /// Nil if a unit has joined or left the pool, for which the plan is made again.
  private func follow(
    _ news: Kept.News, in old: consuming Schedule?, of model: GearModel.ID, _ timing: Timing
  ) throws -> Schedule? {
    guard var schedule = old.take() else { return nil }
    let units = (news.ids[GearUnit.noun] ?? []).map { GearUnit.ID($0) }.filter {
      schedule.isLendable($0) != nil
    }
    let lendable = try demandStore.lendable(among: units, of: model)
    guard units.allSatisfy({ schedule.isLendable($0) == lendable.contains($0) }) else { return nil }
    let after = schedule.loadedFrom - timing.buffer
    if news.ids[Repair.noun] != nil || news.ids[GearUnit.noun] != nil {
      schedule.replace(nil, with: try demandStore.repairs(of: model, from: after))
    }
    let bookings = (news.ids[BookingRecord.noun] ?? []).map { Booking.ID($0) }
    let demands = Dictionary(
      grouping: try demandStore.demands(of: bookings, on: model, from: after), by: \.booking)
    for booking in bookings { schedule.replace(booking, with: demands[booking] ?? []) }
    return schedule
  }
}
