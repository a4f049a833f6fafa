import GearbusDatabase

/// One model, and what everything but one booking demands of it.
struct Supply {
  let model: GearModel
  let room: Room
  private let now: Timestamp
  private let start: Timestamp
  private let demands: [Demand]

  init(of model: GearModel.ID, besides booking: BookingRecord, in ledger: Ledger) throws {
    self.model = try ledger.model(model)
    room = try ledger.room(booking.room)
    now = ledger.now
    start = booking.period.start
    demands = try ledger.demands(on: model, from: start, in: room).filter {
      $0.booking != booking.id
    }
  }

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
    Timing(room: room, kind: model.kind, now: now, hasBuffer: hasBuffer)
  }
}

extension BookingRecord {
  /// The models that it takes from a pool, each once.
  var pooledModels: [GearModel.ID] { lines.filter(\.isPooled).compactMap(\.model).withoutRepeats }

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
