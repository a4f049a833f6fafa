import GearbusDatabase

extension Ledger {
  func declareLost(_ request: DeclareLost) throws -> DeskResult {
    var models: [GearModel.ID] = []
    let bookings = try batches(
      tags: request.tags, booking: request.booking, stock: request.stock, at: .out
    ).map { batch in
      var booking = batch.booking
      let step = try DeskStep(on: booking, in: self)
      var units: [GearUnit.ID] = []
      let lose: BookingRecord.Change = { [self] piece, line in
        try step.close(&piece, on: line, as: .lost)
        guard let model = line.model else { return }
        let value =
          try self.model(model).replacementValue
          ?? piece.unit.flatMap { try find(GearUnit.self, $0).purchaseCost }
        piece.replacement = try step.charge(
          .replacement, (value ?? 0).times(piece.quantity), note: step.describe(piece, on: line))
        models.append(model)
        if let unit = piece.unit { units.append(unit) }
      }
      try booking.moveUnits(batch.units, from: .out, lose)
      if request.stock != nil || batch.units == nil {
        try booking.moveStock(request.stock, from: [.out], lose)
      }
      try booking.bringCompanions(from: .out) { try step.close(&$0, on: $1, as: .in) }
      try step.finish(&booking, as: .lost)
      try set(units, to: .lost, on: booking)
      return booking
    }
    return try DeskResult(
      bookings: bookings.map { try present($0) }, affected: affected(byLossOf: models))
  }

  func declareFound(_ request: DeclareFound) throws -> DeskResult {
    let bookings = try batches(
      tags: request.tags, booking: request.booking, stock: request.stock, at: .lost
    ).map { batch in
      var booking = batch.booking
      let step = try DeskStep(on: booking, in: self)
      var units: [GearUnit.ID] = []
      let find: BookingRecord.Change = { piece, line in
        try step.reverse(piece.replacement, note: "Found: \(step.describe(piece, on: line))")
        piece.stage = .in
        piece.returned = step.stamp
        piece.replacement = nil
        if let unit = piece.unit { units.append(unit) }
      }
      try booking.moveUnits(batch.units, from: .lost, find)
      if request.stock != nil || batch.units == nil {
        try booking.moveStock(
          request.stock, from: [.lost],
          split: { rest, found in
            // The one charge for them all gives way to one for those that are still lost.
            let whole = Int64(rest.quantity + found.quantity)
            let each = try step.reverse(
              rest.replacement, note: "Found: \(found.quantity) of \(whole)"
            ).map { Money(minorUnits: $0.minorUnits / whole) }
            rest.replacement = try step.charge(
              .replacement, (each ?? 0).times(rest.quantity), note: "\(rest.quantity) still lost")
            found.replacement = nil
          }, find)
      }
      try step.finish(&booking, as: .found)
      try set(units, to: .ok, on: booking)
      return booking
    }
    return DeskResult(bookings: try bookings.map { try present($0) })
  }

  private func set(
    _ units: [GearUnit.ID], to condition: GearUnit.Condition, on booking: BookingRecord
  ) throws {
    for id in units {
      let old = try find(GearUnit.self, id)
      var unit = old
      unit.set(condition, note: condition == .lost ? "On booking \(booking.number)" : nil)
      _ = try save(unit, replacing: old)
    }
  }
}
