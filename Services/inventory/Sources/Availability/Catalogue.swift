import GearbusDatabase

extension Ledger {
  private struct Listed {
    var entry: GetAvailability.Entry
    var kind: GearModel.Kind
  }

  func availability(_ request: GetAvailability) throws -> GetAvailability.Reply {
    let one = try request.model.map {
      try find(GearModel.self, $0, in: request.room, field: "model")
    }
    let room = try room(one?.room ?? request.room)
    let period = try Period(from: request.from, to: request.to, in: room)
    let filter = try SQL.all(
      one.map { "id = \($0.id)" } ?? "room = \(room.id) AND archived = 0",
      request.category.map { "category_key = \($0.matchKey)" },
      modelsOpenToCaller(in: room, during: period))
    var models = try transaction.rows(
      "SELECT id, name, kind, COALESCE(stock, lendable_units) AS size FROM models WHERE \(filter) ORDER BY search_key, id"
    ) {
      try Listed(
        entry: .init(id: $0["id"], name: $0["name"], free: 0, total: $0["size"]),
        kind: .init(name: $0["kind"]))
    }
    guard one == nil || !models.isEmpty else {
      throw ServiceError(.notFound, field: "model", "names no model that you may book then")
    }

    // For most models the demands within the period decide, and one query finds those of all.
    let isBulk = one == nil && period.end > now
    let nearby =
      try isBulk
      ? demands(onModels: "models.room = \(room.id) AND archived = 0", during: period, in: room)
      : [:]
    let pinned = try isBulk ? modelsWithPins(in: room) : []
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
        ? near ?? [] : demands(on: id, from: period.start, in: room)
      let timing = Timing(room: room, kind: kind, now: now)
      return timing.pool(size: size, demands: demands, from: period.start).free(
        during: timing.claimed(by: period))
    }
    for (index, model) in models.enumerated() where one?.archived != true {
      var counts = (
        free: try free(model.entry.id, model.kind, size: model.entry.total),
        total: model.entry.total
      )
      if model.kind == .kit {
        counts = try wholeKits(of: model.entry.id, cases: counts) {
          try free($0.id, $0.kind, size: $0.size)
        }
      }
      (models[index].entry.free, models[index].entry.total) = counts
    }
    return GetAvailability.Reply(models: models.map(\.entry))
  }

  /// A kit is as available as its scarcest part, and as its cases if it has any.
  private func wholeKits(
    of id: GearModel.ID, cases: (free: Int, total: Int), free: (GearModel) throws -> Int
  ) throws -> (free: Int, total: Int) {
    try model(id).contents.reduce(hasUnits(id) ? cases : (.max, .max)) {
      most, content in
      let part = try model(content.model)
      return (
        min(most.free, try free(part) / content.quantity),
        min(most.total, part.size / content.quantity)
      )
    }
  }
}
