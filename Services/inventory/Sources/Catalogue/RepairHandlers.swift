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
    return try save(repair, applying: request, clearing: nil)
  }

  func update(_ request: UpdateRepair) throws -> Repair {
    try save(
      repairStore.find(request.id, version: request.version), applying: request,
      clearing: request.clear)
  }

  func finish(_ request: FinishRepair) throws -> Repair {
    let repair = try repairStore.find(request.id)
    var change = UpdateRepair(id: repair.id, note: request.note, cost: request.cost)
    guard repair.from <= now else {
      throw ServiceError(
        .conflict, "The repair of \(repair.tag) has not begun. Call it off, or move it.")
    }
    if repair.period.end > now {
      change.from = RoomTime(min(repair.from, now - .milliseconds(1)))
      change.to = .at(RoomTime(now))
      let old = try unitStore.find(repair.unit)
      var unit = old
      if [.noted, .minorFault, .broken].contains(old.condition) { unit.set(.ok, note: nil) }
      try unitStore.save(unit, replacing: old)
    }
    return try save(repair, applying: change, clearing: nil)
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

  private func save(_ old: Repair, applying request: some RepairFields, clearing cleared: [String]?)
    throws -> Repair
  {
    let room = try roomStore.room(old.room)
    let period = try Period(from: request.from, to: request.to, in: room, changing: old.period)
    if let other = try repairStore.repair(of: old.unit, during: period, besides: old.id) {
      throw ServiceError(
        .conflict, "\(old.tag) is already in repair \(other.period.words(in: room.zone)).")
    }
    var repair = old
    repair.from = period.start.in(room.zone)
    repair.to = period.closedEnd?.in(room.zone)
    repair.note.edit(request.note)
    repair.vendor.edit(request.vendor)
    repair.isService = request.isService ?? repair.isService
    try Edit.apply(clearing: cleared) { edit in
      edit.set("cost", &repair.cost, to: request.cost)
      edit.set("due", &repair.due, to: request.due)
    }
    if let due = request.due, due < repair.from.day, due >= now.in(room.zone).day {
      throw ServiceError.invalid(field: "due", "is \(due), before the repair starts")
    }
    guard repair != old || old.version == 0 else { return old }
    try history.record(
      .repair, in: room.id, unit: unitStore.find(repair.unit),
      note: period.words(in: room.zone) + (repair.note.map { ": \($0)" } ?? ""))
    try repairStore.write(&repair)
    return repair
  }
}
