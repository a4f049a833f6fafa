import GearbusDatabase

extension Ledger {
  /// A person whom the caller may see, and their room.
  func person(_ id: Person.ID, field: String) throws -> (person: Person, room: Room.ID) {
    try transaction.first("SELECT * FROM people WHERE \(.all("id = \(id)", ownPeople))") {
      try (Self.readPerson($0), $0["room"])
    }.orNotFound(
      field,
      caller.isStaff ? "names no person" : "must be the person that your account is linked to")
  }

  func person(withAccount account: Account.ID, in room: Room.ID) throws -> Person? {
    try transaction.first(
      "SELECT * FROM people WHERE account = \(account) AND room = \(room)", Self.readPerson)
  }

  func listPeople(_ request: ListPeople) throws -> Page<Person> {
    let filter = try SQL.all(
      ownPeople, request.id.map { "id = \($0)" },
      roomFilter("room", request.room, unless: request.id != nil),
      request.search.map { .contains("search_key", $0.searchKey) })
    return try transaction.page(
      request, of: "SELECT *, search_key AS sort_key FROM people WHERE \(filter)", Self.readPerson)
  }

  func save(_ person: Person, in room: Room.ID) throws -> Person {
    var person = person
    person.version += 1
    try transaction.run(
      """
      INSERT INTO people VALUES (
        \(person.id), \(room), \(person.name), \("\(person.name) \(person.email ?? "")".searchKey),
        \(person.email), \(person.account), \(person.version))
      ON CONFLICT (id) DO UPDATE SET name = excluded.name, search_key = excluded.search_key,
        email = excluded.email, account = excluded.account, version = excluded.version
      """)
    transaction.recordChange("person", id: person.id, version: person.version, room: room)
    return person
  }

  private static func readPerson(_ row: Row) throws -> Person {
    try Person(
      id: row["id"], name: row["name"], email: row["email"], account: row["account"],
      version: row["version"])
  }
}
