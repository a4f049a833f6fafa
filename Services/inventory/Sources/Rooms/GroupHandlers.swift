import GearbusDatabase

struct GroupHandlers {
  let roomStore: RoomStore
  let groupStore: GroupStore
  let modelStore: ModelStore
  let personStore: PersonStore
  let references: References

  func create(_ request: CreateGroup) throws -> RoomGroup {
    try groupStore.add(request.kind, request.name, in: roomStore.room(request.room).id)
  }

  func update(_ request: UpdateGroup) throws -> RoomGroup {
    let before = try groupStore.find(request.id, version: request.version)
    var group = before
    group.name = request.name?.trimmed ?? group.name
    guard group != before else { return group }
    try groupStore.save(&group)
    try references.rename(before, to: group.name)
    for (old, new) in try models(in: before, renamed: group.name) {
      try modelStore.save(new, replacing: old)
    }
    for (old, new) in try people(in: before, renamed: group.name) {
      try personStore.save(new, replacing: old)
    }
    return group
  }

  func delete(_ request: DeleteGroup) throws -> NoReply {
    let group = try groupStore.find(request.id)
    let uses = try (
      models: models(in: group, renamed: "").count, people: people(in: group, renamed: "").count
    )
    guard uses == (0, 0) else {
      throw ServiceError(
        .conflict,
        "\(group.name.quoted) is in use, by \(counted(uses.models, "model")) and \(counted(uses.people, "person", plural: "people"))."
      )
    }
    if let rule = try references.rules(naming: group).first {
      throw ServiceError(
        .conflict, "\(group.name.quoted) is in use, by the rule for \(rule.subject).")
    }
    try groupStore.remove(group)
    return NoReply()
  }

  func list(_ request: ListGroups) throws -> Page<RoomGroup> {
    try groupStore.page(request, in: roomStore.room(listedBy: request))
  }

  /// Each model that is in a group, and what it would be if the group had another name.
  private func models(in group: RoomGroup, renamed name: String) throws -> [(
    old: GearModel, new: GearModel
  )] {
    try modelStore.all(in: group.room).compactMap { old in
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
    try personStore.members(of: group).map { old in
      var new = old
      if group.kind == .renterType { new.renterType = name } else { new.priceClass = name }
      return (old, new)
    }
  }
}
