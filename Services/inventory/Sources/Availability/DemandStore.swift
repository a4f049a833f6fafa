import GearbusDatabase
import GearbusRules

/// Reads what bookings and repairs demand of each model.
struct DemandStore: Store {
  let context: CallContext
  let expired: ExpiredBookings

  /// One model's demands that can matter from `start`, or from now if that is earlier.
  func demands(on model: GearModel.ID, from start: Timestamp, in room: Room) throws -> [Demand] {
    try demands(
      onModels: "models.id = \(model)", during: Period(start: min(start, now), end: Period.never),
      in: room)[model] ?? []
  }

  /// The demands on some models that can reach into a period.
  func demands(onModels condition: SQL, during period: Period, in room: Room) throws -> [GearModel
    .ID: [Demand]]
  {
    let buffer = Duration.minutes(room.bufferMinutes)
    let after = period.start - buffer
    let before = period.end + buffer
    // CROSS JOIN fixes the order of SQLite's loops.
    let columns: SQL = """
      holds.model AS model, stage, starts, ends, quantity, unit, booking, CASE WHEN unit IS NOT NULL THEN
        (SELECT condition FROM units WHERE units.id = unit AND units.model = holds.model) END AS condition
      """
    var demands: [GearModel.ID: [Demand]] = [:]
    _ = try transaction.rows(
      """
      SELECT \(columns) FROM models CROSS JOIN holds
      WHERE \(condition) AND holds.model = models.id AND ends > \(after) AND starts < \(before)
        AND stage IN ('held', 'prepped', 'in')
      UNION ALL SELECT \(columns) FROM holds CROSS JOIN models
      WHERE stage = 'out' AND models.id = holds.model AND \(condition)
      UNION ALL SELECT models.id, 'repair', starts, ends, 1, unit, NULL, condition
      FROM repairs CROSS JOIN units CROSS JOIN models
      WHERE ends > \(period.start) AND units.id = unit AND models.id = units.model AND \(condition)
      """
    ) { row in
      let stage = try expired.stage(of: row)
      guard stage != .released, stage != .used else { return }
      let unit: GearUnit.ID? = try row["unit"]
      let demand = try Demand(
        kind: stage == .in ? .back : Demand.Kind(rawValue: stage.name) ?? .waiting,
        period: Period(start: row["starts"], end: row["ends"]),
        quantity: row["quantity"], unit: unit,
        isUnitLendable: unit == nil
          || (row["condition"] as GearUnit.Condition?)?.isLendable == true, booking: row["booking"])
      try demands[row["model"], default: []].append(demand)
    }
    return demands
  }

  /// The models in which a particular unit is spoken for later on, so that counting is not enough.
  func modelsWithPins(in room: Room) throws -> Set<GearModel.ID> {
    Set(
      try transaction.rows(
        """
        SELECT model FROM holds
        WHERE stage IN ('held', 'prepped') AND unit IS NOT NULL AND ends > \(now - .minutes(room.bufferMinutes))
        UNION ALL SELECT model FROM repairs CROSS JOIN units WHERE ends > \(now) AND units.id = unit
        """
      ) { try $0["model"] })
  }

  /// The size of each model's pool, by name. `condition` is on the table `models`.
  func pools(where condition: SQL) throws -> [(
    id: GearModel.ID, name: String, kind: GearModel.Kind, size: Int
  )] {
    try transaction.rows(
      "SELECT id, name, kind, COALESCE(stock, lendable_units) AS size FROM models WHERE \(condition) ORDER BY search_key, id"
    ) { try ($0["id"], $0["name"], .init(name: $0["kind"]), $0["size"]) }
  }
}
