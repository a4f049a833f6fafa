import GearbusDatabase
import GearbusRules

/// One model, and what everything but one booking demands of it.
struct Supply {
  let model: GearModel
  let facts: BookingFacts
  private let booking: Booking.ID
  private let start: Timestamp
  private let scheduleStore: ScheduleStore

  init(
    of model: GearModel.ID, besides booking: BookingRecord, given facts: BookingFacts,
    in scheduleStore: ScheduleStore
  ) throws {
    self.model = try facts.model(model, field: "lines")
    self.facts = facts
    self.booking = booking.id
    self.scheduleStore = scheduleStore
    start = booking.hasCrossedDesk ? facts.now : booking.period.start
  }

  var room: Room { facts.room }

  func schedule(hasBuffer: Bool = true, atDesk: Bool = false) throws -> Schedule {
    let timing = timing(hasBuffer, atDesk: atDesk)
    var schedule = try scheduleStore.schedule(
      of: model.id, size: model.size, in: room, timing: timing)
    schedule.replace(booking, with: [])
    schedule.settle(timing)
    return schedule
  }

  /// What a booking wants of this model, over all its lines.
  func claims(of booking: BookingRecord, hasBuffer: Bool = true) -> [Claim] {
    booking.claims(on: model.id, timing: timing(hasBuffer))
  }

  /// What a booking for this period keeps from others.
  func claimed(by period: Period) -> Period { timing(true).claimed(by: period) }

  private func timing(_ hasBuffer: Bool, atDesk: Bool = false) -> Timing {
    Timing(
      room: room, kind: model.kind, now: facts.now, from: start, hasBuffer: hasBuffer,
      atDesk: atDesk)
  }
}

extension BookingRecord {
  fileprivate func claims(on model: GearModel.ID, timing: Timing) -> [Claim] {
    let now = timing.now
    // Once a loan has begun, its past is not in question any more.
    let waiting = Period(
      start: hasCrossedDesk ? max(period.start, now) : period.start, end: period.end)
    let out = Period(start: now, end: max(period.end, now + .milliseconds(1)))
    return lines.lazy.filter { $0.isPooled && $0.model == model }.flatMap(\.pieces).compactMap {
      piece in
      guard piece.stage == .out || (piece.stage.isWaiting && !waiting.isEmpty) else { return nil }
      return Claim(
        period: timing.claimed(by: piece.stage == .out ? out : waiting), quantity: piece.quantity,
        unit: piece.unit)
    }
  }
}
