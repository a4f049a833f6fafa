import GearbusDatabase

extension GearModel: Stored {
  static let table: SQL = "models"
  static let noun = "model"

  var columns: Columns {
    [
      "room": room, "name": name, "name_key": name.matchKey,
      "search_key": searchKey(name, manufacturer), "kind": kind.name,
      "category_key": category?.matchKey ?? "",
      "renter_types": renterTypes.map(Self.renterTypeKey).joined(), "archived": archived,
      "stock": stock,
    ]
  }

  /// How many can be lent at all.
  var size: Int { stock ?? units }

  mutating func complete(from row: Row, in ledger: Ledger) throws {
    units = try row["lendable_units"]

  }

  /// How the column `renter_types` holds one of them.
  static func renterTypeKey(_ name: String) -> String { "\n\(name.matchKey)\n" }
}

extension Ledger {
  func model(named name: String, in room: Room.ID) throws -> GearModel? {
    try first(where: "room = \(room) AND name_key = \(name.matchKey)")
  }

  /// A model that a stored thing refers to.
  func model(_ id: GearModel.ID) throws -> GearModel {
    if let known = models[id] { return known }
    let model = try find(GearModel.self, id)
    models[id] = model
    return model
  }

  func name(of model: GearModel.ID) throws -> String { try self.model(model).name }

  func hasUnits(_ model: GearModel.ID) throws -> Bool { try exists("units WHERE model = \(model)") }

  /// The kits that a model is a part of.
  func kits(holding model: GearModel) throws -> [GearModel] {
    try all(GearModel.self, where: "room = \(model.room) AND kind = 'kit'").filter {
      $0.contents.contains { $0.model == model.id }
    }
  }

  func save(_ model: GearModel, replacing old: GearModel?) throws -> GearModel {
    var model = model
    if let category = model.category, category != old?.category {
      model.category = try groupName(.category, category, in: model.room, field: "category")
    }
    guard model != old else { return model }
    try record(
      old == nil ? .created : .changed, in: model.room, model: model.id,
      note: old.map { try model.changes(from: $0, withValues: true) } ?? model.name)
    try store(&model)
    models[model.id] = nil
    return model
  }

  func listModels(_ request: ListModels) throws -> Page<GearModel> {
    let include = try Inclusion(request.include, among: "tags")
    let room =
      try request.room
      ?? request.id.flatMap { try all(GearModel.self, where: "id = \($0)").first?.room }
    let filter = try SQL.all(
      roomFilter(room), .archived(request.archived, id: request.id), .search(request.search),
      request.kind.map { "kind = \($0.name)" },
      request.category.map { "category_key = \($0.matchKey)" },
      modelsOpenToCaller(in: self.room(room), during: nil))
    let order = try Order(
      request.sort,
      among: ["name": "search_key", "category": "category_key || \("\n") || search_key"])
    return try page(request, of: GearModel.self, where: filter, by: order) { model in
      var model = model
      if worksDesk, !include.isEmpty {
        model.included = .init(
          tags: try transaction.rows(
            "SELECT tag FROM units WHERE model = \(model.id) ORDER BY tag_key"
          ) { try $0["tag"] })
      }
      return model
    }
  }
}
