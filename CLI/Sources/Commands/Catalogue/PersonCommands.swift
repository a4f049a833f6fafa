import GearbusServiceHost

extension Command {
  static let personAdd = Command(
    "person add", ["NAME"], summary: "Add a borrower", options: PersonOptions.all,
    example: "gear person add \"Sample Student\" --number S1001 --renter-type student"
  ) { invocation in
    let session = try await Session(invocation)
    var edit = try await PersonOptions.edit(invocation, session)
    edit.name = invocation.operands[0]
    try show(await session.client.call(CreatePerson(fieldsOf: edit)), invocation)
  }

  static let personSet = Command(
    "person set", ["PERSON"], summary: "Change, block or archive a borrower",
    details: "An empty text removes a detail: --block \"\" lifts a block.",
    options: [Option("name", "NAME", help: "a new name"), .archived] + PersonOptions.all,
    example: "gear person set \"Sample Student\" --block \"Unpaid repair\""
  ) { invocation in
    let session = try await Session(invocation)
    var request = try await PersonOptions.edit(invocation, session)
    request.id = try await session.person(invocation.operands[0]).id
    request.name = invocation["name"]
    request.archived = try invocation.yesOrNo("archived")
    try show(await session.client.call(request), invocation)
  }

  static let personList = Command(
    "person list", ["[TEXT]"], summary: "List borrowers",
    options: [
      Option("class", "CLASS", help: "only its students"),
      Option("archived", help: "only the archived ones"), .room, .json,
    ], example: "gear person list student"
  ) { invocation in
    let session = try await Session(invocation)
    var request = ListPeople(
      search: invocation.operands.first, archived: invocation.has("archived"),
      limit: Limits.pageItems
    )
    if let name = invocation["class"] { request.enrolledIn = try await session.roomClass(name).id }
    let people = try await session.client.items(request).all()
    try invocation.show(people) { table(people) }
  }

  static let personShow = Command(
    "person show", ["PERSON"], summary: "Show a borrower, with their trainings",
    options: [.room, .json], example: "gear person show S1001"
  ) { invocation in
    struct Shown: Encodable {
      var person: Person
      var trainings: [TrainingRecord]
    }
    let session = try await Session(invocation)
    let person = try await session.person(invocation.operands[0])
    let trainings = try await session.client.items(ListTrainingRecords(person: person.id)).all()
    try invocation.show(Shown(person: person, trainings: trainings)) {
      "\(table([person]))\n\n\(table(trainings, invocation))"
    }
  }

  static let personMerge = Command(
    "person merge", ["DOUBLE", "INTO"], summary: "Make one borrower of two",
    options: [.room, .json], example: "gear person merge \"S. Student\" \"Sample Student\""
  ) { invocation in
    let session = try await Session(invocation)
    try show(
      await session.client.call(
        MergePeople(
          id: session.person(invocation.operands[0]).id,
          into: session.person(invocation.operands[1]).id)), invocation)
  }

  static let personDelete = Command(
    "person delete", ["PERSON"], summary: "Delete a borrower who never had a booking",
    details: "PERSON is their whole name, number or id.", options: [.room],
    example: "gear person delete \"Sample Student\""
  ) { invocation in
    let session = try await Session(invocation)
    let person = try await session.person(invocation.operands[0])
    try NameMatch.requireWhole(invocation.operands[0], among: Session.names(of: person))
    try await session.client.call(DeletePerson(id: person.id))
    try invocation.terminal.print("Deleted \(person.name).")
  }

  static func table(_ people: [Person]) -> String {
    Table.render(
      people, empty: "No people. `gear person add` adds one.", .text("NAME") { $0.name },
      .text("NUMBER") { $0.number }, .text("TYPE") { $0.renterType },
      .text("PRICES") { $0.priceClass }, .text("E-MAIL") { $0.email }, .text("PHONE") { $0.phone },
      .text("ACCOUNT") { $0.account == nil ? nil : "linked" },
      .text("BLOCKED") { $0.block }, .text("ID") { $0.id.description })
  }

  private static func show(_ person: Person, _ invocation: Invocation) throws {
    try invocation.show(person) { table([person]) }
  }
}
