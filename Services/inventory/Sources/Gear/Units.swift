import GearbusDatabase

extension Ledger {
  func createUnit(_ request: CreateUnit) throws -> GearUnit {
    try requireFree(tag: request.tag, field: "tag")
    var unit = GearUnit(tag: request.tag, of: try modelForUnits(request.model, in: nil))
    try apply(request, clearing: nil, to: &unit)
    return try save(unit, replacing: nil)
  }

  func updateUnit(_ request: UpdateUnit) throws -> GearUnit {
    let before = try find(GearUnit.self, request.id, version: request.version)
    var unit = before
    if let id = request.model, id != unit.model {
      let model = try modelForUnits(id, in: unit.room)
      if let reason = try obstacleToMoving(unit) {
        throw ServiceError(.conflict, field: "model", "cannot change now: \(reason)")
      }
      unit.model = model.id
      unit.modelName = model.name
      unit.packedIn = model.kind == .kit ? nil : unit.packedIn
    }
    if let tag = request.tag?.trimmed, tag != unit.tag {
      if tag.matchKey != unit.tag.matchKey { try requireFree(tag: tag, field: "tag") }
      unit.tag = tag
      // Bookings that are over keep the tag that was on the unit then.
      for id in try openBookings(holding: "unit = \(unit.id)") {
        var booking = try booking(id)
        booking.changePieces { piece, _ in if piece.unit == unit.id { piece.tag = tag } }
        try save(&booking)
      }
    }
    try apply(request, clearing: request.clear, to: &unit)
    let photos = try keeping(request.photos, of: unit.photos ?? [], on: unit.tag)
    unit.photos = photos.isEmpty ? nil : photos
    if let reason = try obstacle(to: unit.condition, of: before) {
      throw ServiceError(.conflict, field: "condition", "cannot change so: \(reason)")
    }
    return try save(unit, replacing: before)
  }

  func deleteUnit(_ request: DeleteUnit) throws -> NoReply {
    let unit = try find(GearUnit.self, request.id)
    guard
      try !exists("history WHERE unit = \(unit.id) AND booking IS NOT NULL")
        && !exists("holds WHERE unit = \(unit.id)")
    else {
      throw ServiceError(
        .conflict, "\(unit.tag) has been on a booking, so it cannot be deleted. Retire it instead.")
    }
    for packed in try all(GearUnit.self, where: "packed_in = \(unit.id)") {
      _ = try updateUnit(UpdateUnit(id: packed.id, packedIn: ""))
    }
    for repair in try all(Repair.self, where: "unit = \(unit.id)") { try delete(repair) }
    for photo in unit.photos ?? [] { try transaction.files.delete(photo) }
    try record(.deleted, in: unit.room, unit: unit)
    try count(unit, by: -1)
    try delete(unit)
    return NoReply()
  }

  /// Why a unit cannot go to another model. Nil if it can.
  func obstacleToMoving(_ unit: GearUnit) throws -> String? {
    if let id = try openBookings(holding: "unit = \(unit.id)").first {
      return "\(unit.tag) is on booking \(try outline(of: id).number) as a \(unit.modelName.quoted)"
    }
    return try exists("units WHERE packed_in = \(unit.id)")
      ? "units are packed in \(unit.tag)" : nil
  }

  /// Why an edit cannot give a unit this condition: a loss on a booking also moves money.
  func obstacle(to condition: GearUnit.Condition, of unit: GearUnit) throws -> String? {
    guard condition != unit.condition else { return nil }
    if condition == .lost, let id = unit.booking {
      return "\(unit.tag) is out on booking \(try outline(of: id).number), so declare it lost there"
    }
    guard condition.isLendable, let id = try booking(where: unit, is: .lost) else { return nil }
    return
      "\(unit.tag) was lost on booking \(try outline(of: id).number), so declare it found there"
  }

  private func modelForUnits(_ id: GearModel.ID, in room: Room.ID?) throws -> GearModel {
    let model = try find(GearModel.self, id, in: room, field: "model")
    guard model.kind.hasUnits else {
      throw ServiceError(
        .conflict, field: "model", "\(model.name.quoted) has no tags: its kind is \(model.kind)")
    }
    return model
  }

  private func apply(
    _ request: some UnitFields, clearing cleared: [String]?, to unit: inout GearUnit
  ) throws {
    unit.name.edit(request.name)
    unit.serial.edit(request.serial)
    unit.location.edit(request.location)
    unit.notes.edit(request.notes)
    unit.supplier.edit(request.supplier)
    unit.set(request.condition, note: request.conditionNote)
    try unit.custom.edit(request.custom)
    try Edit.apply(clearing: cleared) { edit in
      edit.set("purchaseDate", &unit.purchaseDate, to: request.purchaseDate)
      edit.set("purchaseCost", &unit.purchaseCost, to: request.purchaseCost)
    }
    guard let id = request.packedIn else { return }
    unit.packedIn = id == "" ? nil : id
    guard id != "" else { return }
    let kitCase = try find(GearUnit.self, id, in: unit.room, field: "packedIn")
    guard
      try self.model(kitCase.model).contents.contains(where: { $0.model == unit.model })
    else {
      throw ServiceError(
        .conflict, field: "packedIn",
        "\(kitCase.tag) is not the case of a kit that holds a \(unit.modelName.quoted)")
    }
  }
}

extension GearUnit {
  /// A note is about one condition, so it goes when that changes.
  mutating func set(_ condition: Condition?, note: String?) {
    if let condition, condition != self.condition {
      self.condition = condition
      conditionNote = nil
    }
    conditionNote.edit(note)
  }
}
