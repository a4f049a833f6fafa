import GearbusDatabase

extension Ledger {
  private static let selectModels: SQL = """
    SELECT *, search_key AS sort_key,
      (SELECT COUNT(*) FROM units WHERE model = models.id AND condition = 'ok') AS unit_count
    FROM models
    """

  /// With a room, a model of another room is not found.
  func model(_ id: GearModel.ID, in room: Room.ID? = nil, field: String) throws -> GearModel {
    try models(where: .all("id = \(id)", room.map { "room = \($0)" })).first.orNotFound(
      field, "names no model of this room")
  }

  func model(named name: String, in room: Room.ID) throws -> GearModel? {
    try models(where: "room = \(room) AND name_key = \(name.matchKey)").first
  }

  func models(in room: Room.ID) throws -> [GearModel] { try models(where: "room = \(room)") }

  func listModels(_ request: ListModels) throws -> Page<GearModel> {
    let filter = try SQL.all(
      request.id.map { "id = \($0)" }, roomFilter("room", request.room, unless: request.id != nil),
      request.search.map { .contains("search_key", $0.searchKey) })
    return try transaction.page(request, of: "\(Self.selectModels) WHERE \(filter)", Self.readModel)
  }

  func save(_ model: GearModel) throws -> GearModel {
    var model = model
    model.version += 1
    try transaction.run(
      """
      INSERT INTO models VALUES (
        \(model.id), \(model.room), \(model.name), \(model.name.matchKey), \(model.name.searchKey),
        \(model.category), \(model.manufacturer), \(model.stock), \(model.dayRate),
        \(model.weekRate), \(model.version))
      ON CONFLICT (id) DO UPDATE SET name = excluded.name, name_key = excluded.name_key,
        search_key = excluded.search_key, category = excluded.category,
        manufacturer = excluded.manufacturer, stock = excluded.stock, day_rate = excluded.day_rate,
        week_rate = excluded.week_rate, version = excluded.version
      """)
    transaction.recordChange("model", id: model.id, version: model.version, room: model.room)
    return model
  }

  private func models(where condition: SQL) throws -> [GearModel] {
    try transaction.rows(
      "\(Self.selectModels) WHERE \(condition) ORDER BY search_key, id", Self.readModel)
  }

  private static func readModel(_ row: Row) throws -> GearModel {
    try GearModel(
      id: row["id"], room: row["room"], name: row["name"], category: row["category"],
      manufacturer: row["manufacturer"],
      stock: row["stock"], units: row["unit_count"], dayRate: row["day_rate"],
      weekRate: row["week_rate"], version: row["version"])
  }
}
