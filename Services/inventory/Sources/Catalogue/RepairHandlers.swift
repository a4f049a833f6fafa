import GearbusDatabase
import GearbusRules

struct RepairHandlers {
  let now: Timestamp
  let roomStore: RoomStore
  let unitStore: UnitStore
  let repairStore: RepairStore
  let history: HistoryStore

  func create(_ request: CreateRepair) throws -> Repair {
    let unit = try unitStore.unit(tagged: request.tag, field: "tag")
    let repair = Repair(
      id: .unique(prefix: "rep"), room: unit.room, unit: unit.id, tag: unit.tag, from: now,
      version: 0)
    return try save(repair, from: request.from, to: request.to, note: request.note)
  }

  func update(_ request: UpdateRepair) throws -> Repair {
    try save(
      repairStore.find(request.id, version: request.version), from: request.from, to: request.to,
      note: request.note)
  }

  func delete(_ request: DeleteRepair) throws -> NoReply {
    let repair = try repairStore.find(request.id)
    try history.record(
      .repair, in: repair.room, unit: unitStore.find(repair.unit),
      note: "Called off: \(repair.period.words(in: roomStore.room(repair.room).zone))")
    try repairStore.delete(repair)
    return NoReply()
  }

  func list(_ request: ListRepairs) throws -> Page<Repair> {
    try repairStore.page(request, in: roomStore.room(listedBy: request))
  }

  private func save(_ old: Repair, from: RoomTime?, to: PeriodEnd?, note: String?) throws -> Repair
  {
    let room = try roomStore.room(old.room)
    let period = try Period(from: from, to: to, in: room, changing: old.period)
    if let other = try repairStore.repair(of: old.unit, during: period, besides: old.id) {
      throw ServiceError(
        .conflict, "\(old.tag) is already in repair \(other.period.words(in: room.zone)).")
    }
    var repair = old
    repair.from = period.start.in(room.zone)
    repair.to = period.closedEnd?.in(room.zone)
    repair.note.edit(note)
    guard repair != old || old.version == 0 else { return old }
    try history.record(
      .repair, in: room.id, unit: unitStore.find(repair.unit),
      note: period.words(in: room.zone) + (repair.note.map { ": \($0)" } ?? ""))
    try repairStore.write(&repair)
    return repair
  }
}
