import GearbusDatabase

extension Ledger {
  func createModel(_ request: CreateModel) throws -> GearModel {
    var model = GearModel(
      id: .unique(prefix: "mod"), room: try room(request.room).id, name: request.name.trimmed,
      stock: request.stock, units: 0,
      dayRate: request.dayRate, weekRate: request.weekRate, version: 0)
    model.category.edit(request.category)
    model.manufacturer.edit(request.manufacturer)
    try checkNameIsFree(of: model)
    return try addUnits(request.tags ?? [], to: save(model))
  }

  func updateModel(_ request: UpdateModel) throws -> GearModel {
    let before = try model(request.id, field: "id")
    var model = before
    model.name = request.name?.trimmed ?? model.name
    model.category.edit(request.category)
    model.manufacturer.edit(request.manufacturer)
    model.stock = request.stock ?? model.stock
    model.dayRate = request.dayRate ?? model.dayRate
    model.weekRate = request.weekRate ?? model.weekRate
    guard try model.stock == nil || !hasUnits(model.id) else {
      throw ServiceError(
        .conflict, field: "stock", "is for counted gear, and \(model.name.quoted) has tagged units")
    }
    guard model.stock == nil || request.tags?.isEmpty != false else {
      throw ServiceError(
        .conflict, field: "tags", "are for tagged gear, and \(model.name.quoted) is counted")
    }
    try checkNameIsFree(of: model)
    return try addUnits(request.tags ?? [], to: model == before ? model : save(model))
  }

  private func checkNameIsFree(of model: GearModel) throws {
    guard let other = try self.model(named: model.name, in: model.room), other.id != model.id else {
      return
    }
    var error = ServiceError(
      .conflict, field: "name", "\(other.name.quoted) is already a model in this room")
    error.details["model"] = .string(other.id.description)
    throw error
  }

  private func addUnits(_ tags: [String], to model: GearModel) throws -> GearModel {
    var model = model
    for (index, tag) in tags.enumerated() {
      if let existing = try unit(tagged: tag) {
        guard existing.model != model.id else { continue }
        throw ServiceError(
          .conflict, field: "tags[\(index)]",
          "\(tag.quoted) is already on a unit of \(existing.modelName.quoted)")
      }
      try save(
        GearUnit(
          id: .unique(prefix: "unt"), tag: tag.trimmed, model: model.id, modelName: model.name,
          version: 0), in: model.room)
      model.units += 1
    }
    return model
  }
}
