import GearbusDatabase

extension Ledger {
  private static let selectUnits: SQL = """
    SELECT units.*, tag_key AS sort_key, models.name AS model_name, holds.booking AS booking
    FROM units JOIN models ON models.id = units.model
      LEFT JOIN holds ON holds.unit = units.id AND holds.stage = 'out'
    """

  /// The unit with this tag, in any room.
  func unit(tagged tag: String) throws -> GearUnit? {
    try transaction.first("\(Self.selectUnits) WHERE tag_key = \(tag.matchKey)", Self.readUnit)
  }

  func unit(tagged tag: String, field: String) throws -> GearUnit {
    try unit(tagged: tag).orNotFound(field, "\(tag.quoted) is not the tag of any unit")
  }

  /// The unit that an import made from a row which had no tag.
  func unit(importKey: String, in room: Room.ID) throws -> GearUnit? {
    try transaction.first(
      "\(Self.selectUnits) WHERE units.room = \(room) AND import_key = \(importKey)", Self.readUnit)
  }

  func hasUnits(_ model: GearModel.ID) throws -> Bool {
    try transaction.first("SELECT id FROM units WHERE model = \(model) LIMIT 1") { _ in true }
      ?? false
  }

  func listUnits(_ request: ListUnits) throws -> Page<GearUnit> {
    let filter = try SQL.all(
      roomFilter("units.room", request.room, unless: request.model != nil || request.tag != nil),
      request.model.map { "units.model = \($0)" }, request.tag.map { "tag_key = \($0.matchKey)" },
      request.out.map { $0 ? "holds.booking IS NOT NULL" : "holds.booking IS NULL" })
    return try transaction.page(request, of: "\(Self.selectUnits) WHERE \(filter)", Self.readUnit)
  }

  func save(_ unit: GearUnit, in room: Room.ID, importKey: String? = nil) throws {
    try transaction.run(
      """
      INSERT INTO units VALUES (
        \(unit.id), \(room), \(unit.model), \(unit.tag), \(unit.tag.matchKey), \(importKey),
        \(unit.name), \(unit.serial), \(unit.location), \(unit.notes), \(unit.purchaseDate),
        \(unit.purchaseCost), \(unit.condition), \(unit.version + 1))
      ON CONFLICT (id) DO UPDATE SET model = excluded.model, name = excluded.name,
        serial = excluded.serial, location = excluded.location, notes = excluded.notes,
        purchase_date = excluded.purchase_date, purchase_cost = excluded.purchase_cost,
        condition = excluded.condition, version = excluded.version
      """)
    transaction.recordChange("unit", id: unit.id, version: unit.version + 1, room: room)
  }

  /// Tells the feed that a unit went out or came back.
  func touch(_ unit: GearUnit, in room: Room.ID) throws {
    try transaction.run("UPDATE units SET version = \(unit.version + 1) WHERE id = \(unit.id)")
    transaction.recordChange("unit", id: unit.id, version: unit.version + 1, room: room)
  }

  private static func readUnit(_ row: Row) throws -> GearUnit {
    try GearUnit(
      id: row["id"], tag: row["tag"], model: row["model"], modelName: row["model_name"],
      name: row["name"], serial: row["serial"],
      location: row["location"], notes: row["notes"], purchaseDate: row["purchase_date"],
      purchaseCost: row["purchase_cost"],
      condition: row["condition"], booking: row["booking"], version: row["version"])
  }
}
