import GearbusDatabase
import GearbusRules

/// Moves a unit to another room.
struct UnitMove {
  let roomStore: RoomStore
  let groupStore: GroupStore
  let modelStore: ModelStore
  let unitStore: UnitStore
  let repairStore: RepairStore
  let bookingStore: BookingStore
  let unitHandlers: UnitHandlers

  func move(_ request: MoveUnit) throws -> GearUnit {
    let unit = try unitStore.find(request.id)
    let room = try roomStore.find(request.to, field: "to")
    guard room.id != unit.room else {
      throw ServiceError(.conflict, field: "to", "is the room that \(unit.tag) is in already")
    }
    let model =
      try request.model.map { try unitHandlers.modelForUnits($0, in: room.id) }
      ?? counterpart(of: modelStore.model(unit.model), in: room)
    let packed = try unitStore.packed(in: unit.id)
    let moved = try move(unit, to: model, in: room, packedIn: nil)
    for part in packed {
      let own = try counterpart(of: modelStore.model(part.model), in: room)
      let fits = model.contents.contains { $0.model == own.id }
      _ = try move(part, to: own, in: room, packedIn: fits ? unit.id : nil)
    }
    return try unitHandlers.present(moved)
  }

  private func move(
    _ old: GearUnit, to model: GearModel, in room: Room, packedIn kitCase: GearUnit.ID?
  ) throws -> GearUnit {
    if let id = try bookingStore.open(holding: old.id).first {
      throw ServiceError(
        .conflict,
        "\(old.tag) cannot be moved: it is on booking \(try bookingStore.outline(of: id).number).")
    }
    guard old.condition != .lost else {
      throw ServiceError(.conflict, "\(old.tag) cannot be moved: it is lost.")
    }
    let from = try roomStore.room(old.room)
    var unit = old
    unit.room = room.id
    unit.model = model.id
    unit.modelName = model.name
    unit.packedIn = kitCase
    // Its shelf is in the old room, and so may its currency be. The history keeps both.
    unit.location = nil
    if from.currency != room.currency { unit.purchaseCost = nil }
    let left = [
      old.location.map { "it was at \($0)" },
      unit.purchaseCost == nil
        ? old.purchaseCost.map { "it cost \(from.currency.format($0))" } : nil,
    ]
    for var repair in try repairStore.all(of: old.id) {
      repair.room = room.id
      try repairStore.write(&repair)
      repairStore.transaction.recordChange(
        Repair.noun, id: repair.id, version: repair.version, room: from.id)
    }
    return try unitStore.move(
      unit, replacing: old,
      note: (["From \(from.name) to \(room.name)"] + left.compactMap(\.self)).joined(
        separator: "; "))
  }

  /// The other room's model of this name, or else a copy without stock, photos and class rates.
  private func counterpart(of model: GearModel, in room: Room) throws -> GearModel {
    if let own = try modelStore.model(named: model.name, in: room.id) {
      guard own.kind == model.kind, !own.archived else {
        throw ServiceError(
          .conflict,
          "\(own.name.quoted) of \(room.name) is \(own.archived ? "archived" : "of the kind \(own.kind)"). Change that, or name another model."
        )
      }
      return own
    }
    var copy = GearModel(
      id: .unique(prefix: "mod"), room: room.id, name: model.name, kind: model.kind,
      stock: model.stock.map { _ in 0 },
      custom: model.custom, version: 0)
    for path in GearModel.textFields.map(\.path) { copy[keyPath: path] = model[keyPath: path] }
    if try roomStore.room(model.room).currency == room.currency {
      for path in GearModel.amountFields.map(\.path) { copy[keyPath: path] = model[keyPath: path] }
    }
    // What was kept for some people does not become everybody's.
    copy.renterTypes = try model.renterTypes.map {
      try
        (groupStore.group(.renterType, $0, in: room.id)
        ?? groupStore.add(.renterType, $0, in: room.id)).name
    }
    copy.contents = try model.contents.map {
      .init(
        model: try counterpart(of: modelStore.model($0.model), in: room).id, quantity: $0.quantity)
    }
    return try modelStore.save(copy, replacing: nil)
  }
}
