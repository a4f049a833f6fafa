import GearbusDatabase

extension Ledger {
  func mergeModels(_ request: MergeModels) throws -> GearModel {
    let double = try find(GearModel.self, request.id)
    let before = try find(GearModel.self, request.into, in: double.room, field: "into")
    guard double.id != before.id else {
      throw ServiceError.invalid(field: "into", "must be another model than `id`")
    }
    guard double.kind == before.kind, Set(double.contents) == Set(before.contents) else {
      throw ServiceError(
        .conflict, "Only models of one kind, and kits with the same contents, can be merged.")
    }
    var model = before
    try model.absorb(double)
    _ = try save(model, replacing: before)

    for old in try all(GearUnit.self, where: "model = \(double.id)") {
      var unit = old
      unit.model = model.id
      unit.modelName = model.name
      _ = try save(unit, replacing: old)
    }
    // Two pools that each fit still fit as one, so no booking needs checking. Lines keep their rates.
    for var booking in try all(
      BookingRecord.self, where: "id IN (SELECT booking FROM holds WHERE model = \(double.id))")
    {
      for index in booking.lines.indices where booking.lines[index].model == double.id {
        booking.lines[index].model = model.id
      }
      if booking.status.isOpen { booking.joinRepeatedLines() }
      try save(&booking)
    }
    for old in try kits(holding: double) {
      var kit = old
      kit.contents =
        old.contents.map {
          .init(model: $0.model == double.id ? model.id : $0.model, quantity: $0.quantity)
        }.summed
      _ = try save(kit, replacing: old)
    }
    try replaceInClasses(double, with: model.id)
    try recordMerge(of: double.id, into: model.id)
    try record(.merged, in: model.room, model: model.id, note: double.name)
    try delete(double)
    return try find(GearModel.self, model.id)
  }
}

extension BookingRecord {
  /// Makes one line of those that have become the same, at the sum of their amounts.
  fileprivate mutating func joinRepeatedLines() {
    var joined = [Line]()
    var successors = [Int: Int]()
    for var line in lines {
      line.partOf = line.partOf.map { successors[$0] ?? $0 }
      guard
        let index = joined.firstIndex(where: {
          $0.model == line.model && $0.text == line.text && $0.partOf == line.partOf
        })
      else {
        joined.append(line)
        continue
      }
      successors[line.id] = joined[index].id
      joined[index].pieces += line.pieces
      joined[index].amount += line.amount
      if line.rates != joined[index].rates
        || line.amountOverride ?? joined[index].amountOverride != nil
      {
        joined[index].amountOverride = joined[index].amount
      }
      // Two parts of one kit add up. The parts of two kits that became one do not.
      if lines.contains(where: { $0.id == line.id && $0.partOf == line.partOf }) {
        joined[index].perKit = line.perKit.map { $0 + (joined[index].perKit ?? 0) }
      }
    }
    lines = joined
  }
}

extension GearModel {
  /// Takes the other's stock and photos, and its details where this has none.
  fileprivate mutating func absorb(_ other: GearModel) throws {
    stock = stock.map { $0 + (other.stock ?? 0) }
    guard stock ?? 0 <= Self.quantityLimit else {
      throw ServiceError(
        .conflict, "Together their stock would be more than \(Self.quantityLimit).")
    }
    for field in [\Self.category, \.manufacturer, \.description] {
      self[keyPath: field] = self[keyPath: field] ?? other[keyPath: field]
    }
    for field in [\Self.dayRate, \.weekRate, \.price, \.deposit, \.lateFee, \.replacementValue] {
      self[keyPath: field] = self[keyPath: field] ?? other[keyPath: field]
    }
    classRates += other.classRates.filter { rate in
      !classRates.contains { $0.priceClass == rate.priceClass }
    }
    custom.merge(other.custom) { own, _ in own }
    photos += other.photos
    archived = archived && other.archived
  }
}
