import GearbusDatabase
import GearbusRules

/// Works out which units are due for service, by time or by loans.
struct ServiceList {
  let transaction: Transaction
  let now: Timestamp
  let roomStore: RoomStore
  let modelStore: ModelStore
  let unitStore: UnitStore
  let repairStore: RepairStore

  func list(_ request: ListServiceDue) throws -> Page<ServiceDue> {
    let room = try roomStore.room(request.room)
    let horizon = now.in(room.zone).day.adding(days: request.withinDays ?? 0)
    let filter: SQL = """
      room = \(room.id) AND condition NOT IN ('lost', 'retired')
      AND model IN (SELECT id FROM models WHERE room = \(room.id) AND is_serviced = 1 AND archived = 0)
      """
    let page = try unitStore.page(request, where: filter, by: Order(nil, among: ["tag": "tag_key"]))
    { try standing(of: $0, in: room) }
    return Page(
      items: page.items.filter { $0.isDue || $0.dueOn.map { $0 <= horizon } == true },
      next: page.next)
  }

  private func standing(of unit: GearUnit, in room: Room) throws -> ServiceDue {
    let model = try modelStore.model(unit.model)
    let services = try repairStore.all(of: unit.id).filter { $0.isService == true }
    let last = services.compactMap(\.to).filter { $0 <= now }.max()
    let since = try last?.in(room.zone).day ?? unit.purchaseDate ?? added(unit).in(room.zone).day
    let loans: Int =
      try transaction.first(
        """
        SELECT COUNT(*) AS loans FROM holds
        WHERE unit = \(unit.id) AND stage IN ('out', 'in', 'shelved', 'lost', 'swapped') AND \(.all(last.map { "ends > \($0)" }))
        """
      ) { try $0["loans"] } ?? 0
    let dueOn = model.serviceDays.map(since.adding)
    let left = model.serviceLoans.map { $0 - loans }
    return ServiceDue(
      unit: unit.id, tag: unit.tag, model: model.id, modelName: model.name, since: since,
      dueOn: dueOn, loans: loans, loansLeft: left,
      isDue: dueOn.map { $0 <= now.in(room.zone).day } == true || left ?? 1 <= 0,
      repair: services.first { $0.period.end > now }?.id)
  }

  private func added(_ unit: GearUnit) throws -> Timestamp {
    try transaction.first(
      "SELECT at FROM history WHERE unit = \(unit.id) ORDER BY sequence LIMIT 1"
    ) { try $0["at"] } ?? now
  }
}
