import GearbusDatabase
import GearbusRules

/// Answers how many of each model are free for a period.
struct FreeGear {
  let now: Timestamp
  let caller: RoomCaller
  let roomStore: RoomStore
  let modelStore: ModelStore
  let personStore: PersonStore
  let modelAccess: ModelAccess
  let setAside: SetAside
  let demandStore: DemandStore
  let scheduleStore: ScheduleStore

  func availability(_ request: GetAvailability) throws -> GetAvailability.Reply {
    let one = try request.model.map {
      try modelStore.find($0, in: request.room, field: "model")
    }
    let room = try roomStore.room(one?.room ?? request.room)
    let period = try Period(from: request.from, to: request.to, in: room)
    let filter = try SQL.all(
      one.map { "id = \($0.id)" } ?? "room = \(room.id) AND archived = 0",
      request.category.map { "category_key = \($0.matchKey)" },
      modelAccess.visible(to: caller, in: room, during: period))
    let models = try demandStore.pools(where: filter)
    guard one == nil || !models.isEmpty else {
      throw ServiceError(.notFound, field: "model", "names no model that you may book then")
    }

    // For most models the demands within the period decide, and one query finds those of all.
    let isBulk = one == nil && period.end > now
    let nearby = try isBulk ? demandStore.demands(in: room, during: period) : [:]
    let pinned = try isBulk ? demandStore.modelsWithPins(in: room) : []
    let usual = Timing(room: room, kind: .tagged, now: now, from: period.start)
    let claimed = usual.claimed(by: period)
    // Those at the desk book for anybody, and so are told what is there.
    let ceiling =
      try caller.worksDesk
      ? nil
      : setAside.ceiling(
        for: personStore.person(withAccount: caller.user?.id, in: room.id)?.id, in: room,
        during: period, at: now)
    func free(_ id: GearModel.ID, _ kind: GearModel.Kind, size: Int) throws -> Int {
      try min(unclaimed(id, kind, size: size), ceiling?(id) ?? .max)
    }
    func unclaimed(_ id: GearModel.ID, _ kind: GearModel.Kind, size: Int) throws -> Int {
      if isBulk, kind != .consumable {
        guard let near = nearby[id] else { return size }
        guard pinned.contains(id) else {
          return max(0, size - Claim.peak(of: usual.claims(of: near), during: claimed))
        }
      }
      let timing = Timing(room: room, kind: kind, now: now, from: period.start)
      return try scheduleStore.schedule(of: id, size: size, in: room, timing: timing).pool.free(
        during: timing.claimed(by: period))
    }
    let entries = try models.map { model -> GetAvailability.Entry in
      guard one?.archived != true else {
        return .init(id: model.id, name: model.name, free: 0, total: model.size)
      }
      var counts = (free: try free(model.id, model.kind, size: model.size), total: model.size)
      if model.kind == .kit {
        counts = try wholeKits(of: model.id, cases: counts) {
          try free($0.id, $0.kind, size: $0.size)
        }
        if try ceiling?(model.id) == 0 { counts.free = 0 }
      }
      return .init(id: model.id, name: model.name, free: counts.free, total: counts.total)
    }
    return GetAvailability.Reply(models: entries)
  }

  /// A kit is as available as its scarcest part, and as its cases if it has any.
  private func wholeKits(
    of id: GearModel.ID, cases: (free: Int, total: Int), free: (GearModel) throws -> Int
  ) throws -> (free: Int, total: Int) {
    try modelStore.model(id).contents.reduce(modelStore.hasUnits(id) ? cases : (.max, .max)) {
      most, content in
      let part = try modelStore.model(content.model)
      return (
        min(most.free, try free(part) / content.quantity),
        min(most.total, part.size / content.quantity)
      )
    }
  }
}
