import Dispatch
import GearbusDatabase

extension GearUnit: Stored {
  static let table: SQL = "units"
  static let noun = "unit"

  init(tag: String, of model: GearModel) {
    self.init(
      id: .unique(prefix: "unt"), room: model.room, tag: tag.trimmed, model: model.id,
      modelName: model.name, version: 0)
  }

  var columns: Columns {
    [
      "room": room, "model": model, "tag": tag, "tag_key": tag.matchKey,
      "search_key": searchKey(tag, name, serial),
      "condition": condition, "purchase_date": purchaseDate, "packed_in": packedIn,
      "out_on": booking,
    ]
  }

  mutating func complete(from row: Row, in ledger: Ledger) throws {
    modelName = try ledger.name(of: model)
  }

  func requireLendable(field: String) throws {
    guard condition.isLendable else {
      throw ServiceError(
        .conflict, field: field,
        "\(tag) cannot be lent: it is \(condition)\(conditionNote.map { " (\($0))" } ?? "")")
    }
  }
}

extension Ledger {
  /// The unit with this tag, in any room.
  func unit(tagged tag: String) throws -> GearUnit? {
    try first(where: "tag_key = \(tag.matchKey)")
  }

  func unit(tagged tag: String, field: String) throws -> GearUnit {
    try unit(tagged: tag).orNotFound(field, "\(tag.quoted) is not the tag of any unit")
  }

  /// The unit that an import made from a row which had no tag.
  func unit(importKey: String, in room: Room.ID) throws -> GearUnit? {
    try first(where: "room = \(room) AND import_key = \(importKey)")
  }

  /// Where a tag is in use, whoever is asking.
  func room(ofTag tag: String) throws -> Room.ID? {
    try transaction.first("SELECT room FROM units WHERE tag_key = \(tag.matchKey)") {
      try $0["room"]
    }
  }

  func requireFree(tag: String, field: String) throws {
    guard let room = try room(ofTag: tag) else { return }
    guard caller?.user?.role(in: room).includes(role) != false, let other = try unit(tagged: tag)
    else {
      throw ServiceError(.conflict, field: field, "\(tag.quoted) is in use in another room")
    }
    throw ServiceError(
      .conflict, field: field, "\(tag.quoted) is already on a unit of \(other.modelName.quoted)")
  }

  /// Saves a unit, with an event in its history, and keeps the size of its model's pool.
  func save(
    _ unit: GearUnit, replacing old: GearUnit?, as action: HistoryEvent.Action = .changed,
    on booking: Booking.ID? = nil
  ) throws -> GearUnit {
    var unit = unit
    guard unit != old else { return unit }
    try record(
      old == nil ? .created : action, in: unit.room, booking: booking, unit: unit,
      note: old.map { try unit.changes(from: $0, withValues: true) })
    try store(&unit)
    if old?.model != unit.model || old?.condition.isLendable != unit.condition.isLendable {
      if let old { try count(old, by: -1) }
      try count(unit, by: 1)
    }
    return unit
  }

  func count(_ unit: GearUnit, by change: Int) throws {
    guard unit.condition.isLendable else { return }
    try count(change, of: unit.model)
  }

  /// Saves many new units as `save` would, in a few statements. Their records are encoded on every core.
  func add(_ units: [(unit: GearUnit, importKey: String?)]) throws {
    guard let first = units.first?.unit else { return }
    let parts = Locked([Int: [[SQLValue]]]())
    DispatchQueue.concurrentPerform(iterations: 8) { part in
      let rows = try? units[(units.count * part / 8)..<(units.count * (part + 1) / 8)].map {
        given, key in
        var unit = given
        unit.version = 1
        return try unit.columns.map(\.value.sqlValue) + [
          key.sqlValue, .text(Self.encode(unit)), unit.id.sqlValue,
        ]
      }
      parts.withLock { $0[part] = rows }
    }
    let rows = parts.value.sorted { $0.key < $1.key }.flatMap(\.value)
    guard rows.count == units.count else {
      throw ServiceError(.internal, "A unit could not be encoded.")
    }
    try transaction.insert(
      rows, into: "units", columns: first.columns.map(\.key) + ["import_key", "record", "id"])
    try recordCreation(of: units.map(\.unit))
    var counts: [GearModel.ID: Int] = [:]
    for (unit, _) in units {
      transaction.recordChange(GearUnit.noun, id: unit.id, room: unit.room)
      if unit.condition.isLendable { counts[unit.model, default: 0] += 1 }
    }
    for (model, change) in counts { try count(change, of: model) }
    risks = [:]
  }

  private func count(_ change: Int, of model: GearModel.ID) throws {
    models[model]?.units += change
    try transaction.run(
      "UPDATE models SET lendable_units = lendable_units + \(change) WHERE id = \(model)")
  }

  func listUnits(_ request: ListUnits) throws -> Page<GearUnit> {
    let include = try Inclusion(request.include, among: "model", "booking", "repairs")
    let filter = try SQL.all(
      roomFilter(
        request.room, unlessAnyOf: request.id, request.model, request.tag, request.packedIn),
      request.id.map { "id = \($0)" }, request.ids.map { .oneOf("id", $0) },
      request.model.map { "model = \($0)" },
      request.tag.map { "tag_key = \($0.matchKey)" },
      request.condition.map { "condition = \($0)" }, request.packedIn.map { "packed_in = \($0)" },
      .flag(request.out, "out_on IS NOT NULL"),
      SQL.search(request.search).map { "\($0) OR model IN (SELECT id FROM models WHERE \($0))" })
    let order = try Order(
      request.sort,
      among: [
        "tag": "tag_key",
        "model": "(SELECT name_key FROM models WHERE id = model) || \("\n") || tag_key",
        "purchaseDate": "COALESCE(purchase_date, '')",
      ])
    return try page(request, of: GearUnit.self, where: filter, by: order) { unit in
      guard !include.isEmpty else { return unit }
      var shown = unit
      shown.included = try .init(
        model: include("model") { try model(unit.model) },
        booking: include("booking") { try unit.booking.map { try present(booking($0)) } },
        repairs: include("repairs") {
          try all(where: "unit = \(unit.id) AND ends > \(now) ORDER BY ends")
        })
      return shown
    }
  }
}
