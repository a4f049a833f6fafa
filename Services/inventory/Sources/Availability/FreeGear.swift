import GearbusDatabase
import GearbusRules

/// Answers how many of each model are free for a period.
struct FreeGear {
  let now: Timestamp
  let caller: RoomCaller
  let roomStore: RoomStore
  let modelStore: ModelStore
  let modelAccess: ModelAccess
  let demandStore: DemandStore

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
    let nearby =
      try isBulk
      ? demandStore.demands(
        onModels: "models.room = \(room.id) AND archived = 0", during: period, in: room)
      : [:]
    let pinned = try isBulk ? demandStore.modelsWithPins(in: room) : []
    let usual = Timing(room: room, kind: .tagged, now: now)
    let claimed = usual.claimed(by: period)
    func free(_ id: GearModel.ID, _ kind: GearModel.Kind, size: Int) throws -> Int {
      let near = nearby[id]
      let isLocal = isBulk && kind != .consumable
      if isLocal, near == nil { return size }
      // One booking that waits for any unit takes just its quantity.
      if isLocal, let near, near.count == 1, near[0].kind == .waiting, !pinned.contains(id) {
        return max(
          0, size - (usual.claimed(by: near[0].period).overlaps(claimed) ? near[0].quantity : 0))
      }
      let demands =
        try isLocal && !pinned.contains(id)
        ? near ?? [] : demandStore.demands(on: id, from: period.start, in: room)
      let timing = Timing(room: room, kind: kind, now: now)
      return timing.pool(size: size, demands: demands, from: period.start).free(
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
