import GearbusDatabase

extension Ledger {
  func createModel(_ request: CreateModel) throws -> GearModel {
    let kind =
      request.kind ?? (request.contents != nil ? .kit : request.stock != nil ? .counted : .tagged)
    var model = GearModel(
      id: .unique(prefix: "mod"), room: try room(request.room).id, name: request.name.trimmed,
      kind: kind, version: 0)
    try apply(request, clearing: nil, to: &model)
    return try addUnits(request.tags ?? [], to: save(model, replacing: nil))
  }

  func updateModel(_ request: UpdateModel) throws -> GearModel {
    let before = try find(GearModel.self, request.id, version: request.version)
    var model = before
    model.name = request.name?.trimmed ?? model.name
    // A model that has no units yet can still turn out to be counted.
    let isCounted = try before.kind == .tagged && request.stock != nil && !hasUnits(model.id)
    try change(&model, to: request.kind ?? (isCounted ? .counted : model.kind))
    model.archived = request.archived ?? model.archived
    if model.archived, !before.archived {
      try requireNoOpenBooking(of: model, toBe: "archived")
      if let kit = try kits(holding: model).first(where: { !$0.archived }) {
        throw ServiceError(
          .conflict,
          "\(model.name.quoted) cannot be archived: it is a part of the kit \(kit.name.quoted).")
      }
    }
    model.photos = try keeping(request.photos, of: model.photos, on: model.name.quoted)
    try apply(request, clearing: request.clear, to: &model)
    return try addUnits(request.tags ?? [], to: save(model, replacing: before))
  }

  func deleteModel(_ request: DeleteModel) throws -> NoReply {
    var model = try find(GearModel.self, request.id)
    guard try !exists("holds WHERE model = \(model.id)") else {
      throw ServiceError(
        .conflict,
        "\(model.name.quoted) has been booked, so it cannot be deleted. Archive it instead.")
    }
    if let kit = try kits(holding: model).first {
      throw ServiceError(
        .conflict,
        "\(model.name.quoted) cannot be deleted: it is a part of the kit \(kit.name.quoted).")
    }
    for unit in try all(GearUnit.self, where: "model = \(model.id)") {
      _ = try deleteUnit(DeleteUnit(id: unit.id))
    }
    try replaceInClasses(model, with: nil)
    model.photos = try keeping([], of: model.photos, on: model.name.quoted)
    try record(.deleted, in: model.room, model: model.id, note: model.name)
    try delete(model)
    return NoReply()
  }

  /// Changes what kind of thing a model is, while nothing depends on that.
  func change(_ model: inout GearModel, to kind: GearModel.Kind) throws {
    guard kind != model.kind else { return }
    guard try !hasUnits(model.id) else {
      throw ServiceError(
        .conflict, field: "kind", "cannot change: \(model.name.quoted) has tagged units")
    }
    guard try kind != .kit || kits(holding: model).isEmpty else {
      throw ServiceError(
        .conflict, field: "kind", "cannot be kit: \(model.name.quoted) is itself a part of one")
    }
    try requireNoOpenBooking(of: model, toBe: "made another kind")
    model.kind = kind
    model.stock = kind.hasUnits ? nil : model.stock
    model.contents = []
  }

  private func requireNoOpenBooking(of model: GearModel, toBe action: String) throws {
    guard let id = try openBookings(holding: "model = \(model.id)").first else { return }
    throw ServiceError(
      .conflict,
      "\(model.name.quoted) cannot be \(action): it is on booking \(try outline(of: id).number).")
  }

  private func apply(
    _ request: some ModelFields, clearing cleared: [String]?, to model: inout GearModel
  ) throws {
    if let other = try self.model(named: model.name, in: model.room), other.id != model.id {
      var error = ServiceError(
        .conflict, field: "name",
        "\(other.name.quoted) is already a model in this room\(other.archived ? ", and is archived" : "")"
      )
      error.details["model"] = .string(other.id.description)
      throw error
    }
    model.category.edit(request.category)
    model.manufacturer.edit(request.manufacturer)
    model.description.edit(request.description)
    try model.custom.edit(request.custom)
    try Edit.apply(clearing: cleared) { edit in
      edit.set("dayRate", &model.dayRate, to: request.dayRate)
      edit.set("weekRate", &model.weekRate, to: request.weekRate)
      edit.set("price", &model.price, to: request.price)
      edit.set("deposit", &model.deposit, to: request.deposit)
      edit.set("lateFee", &model.lateFee, to: request.lateFee)
      edit.set("replacementValue", &model.replacementValue, to: request.replacementValue)
    }
    if let names = request.renterTypes {
      model.renterTypes = try names.enumerated().map {
        try groupName(.renterType, $1, in: model.room, field: "renterTypes[\($0)]")
      }.withoutRepeats
    }
    if let rates = request.classRates { model.classRates = try classRates(rates, in: model.room) }

    let wrongField =
      model.kind.hasUnits
      ? (request.stock == nil ? nil : "stock") : (request.tags?.isEmpty == false ? "tags" : nil)
    if let field = wrongField ?? (request.contents != nil && model.kind != .kit ? "contents" : nil)
    {
      throw ServiceError(
        model.version == 0 ? .invalid : .conflict, field: field,
        "is not for \(model.name.quoted), whose kind is \(model.kind)")
    }
    if !model.kind.hasUnits {
      model.stock = request.stock ?? model.stock ?? (model.kind == .space ? 1 : 0)
    }
    if let contents = request.contents { model.contents = try parts(contents, of: model) }
    guard model.kind != .kit || !model.contents.isEmpty else {
      throw ServiceError.invalid(field: "contents", "must say what the kit holds")
    }
  }

  private func classRates(_ rates: [GearModel.ClassRate], in room: Room.ID) throws -> [GearModel
    .ClassRate]
  {
    try rates.enumerated().reduce(into: []) { checked, entry in
      var rate = entry.element
      let field = "classRates[\(entry.offset)].priceClass"
      rate.priceClass = try groupName(.priceClass, rate.priceClass, in: room, field: field)
      guard !checked.contains(where: { $0.priceClass == rate.priceClass }) else {
        throw ServiceError.invalid(field: field, "repeats \(rate.priceClass.quoted)")
      }
      checked.append(rate)
    }
  }

  private func parts(_ contents: [GearModel.Content], of kit: GearModel) throws -> [GearModel
    .Content]
  {
    for (index, content) in contents.enumerated() {
      let field = "contents[\(index)].model"
      let part = try find(GearModel.self, content.model, in: kit.room, field: field)
      guard part.kind != .kit, part.id != kit.id else {
        throw ServiceError.invalid(field: field, "is a kit, and a kit cannot hold one")
      }
      guard !part.archived else {
        throw ServiceError(.conflict, field: field, "\(part.name.quoted) is archived")
      }
    }
    return contents.summed
  }

  private func addUnits(_ tags: [String], to model: GearModel) throws -> GearModel {
    var model = model
    for (index, tag) in tags.enumerated()
    where try !exists("units WHERE tag_key = \(tag.matchKey) AND model = \(model.id)") {
      try requireFree(tag: tag, field: "tags[\(index)]")
      _ = try save(GearUnit(tag: tag, of: model), replacing: nil)
      model.units += 1
    }
    return model
  }
}

extension [GearModel.Content] {
  /// One entry for each model.
  var summed: Self {
    map(\.model).withoutRepeats.map { model in
      .init(model: model, quantity: reduce(0) { $0 + ($1.model == model ? $1.quantity : 0) })
    }
  }
}
