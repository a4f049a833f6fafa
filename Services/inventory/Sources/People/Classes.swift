import GearbusDatabase

extension RoomClass: Stored {
  static let table: SQL = "classes"
  static let noun = "class"

  var columns: Columns {
    ["room": room, "search_key": searchKey(name, section, term), "archived": archived]
  }
}

extension Ledger {
  func createClass(_ request: CreateClass) throws -> RoomClass {
    let new = RoomClass(
      id: .unique(prefix: "cls"), room: try room(request.room).id, name: request.name.trimmed,
      version: 0)
    return try save(new, applying: request, clearing: nil)
  }

  func updateClass(_ request: UpdateClass) throws -> RoomClass {
    var group = try find(RoomClass.self, request.id, version: request.version)
    group.name = request.name?.trimmed ?? group.name
    group.archived = request.archived ?? group.archived
    for (index, id) in (request.withdraw ?? []).enumerated() {
      _ = try find(Person.self, id, in: group.room, field: "withdraw[\(index)]")
      guard
        try transaction.run(
          "DELETE FROM class_people WHERE class = \(group.id) AND teaches = 0 AND person = \(id)")
          > 0
      else { continue }
      try record(.changed, in: group.room, person: id, note: "withdrawn from \(group.name)")
    }
    return try save(group, applying: request, clearing: request.clear)
  }

  func deleteClass(_ request: DeleteClass) throws -> NoReply {
    let group = try find(RoomClass.self, request.id)
    guard try students(of: group.id).isEmpty else {
      throw ServiceError(
        .conflict, "\(group.name.quoted) has students, so it cannot be deleted. Archive it instead."
      )
    }
    try delete(group)
    return NoReply()
  }

  func listClasses(_ request: ListClasses) throws -> Page<RoomClass> {
    let include = try Inclusion(request.include, among: "students")
    let members = [own("person"), request.person.map { "person = \($0)" }].map {
      $0.map { "id IN (SELECT class FROM class_people WHERE \($0))" as SQL }
    }
    let filter = try SQL.all(
      roomFilter(request.room, unlessAnyOf: request.id, request.person),
      .archived(request.archived, id: request.id), .search(request.search), members[0], members[1])
    return try page(
      request, of: RoomClass.self, where: filter,
      by: Order(request.sort, among: ["name": "search_key"])
    ) { group in
      var shown = group
      if worksDesk {
        shown.included = try include("students") { .init(students: try students(of: group.id)) }
      }
      return shown
    }
  }

  /// The classes, not archived, that somebody takes or teaches.
  func classes(of person: Person.ID) throws -> [RoomClass] {
    try all(
      where: "archived = 0 AND id IN (SELECT class FROM class_people WHERE person = \(person))")
  }

  /// Gives a model's place in every class to another, or to none.
  func replaceInClasses(_ model: GearModel, with other: GearModel.ID?) throws {
    for var group in try all(RoomClass.self, where: "room = \(model.room)")
    where group.models.contains(model.id) {
      group.models = group.models.compactMap { $0 == model.id ? other : $0 }.withoutRepeats
      try save(&group)
    }
  }

  /// Gives a person's place in every class to another, or to none.
  func replaceInClasses(_ person: Person, with other: Person.ID?) throws {
    for var group in try all(
      RoomClass.self, where: "id IN (SELECT class FROM class_people WHERE person = \(person.id))")
    {
      if let other, try students(of: group.id).contains(person.id) { try enrol(other, in: group) }
      group.instructors =
        group.instructors.compactMap { $0 == person.id ? other : $0 }.withoutRepeats
      try save(&group)
    }
    try transaction.run("DELETE FROM class_people WHERE person = \(person.id)")
  }

  func students(of group: RoomClass.ID) throws -> [Person.ID] {
    try transaction.rows(
      "SELECT person FROM class_people WHERE class = \(group) AND teaches = 0 ORDER BY person"
    ) { try $0["person"] }
  }

  private func enrol(_ person: Person.ID, in group: RoomClass) throws {
    guard
      try transaction.run(
        "INSERT INTO class_people VALUES (\(group.id), \(person), 0) ON CONFLICT DO NOTHING") > 0
    else { return }
    try record(.changed, in: group.room, person: person, note: "enrolled in \(group.name)")
  }

  private func save(
    _ old: RoomClass, applying request: some ClassFields, clearing cleared: [String]?
  ) throws -> RoomClass {
    func checked<Thing: Stored>(
      _ type: Thing.Type, _ ids: [Identifier<Thing.Entity>]?, _ field: String
    ) throws -> [Identifier<Thing.Entity>]? {
      try ids?.enumerated().map { try find(type, $1, in: old.room, field: "\(field)[\($0)]").id }
        .withoutRepeats
    }
    var group = old
    group.section.edit(request.section)
    group.term.edit(request.term)
    group.exclusive = request.exclusive ?? group.exclusive
    group.instructors =
      try checked(Person.self, request.instructors, "instructors") ?? group.instructors
    group.models = try checked(GearModel.self, request.models, "models") ?? group.models
    try Edit.apply(clearing: cleared) { edit in
      edit.set("firstDay", &group.firstDay, to: request.firstDay)
      edit.set("lastDay", &group.lastDay, to: request.lastDay)
    }
    if let first = group.firstDay, let last = group.lastDay, last < first {
      throw ServiceError.invalid(field: "lastDay", "must not be before `firstDay`, \(first)")
    }
    try save(&group)
    for person in try checked(Person.self, request.enrol, "enrol") ?? [] {
      try enrol(person, in: group)
    }
    return group
  }

  private func save(_ group: inout RoomClass) throws {
    try store(&group)
    try transaction.run("DELETE FROM class_people WHERE class = \(group.id) AND teaches = 1")
    try transaction.run("DELETE FROM class_models WHERE class = \(group.id)")
    for person in group.instructors {
      try transaction.run("INSERT INTO class_people VALUES (\(group.id), \(person), 1)")
    }
    for model in group.archived ? [] : group.models {
      try transaction.run("INSERT INTO class_models VALUES (\(model), \(group.id))")
    }
  }
}
