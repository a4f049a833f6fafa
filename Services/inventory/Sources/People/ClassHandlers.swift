import GearbusDatabase
import GearbusRules

struct ClassHandlers {
  let caller: RoomCaller
  let roomStore: RoomStore
  let modelStore: ModelStore
  let personStore: PersonStore
  let classStore: ClassStore
  let references: References

  func create(_ request: CreateClass) throws -> RoomClass {
    let new = RoomClass(
      id: .unique(prefix: "cls"), room: try roomStore.room(request.room).id,
      name: request.name.trimmed,
      version: 0)
    return try save(new, applying: request, clearing: nil)
  }

  func update(_ request: UpdateClass) throws -> RoomClass {
    var group = try classStore.find(request.id, version: request.version)
    group.name = request.name?.trimmed ?? group.name
    group.archived = request.archived ?? group.archived
    for (index, id) in (request.withdraw ?? []).enumerated() {
      _ = try personStore.find(id, in: group.room, field: "withdraw[\(index)]")
      try classStore.withdraw(id, from: group)
    }
    return try save(group, applying: request, clearing: request.clear)
  }

  func delete(_ request: DeleteClass) throws -> NoReply {
    let group = try classStore.find(request.id)
    guard try classStore.students(of: group.id).isEmpty else {
      throw ServiceError(
        .conflict, "\(group.name.quoted) has students, so it cannot be deleted. Archive it instead."
      )
    }
    try references.remove(group)
    try classStore.delete(group)
    return NoReply()
  }

  func list(_ request: ListClasses) throws -> Page<RoomClass> {
    let include = try Inclusion(request.include, among: "students")
    return try classStore.page(request, in: roomStore.room(listedBy: request), for: caller) {
      group in
      var shown = group
      if caller.worksDesk {
        shown.included = try include("students") {
          .init(students: try classStore.students(of: group.id))
        }
      }
      return shown
    }
  }

  private func save(
    _ old: RoomClass, applying request: some ClassFields, clearing cleared: [String]?
  ) throws -> RoomClass {
    func checked<Things: RecordStore>(
      _ store: Things, _ ids: [Identifier<Things.Value.Entity>]?, _ field: String
    ) throws -> [Identifier<Things.Value.Entity>]? {
      try ids?.enumerated().map { try store.find($1, in: old.room, field: "\(field)[\($0)]").id }
        .withoutRepeats
    }
    var group = old
    group.section.edit(request.section)
    group.term.edit(request.term)
    group.exclusive = request.exclusive ?? group.exclusive
    group.instructors =
      try checked(personStore, request.instructors, "instructors") ?? group.instructors
    group.models = try checked(modelStore, request.models, "models") ?? group.models
    try Edit.apply(clearing: cleared) { edit in
      edit.set("firstDay", &group.firstDay, to: request.firstDay)
      edit.set("lastDay", &group.lastDay, to: request.lastDay)
    }
    if let first = group.firstDay, let last = group.lastDay, last < first {
      throw ServiceError.invalid(field: "lastDay", "must not be before `firstDay`, \(first)")
    }
    try classStore.save(&group)
    for person in try checked(personStore, request.enrol, "enrol") ?? [] {
      try classStore.enrol(person, in: group)
    }
    return group
  }
}
