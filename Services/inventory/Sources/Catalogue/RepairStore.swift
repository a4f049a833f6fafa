import GearbusDatabase
import GearbusRules

struct RepairStore: RecordStore {
  typealias Record = RepairRecord
  static let table: SQL = "repairs"

  let context: CallContext
  let unitStore: UnitStore

  static func columns(of repair: Repair) -> Columns {
    [
      "room": repair.room, "unit": repair.unit, "starts": repair.from, "ends": repair.period.end,
      "due": repair.due,
    ]
  }

  func complete(_ repair: inout Repair, from row: Row) throws {
    repair.tag = try unitStore.find(repair.unit).tag
  }

  func repair(of unit: GearUnit.ID, during period: Period, besides id: Repair.ID = "") throws
    -> Repair?
  {
    try first(
      where:
        "unit = \(unit) AND ends > \(period.start) AND starts < \(period.end) AND id <> \(id) ORDER BY ends LIMIT 1"
    )
  }

  /// The units, each with the repair that it is away for at present.
  func marking(_ units: [GearUnit]) throws -> [GearUnit] {
    guard let first = units.first else { return [] }
    let which: SQL? = units.count == 1 ? "unit = \(first.id)" : nil
    let underWay = try transaction.rows(
      "SELECT record FROM repairs WHERE \(.all(which, "ends > \(now) AND starts <= \(now)"))",
      RepairRecord.value)
    let byUnit = Dictionary(underWay.map { ($0.unit, $0) }) { $1 }
    return units.map { unit in
      var marked = unit
      marked.repair = byUnit[unit.id]
      marked.repair?.tag = unit.tag
      return marked
    }
  }

  func marking(_ unit: GearUnit) throws -> GearUnit { try marking([unit])[0] }

  func all(of unit: GearUnit.ID) throws -> [Repair] { try all(where: "unit = \(unit)") }

  /// Those that are not over, the first to end first.
  func unfinished(of unit: GearUnit.ID) throws -> [Repair] {
    try all(where: "unit = \(unit) AND ends > \(now) ORDER BY ends")
  }

  func all(ofModel model: GearModel.ID, during period: Period) throws -> [Repair] {
    try all(
      where:
        "ends > \(period.start) AND starts < \(period.end) AND unit IN (SELECT id FROM units WHERE model = \(model))"
    )
  }

  func page(_ request: ListRepairs, in room: Room.ID?) throws -> Page<Repair> {
    let filter = SQL.all(
      .inRoom(room), request.unit.map { "unit = \($0)" }, .flag(request.over, "ends <= \(now)"))
    return try page(
      request, where: filter,
      by: Order(
        request.sort, among: ["from": "starts", "to": "ends", "due": "COALESCE(due, '9999')"])
    ) { $0 }
  }
}

extension Repair {
  var period: Period { Period(start: from, end: to ?? Period.never) }
}
