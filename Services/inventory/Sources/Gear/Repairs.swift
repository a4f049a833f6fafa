import GearbusDatabase

extension Repair: Stored {
  static let table: SQL = "repairs"
  static let noun = "repair"

  var period: Period { Period(start: from, end: to ?? Period.never) }
  var columns: Columns { ["room": room, "unit": unit, "starts": from, "ends": period.end] }

  mutating func complete(from row: Row, in ledger: Ledger) throws {
    tag = try ledger.find(GearUnit.self, unit).tag
  }
}

extension Ledger {
  func createRepair(_ request: CreateRepair) throws -> Repair {
    let unit = try unit(tagged: request.tag, field: "tag")
    let repair = Repair(
      id: .unique(prefix: "rep"), room: unit.room, unit: unit.id, tag: unit.tag, from: now,
      version: 0)
    return try save(repair, from: request.from, to: request.to, note: request.note)
  }

  func updateRepair(_ request: UpdateRepair) throws -> Repair {
    try save(
      find(Repair.self, request.id, version: request.version), from: request.from, to: request.to,
      note: request.note)
  }

  func deleteRepair(_ request: DeleteRepair) throws -> NoReply {
    let repair = try find(Repair.self, request.id)
    try record(
      .repair, in: repair.room, unit: find(GearUnit.self, repair.unit),
      note: "Called off: \(repair.period.words(in: room(repair.room).zone))")
    try delete(repair)
    return NoReply()
  }

  func listRepairs(_ request: ListRepairs) throws -> Page<Repair> {
    let filter = try SQL.all(
      roomFilter(request.room, unlessAnyOf: request.unit), request.unit.map { "unit = \($0)" },
      .flag(request.over, "ends <= \(now)"))
    return try page(
      request, of: Repair.self, where: filter,
      by: Order(request.sort, among: ["from": "starts", "to": "ends"])
    ) { $0 }
  }

  func repair(of unit: GearUnit.ID, during period: Period, besides id: Repair.ID = "") throws
    -> Repair?
  {
    try first(
      where:
        "unit = \(unit) AND ends > \(period.start) AND starts < \(period.end) AND id <> \(id) ORDER BY ends LIMIT 1"
    )
  }

  private func save(_ old: Repair, from: RoomTime?, to: PeriodEnd?, note: String?) throws -> Repair
  {
    let room = try room(old.room)
    let period = try Period(from: from, to: to, in: room, changing: old.period)
    if let other = try repair(of: old.unit, during: period, besides: old.id) {
      throw ServiceError(
        .conflict, "\(old.tag) is already in repair \(other.period.words(in: room.zone)).")
    }
    var repair = old
    repair.from = period.start.in(room.zone)
    repair.to = period.closedEnd?.in(room.zone)
    repair.note.edit(note)
    guard repair != old || old.version == 0 else { return old }
    try record(
      .repair, in: room.id, unit: find(GearUnit.self, repair.unit),
      note: period.words(in: room.zone) + (repair.note.map { ": \($0)" } ?? ""))
    try store(&repair)
    return repair
  }
}
