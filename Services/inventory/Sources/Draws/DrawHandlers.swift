import GearbusDatabase
import GearbusRules

/// Announces a draw, and takes it to its end.
struct DrawHandlers {
  let now: Timestamp
  let roomStore: RoomStore
  let modelStore: ModelStore
  let unitStore: UnitStore
  let repairStore: RepairStore
  let history: HistoryStore
  let ruleStore: RuleStore
  let drawStore: DrawStore
  let presenter: DrawPresenter
  let allocation: Allocation

  func create(_ request: CreateDraw) throws -> Draw {
    let room = try roomStore.room(
      modelStore.find(request.models[0], in: request.room, field: "models[0]").room)
    let models = try request.models.enumerated().map {
      try modelStore.find($1, in: room.id, field: "models[\($0)]")
    }
    var draw = try DrawRecord(
      id: .unique(prefix: "drw"), room: room.id, name: request.name.trimmed,
      period: Period(from: request.from, to: .at(request.to), in: room),
      models: models.map(\.id).withoutRepeats,
      opensAt: request.opensAt.map { try room.moment($0, field: "opensAt") } ?? now.in(room.zone),
      closesAt: room.moment(request.closesAt, field: "closesAt"),
      mostWishes: request.mostWishes ?? 5,
      seed: request.seed ?? [UInt8].random(count: 16).hex)
    guard draw.closesAt > max(now, draw.opensAt) else {
      throw ServiceError.invalid(field: "closesAt", "must be in the future, and after `opensAt`")
    }
    guard draw.closesAt <= draw.period.start else {
      throw ServiceError.invalid(
        field: "closesAt", "must not be after `from`, when the first loans start")
    }
    for other in try drawStore.pending(in: room.id, during: draw.period, at: now) {
      guard let model = models.first(where: { other.models.contains($0.id) }) else { continue }
      throw ServiceError(
        .conflict,
        "\(model.name.quoted) is in the draw \(other.name.quoted) already, \(other.period.words(in: room.zone))."
      )
    }
    return try save(&draw, noting: "announced, \(draw.period.words(in: room.zone))")
  }

  func close(_ request: CloseDraw) throws -> Draw {
    var draw = try drawStore.find(request.id)
    try draw.require(.open, .closed, toBe: "closed", at: now)
    guard draw.closesAt > now else { return try presenter.present(draw) }
    draw.closesAt = now
    return try save(&draw, noting: "closed early")
  }

  func cancel(_ request: CancelDraw) throws -> Draw {
    var draw = try drawStore.find(request.id)
    guard draw.outcome != .cancelled else { return try presenter.present(draw) }
    try draw.require(.scheduled, .open, .closed, toBe: "called off", at: now)
    draw.outcome = .cancelled
    return try save(&draw, noting: "called off")
  }

  func list(_ request: ListDraws) throws -> Page<Draw> {
    try drawStore.page(request, in: roomStore.room(listedBy: request), present: presenter.present)
  }

  func confirm(_ request: ConfirmDraw) throws -> DrawResult {
    var draw = try drawStore.find(request.id)
    if draw.outcome != .confirmed {
      try draw.require(.closed, toBe: "drawn", at: now)
      // From here on it no longer holds its gear back.
      draw.outcome = .confirmed
      _ = try save(&draw, noting: "confirmed")
      try allocation.run(draw)
    }
    let result = try presenter.result(of: draw)
    guard request.digest ?? result.digest == result.digest else {
      throw ServiceError(
        .conflict,
        "The result is no longer that of the preview, since something has changed. Preview it again."
      )
    }
    return result
  }

  /// The time before which no loan has a bearing on a draw's result.
  func startOfPast(for id: Draw.ID) throws -> Timestamp {
    let room = try roomStore.room(drawStore.find(id).room)
    return try now - .minutes(room.bufferMinutes)
      - (room.pastThatCounts(under: ruleStore.all(in: room.id)) ?? .zero)
  }

  /// For a private copy of the database, which it changes.
  func preview(_ request: PreviewDraw) throws -> DrawResult {
    let draw = try drawStore.find(request.id)
    var result = try confirm(ConfirmDraw(id: draw.id))
    guard draw.outcome == nil else { return result }
    result.draw = try presenter.present(draw)
    result.warnings = try missingUnits(in: draw)
    for entry in result.entries.indices {
      result.entries[entry].version -= 1
      for wish in result.entries[entry].wishes.indices {
        result.entries[entry].outcomes?[wish].booking = nil
      }
    }
    return result
  }

  private func missingUnits(in draw: DrawRecord) throws -> [String] {
    let zone = try roomStore.room(draw.room).zone
    let models = try draw.models.flatMap { try [$0] + modelStore.model($0).contents.map(\.model) }
    return try models.withoutRepeats.flatMap { model in
      let name = try modelStore.name(of: model)
      return try repairStore.all(ofModel: model, during: draw.period).map {
        "\($0.tag) (\(name)) is in repair \($0.period.words(in: zone))."
      }.sorted()
        + unitStore.all(of: model).filter { $0.condition == .broken }.map {
          "\($0.tag) (\(name)) is broken, and so is not shared out."
        }.sorted()
    }
  }

  private func save(_ draw: inout DrawRecord, noting note: String) throws -> Draw {
    try history.record(.draw, in: draw.room, note: "\(draw.name): \(note)")
    try drawStore.write(&draw)
    return try presenter.present(draw)
  }
}
