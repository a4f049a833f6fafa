import GearbusDatabase

extension Ledger {
  /// Replaces a booking's lines. Requests for one model become one line, and gear that has
  /// crossed the desk has to stay on it.
  func setLines(of booking: inout BookingRecord, to requests: [LineRequest]) throws {
    var lines: [BookingRecord.Line] = []
    var wanted: [GearModel.ID: Int] = [:]
    for (index, request) in requests.enumerated() {
      let model = try model(request.model, in: booking.room, field: "lines[\(index)].model")
      if wanted[model.id] == nil {
        var line =
          booking.lines.first { $0.model == model.id }
          ?? BookingRecord.Line(
            model: model.id, modelName: model.name, isCounted: model.stock != nil,
            rates: Rates(day: model.dayRate, week: model.weekRate))
        line.holds.removeAll { $0.stage == .held || $0.stage == .released }
        lines.append(line)
      }
      wanted[model.id, default: 0] += request.quantity
      guard let position = lines.firstIndex(where: { $0.model == model.id }) else { continue }
      for (place, tag) in (request.tags ?? []).enumerated() {
        try pin(tag, on: &lines[position], field: "lines[\(index)].tags[\(place)]")
      }
    }
    for old in booking.lines {
      let handed = old.quantity(.out) + old.quantity(.back)
      let kept = lines.first { $0.model == old.model }?.quantity ?? handed
      guard kept > wanted[old.model] ?? 0, handed > 0 else { continue }
      throw ServiceError(
        .conflict, field: "lines",
        "must keep the \(handed) × \(old.modelName.quoted) that went out, beside any that are pinned"
      )
    }
    for index in lines.indices {
      let unchosen = wanted[lines[index].model, default: 0] - lines[index].quantity
      if unchosen > 0 { lines[index].holds.append(BookingRecord.Hold(quantity: unchosen)) }
    }
    booking.lines = lines
  }

  private func pin(_ tag: String, on line: inout BookingRecord.Line, field: String) throws {
    let unit = try unit(tagged: tag, field: field)
    guard unit.model == line.model else {
      throw ServiceError.invalid(
        field: field, "\(unit.tag) is a \(unit.modelName.quoted), not a \(line.modelName.quoted)")
    }
    if let existing = line.holds.first(where: { $0.unit == unit.id }) {
      guard existing.stage == .held else { return }
      throw ServiceError.invalid(field: field, "repeats the tag \(unit.tag.quoted)")
    }
    try unit.requireLendable(field: field)
    line.holds.append(BookingRecord.Hold(unit: unit.id, tag: unit.tag))
  }
}

extension GearUnit {
  func requireLendable(field: String) throws {
    guard condition == .ok else {
      throw ServiceError(.conflict, field: field, "\(tag) cannot be lent: it is \(condition)")
    }
  }
}
