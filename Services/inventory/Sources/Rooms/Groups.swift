import GearbusDatabase

extension RoomGroup: Stored {
  static let table: SQL = "room_groups"
  static let noun = "group"

  var columns: Columns { ["room": room, "kind": kind.name, "name_key": name.matchKey] }
}

extension Ledger {
  func createGroup(_ request: CreateGroup) throws -> RoomGroup {
    var group = RoomGroup(
      id: .unique(prefix: "grp"), room: try room(request.room).id, kind: request.kind,
      name: request.name.trimmed, version: 0)
    try save(&group)
    return group
  }

  func updateGroup(_ request: UpdateGroup) throws -> RoomGroup {
    let before = try find(RoomGroup.self, request.id, version: request.version)
    var group = before
    group.name = request.name?.trimmed ?? group.name
    guard group != before else { return group }
    try save(&group)
    for (old, new) in try models(in: before, renamed: group.name) {
      _ = try save(new, replacing: old)
    }
    for (old, new) in try people(in: before, renamed: group.name) {
      _ = try save(new, replacing: old)
    }
    return group
  }

  func deleteGroup(_ request: DeleteGroup) throws -> NoReply {
    let group = try find(RoomGroup.self, request.id)
    let uses = try (
      models: models(in: group, renamed: "").count, people: people(in: group, renamed: "").count
    )
    guard uses == (0, 0) else {
      throw ServiceError(
        .conflict,
        "\(group.name.quoted) is in use, by \(counted(uses.models, "model")) and \(counted(uses.people, "person", plural: "people"))."
      )
    }
    try delete(group)
    return NoReply()
  }

  func listGroups(_ request: ListGroups) throws -> Page<RoomGroup> {
    let filter = try SQL.all(roomFilter(request.room), request.kind.map { "kind = \($0.name)" })
    return try page(
      request, of: RoomGroup.self, where: filter,
      by: Order(request.sort, among: ["name": "name_key"])
    ) { $0 }
  }

  /// A group's name as the room spells it. A category that is not there yet is made.
  func groupName(_ kind: RoomGroup.Kind, _ name: String, in room: Room.ID, field: String) throws
    -> String
  {
    if let group = try group(kind, name, in: room) { return group.name }
    guard kind != .category else {
      return try createGroup(CreateGroup(room: room, kind: kind, name: name)).name
    }
    let known = try all(RoomGroup.self, where: "room = \(room) AND kind = \(kind.name)").map(\.name)
      .sorted()
    let choices = known.isEmpty ? "has none yet" : "has " + known.prefix(20).joined(separator: ", ")
    throw ServiceError(
      .notFound, field: field,
      "\(name.quoted) is not a \(kind.name.replacing("-", with: " ")) of this room, which \(choices)"
    )
  }

  func group(_ kind: RoomGroup.Kind, _ name: String, in room: Room.ID) throws -> RoomGroup? {
    try first(where: "room = \(room) AND kind = \(kind.name) AND name_key = \(name.matchKey)")
  }

  private func save(_ group: inout RoomGroup) throws {
    if let other = try self.group(group.kind, group.name, in: group.room), other.id != group.id {
      throw ServiceError(.conflict, field: "name", "\(other.name.quoted) is there already")
    }
    try store(&group)
  }

  /// Each model that is in a group, and what it would be if the group had another name.
  private func models(in group: RoomGroup, renamed name: String) throws -> [(
    old: GearModel, new: GearModel
  )] {
    try all(GearModel.self, where: "room = \(group.room)").compactMap { old in
      var new = old
      if group.kind == .category, old.category == group.name { new.category = name }
      if group.kind == .renterType { new.renterTypes.replace([group.name], with: [name]) }
      for index in old.classRates.indices
      where group.kind == .priceClass && old.classRates[index].priceClass == group.name {
        new.classRates[index].priceClass = name
      }
      return new == old ? nil : (old, new)
    }
  }

  private func people(in group: RoomGroup, renamed name: String) throws -> [(
    old: Person, new: Person
  )] {
    guard group.kind != .category else { return [] }
    let column: SQL = group.kind == .renterType ? "renter_type_key" : "price_class_key"
    return try all(
      Person.self, where: "room = \(group.room) AND \(column) = \(group.name.matchKey)"
    ).map { old in
      var new = old
      if group.kind == .renterType { new.renterType = name } else { new.priceClass = name }
      return (old, new)
    }
  }
}
