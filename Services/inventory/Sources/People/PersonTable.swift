import GearbusDatabase

extension Person: Stored {
  static let table: SQL = "people"
  static let noun = "person"

  var columns: Columns {
    [
      "room": room, "search_key": searchKey(name, email, number, username),
      "number_key": number?.matchKey,
      "account": account, "email_key": email?.matchKey, "username_key": username?.matchKey,
      "renter_type_key": renterType?.matchKey, "price_class_key": priceClass?.matchKey,
      "blocked": block != nil, "archived": archived,
    ]
  }
}

extension Ledger {
  /// Any person, whoever is calling.
  func person(_ id: Person.ID) throws -> Person {
    let person = try people[id] ?? find(Person.self, id)
    people[id] = person
    return person
  }

  /// A person whom the caller may book for.
  func borrower(_ id: Person.ID, in room: Room.ID? = nil, field: String) throws -> Person {
    let person = try all(Person.self, where: .all("id = \(id)", own("id"))).first {
      $0.room == room ?? $0.room
    }
    .orNotFound(
      field,
      worksDesk
        ? "names no person\(room == nil ? "" : " of this room")"
        : "must be the person that your account is linked to")
    guard !person.archived else {
      throw ServiceError(.conflict, field: field, "\(person.name) is archived")
    }
    people[id] = person
    return person
  }

  func person(withAccount account: Account.ID?, in room: Room.ID) throws -> Person? {
    try first(where: "account = \(account) AND room = \(room)")
  }

  func person(numbered number: String, in room: Room.ID) throws -> Person? {
    try first(where: "room = \(room) AND number_key = \(number.matchKey)")
  }

  /// Without what only staff may read.
  func present(_ person: Person) -> Person {
    var person = person
    if !isStaff { person.notes = nil }
    return person
  }

  func save(_ person: Person, replacing old: Person?) throws -> Person {
    var person = person
    guard person != old else { return person }
    try record(
      old == nil ? .created : .changed, in: person.room, person: person.id,
      note: old.map { try person.changes(from: $0, withValues: false) })
    try store(&person)
    people[person.id] = person
    return person
  }

  func listPeople(_ request: ListPeople) throws -> Page<Person> {
    let include = try Inclusion(request.include, among: "classes")
    let filter = try SQL.all(
      own("id"), request.account.map { "account = \($0)" },
      roomFilter(request.room, unlessAnyOf: request.id, request.enrolledIn, request.account),
      .archived(request.archived, id: request.id),
      .search(request.search), request.number.map { "number_key = \($0.matchKey)" },
      request.renterType.map { "renter_type_key = \($0.matchKey)" },
      request.blocked.map { "blocked = \($0)" },
      request.enrolledIn.map {
        "id IN (SELECT person FROM class_people WHERE class = \($0) AND teaches = 0)"
      })
    let order = try Order(
      request.sort, among: ["name": "search_key", "number": "COALESCE(number_key, '')"])
    return try page(request, of: Person.self, where: filter, by: order) { person in
      var shown = present(person)
      shown.included = try include("classes") { .init(classes: try classes(of: person.id)) }
      return shown
    }
  }
}
