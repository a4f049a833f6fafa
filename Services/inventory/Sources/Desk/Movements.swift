import GearbusDatabase

// How a line's holds change as gear crosses the desk.
extension BookingRecord.Line {
  typealias Hold = BookingRecord.Hold

  /// Sends a unit out in the place of its own pin, else of a unit yet to be chosen, else of
  /// another pin. False when the line has no place left.
  mutating func sendOut(_ unit: GearUnit, stamp: Hold.Stamp) -> Bool {
    func place(_ matches: (Hold) -> Bool) -> Int? {
      holds.firstIndex { $0.stage == .held && matches($0) }
    }
    guard
      let index = place({ $0.unit == unit.id }) ?? place({ $0.unit == nil }) ?? place({ _ in true })
    else { return false }
    holds[index].quantity -= 1
    if holds[index].quantity == 0 { holds.remove(at: index) }
    holds.append(Hold(unit: unit.id, tag: unit.tag, stage: .out, out: stamp))
    return true
  }

  mutating func takeBack(_ unit: GearUnit.ID, stamp: Hold.Stamp) {
    guard let index = holds.firstIndex(where: { $0.unit == unit && $0.stage == .out }) else {
      return
    }
    (holds[index].stage, holds[index].back) = (.back, stamp)
  }

  /// Moves a quantity on from `held` to `out`, or from `out` to `back`. There has to be as much.
  mutating func advance(_ quantity: Int, from stage: Hold.Stage, stamp: Hold.Stamp) {
    var left = quantity
    for index in holds.indices where holds[index].stage == stage && left > 0 {
      var moved = holds[index]
      moved.quantity = min(left, moved.quantity)
      if stage == .held {
        (moved.stage, moved.out) = (.out, stamp)
      } else {
        (moved.stage, moved.back) = (.back, stamp)
      }
      holds[index].quantity -= moved.quantity
      left -= moved.quantity
      holds.append(moved)
    }
    holds.removeAll { $0.quantity == 0 }
  }
}

extension BookingRecord {
  /// Moves counted stock on from a stage: these counts, or with nil all of it.
  mutating func advanceStock(_ counts: [StockCount]?, from stage: Hold.Stage, stamp: Hold.Stamp)
    throws
  {
    let counts =
      counts
      ?? lines.filter(\.isCounted).map { StockCount(model: $0.model, quantity: $0.quantity(stage)) }
    for (position, count) in counts.enumerated() {
      guard let index = lines.firstIndex(where: { $0.model == count.model && $0.isCounted }) else {
        throw ServiceError.invalid(
          field: "stock[\(position)].model", "is not counted gear on booking \(number)")
      }
      let there = lines[index].quantity(stage)
      guard count.quantity <= there else {
        throw ServiceError(
          .conflict, field: "stock[\(position)].quantity",
          "is \(count.quantity), and booking \(number) has \(there) × \(lines[index].modelName.quoted) \(stage.rawValue)"
        )
      }
      lines[index].advance(count.quantity, from: stage, stamp: stamp)
    }
  }
}
