import GearbusDatabase
import GearbusRules

/// Reads what bookings and repairs demand of each model.
struct DemandStore: Store {
  let context: CallContext
  let expired: ExpiredBookings

  private static let columns: SQL = """
    holds.model AS model, stage, holds.starts AS starts, holds.ends AS ends, quantity, unit, booking, CASE WHEN unit IS NOT NULL THEN
      (SELECT condition FROM units WHERE units.id = unit AND units.model = holds.model) END AS condition
    """

  /// All of one model's demands that end after a time, or are out. Some may have expired.
  func demands(on model: GearModel.ID, from start: Timestamp) throws -> [Demand] {
    try transaction.rows(
      """
      SELECT \(Self.columns) FROM holds
      WHERE model = \(model) AND ends > \(start) AND stage IN ('held', 'prepped', 'in')
      UNION ALL SELECT \(Self.columns) FROM holds WHERE model = \(model) AND stage = 'out'
      UNION ALL \(Self.repairs(from: start)) AND units.model = \(model)
      """, Demand.init)
  }

  /// The part of those that some bookings make.
  func demands(of bookings: [Booking.ID], on model: GearModel.ID, from start: Timestamp) throws
    -> [Demand]
  {
    // The model is named in a way that no index serves, so that the bookings' is used.
    try SQL.batches("booking", bookings).flatMap {
      try transaction.rows(
        """
        SELECT \(Self.columns) FROM holds WHERE \($0) AND model || '' = \(model)
          AND (stage = 'out' OR (ends > \(start) AND stage IN ('held', 'prepped', 'in')))
        """, Demand.init)
    }
  }

  /// The part of those that repairs make.
  func repairs(of model: GearModel.ID, from start: Timestamp) throws -> [Demand] {
    try transaction.rows("\(Self.repairs(from: start)) AND units.model = \(model)", Demand.init)
  }

  func lendable(among units: [GearUnit.ID], of model: GearModel.ID) throws -> Set<GearUnit.ID> {
    var lendable = Set<GearUnit.ID>()
    for batch in SQL.batches("id", units) {
      _ = try transaction.rows("SELECT id, model, condition FROM units WHERE \(batch)") { row in
        if try row["model"] == model, try (row["condition"] as GearUnit.Condition).isLendable {
          lendable.insert(try row["id"])
        }
      }
    }
    return lendable
  }

  /// The demands on a room's models that can reach into a period.
  func demands(in room: Room, during period: Period) throws -> [GearModel.ID: [Demand]] {
    let buffer = Duration.minutes(room.bufferMinutes)
    let (start, end) = (period.start - buffer, period.end + buffer)
    // Gear that is back only keeps its buffer from others.
    let back: SQL =
      buffer == .zero || start > now + DeskStep.clockSkew
      ? ""
      : """
      UNION ALL SELECT \(Self.columns) FROM models CROSS JOIN holds
      WHERE room = \(room.id) AND holds.model = models.id AND ends > \(start) AND starts < \(end) AND stage = 'in'
      """
    var demands: [GearModel.ID: [Demand]] = [:]
    // What waits has its booking's period, and is found by that, however many models there are. CROSS JOIN
    // fixes the order of SQLite's loops, and the room is named in a way that no other index serves.
    _ = try transaction.rows(
      """
      SELECT \(Self.columns) FROM bookings CROSS JOIN holds
      WHERE bookings.ends > \(start) AND bookings.starts < \(end) AND room || '' = \(room.id)
        AND booking = bookings.id AND stage IN ('held', 'prepped')
      UNION ALL SELECT \(Self.columns) FROM holds CROSS JOIN models
      WHERE stage = 'out' AND models.id = holds.model AND room = \(room.id)
      UNION ALL \(Self.repairs(from: period.start)) AND units.room = \(room.id) \(back)
      """
    ) { row in
      let demand = try Demand(row)
      guard demand.kind != .waiting || demand.booking.flatMap({ expired[$0] }) == nil else {
        return
      }
      try demands[row["model"], default: []].append(demand)
    }
    return demands
  }

  private static func repairs(from start: Timestamp) -> SQL {
    """
    SELECT units.model AS model, 'repair' AS stage, starts, ends, 1 AS quantity, unit, NULL AS booking, condition
    FROM repairs CROSS JOIN units WHERE ends > \(start) AND units.id = unit
    """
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

extension Demand {
  fileprivate init(_ row: Row) throws {
    let stage: String = try row["stage"]
    let unit: GearUnit.ID? = try row["unit"]
    try self.init(
      kind: stage == "in" ? .back : stage == "out" ? .out : stage == "repair" ? .repair : .waiting,
      period: Period(start: row["starts"], end: row["ends"]), quantity: row["quantity"], unit: unit,
      isUnitLendable: unit == nil || (row["condition"] as GearUnit.Condition?)?.isLendable == true,
      booking: row["booking"])
  }
}
