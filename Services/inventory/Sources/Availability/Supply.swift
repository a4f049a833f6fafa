import GearbusDatabase
import GearbusRules

/// One model, and what everything but one booking demands of it.
struct Supply {
  let model: GearModel
  let facts: BookingFacts
  private let start: Timestamp
  private let demands: [Demand]

  init(
    of model: GearModel.ID, besides booking: BookingRecord, given facts: BookingFacts,
    in demandStore: DemandStore
  ) throws {
    self.model = try facts.model(model, field: "lines")
    self.facts = facts
    start = booking.period.start
    demands = try demandStore.demands(on: model, from: start, in: facts.room).filter {
      $0.booking != booking.id
    }
  }

  var room: Room { facts.room }

  /// At the desk the unit is in somebody's hands, so its turnaround after the last loan is over.
  func pool(hasBuffer: Bool = true, atDesk: Bool = false) -> Pool {
    timing(hasBuffer).pool(
      size: model.size, demands: atDesk ? demands.filter { $0.kind != .back } : demands, from: start
    )
  }

  /// What a booking wants of this model, over all its lines.
  func claims(of booking: BookingRecord, hasBuffer: Bool = true) -> [Claim] {
    booking.claims(on: model.id, timing: timing(hasBuffer))
  }

  private func timing(_ hasBuffer: Bool) -> Timing {
    Timing(room: room, kind: model.kind, now: facts.now, hasBuffer: hasBuffer)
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
