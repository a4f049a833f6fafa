import GearbusServiceHost

extension Command {
  private static let personOptions = [
    Option("number", "TEXT", help: "the student or member number on their card"),
    Option("username", "TEXT", help: "what the campus's sign-on calls them"),
    Option("email", "ADDRESS", help: "their e-mail address"),
    Option("phone", "TEXT", help: "their phone number"),
    Option("address", "TEXT", help: "their postal address"),
    Option("renter-type", "NAME", help: "such as student; `gear group list` shows them"),
    Option("price-class", "NAME", help: "which rates they pay"),
    Option("account", "USERNAME", help: "the account that may book as them"),
    Option("block", "REASON", help: "why they may not borrow"),
    Option("notes", "TEXT", help: "for staff only"), .room, .json,
  ]

  static let personAdd = Command(
    "person add", ["NAME"], summary: "Add a borrower", options: personOptions,
    example: "gear person add \"Sample Student\" --number S1001 --renter-type student"
  ) { arguments in
    let session = try await Session(arguments)
    let edit = try await personEdit(arguments, session)
    let request = CreatePerson(
      name: arguments.operands[0], email: edit.email, phone: edit.phone, address: edit.address,
      number: edit.number, username: edit.username, renterType: edit.renterType,
      priceClass: edit.priceClass, account: edit.account, block: edit.block, notes: edit.notes)
    try show(await session.client.call(request), arguments)
  }

  static let personSet = Command(
    "person set", ["PERSON"], summary: "Change, block or archive a borrower",
    details: "An empty text removes a detail: --block \"\" lifts a block.",
    options: [Option("name", "NAME", help: "a new name"), .archived] + personOptions,
    example: "gear person set \"Sample Student\" --block \"Unpaid repair\""
  ) { arguments in
    let session = try await Session(arguments)
    var request = try await personEdit(arguments, session)
    request.id = try await session.person(arguments.operands[0]).id
    request.name = arguments["name"]
    request.archived = try arguments.yesOrNo("archived")
    try show(await session.client.call(request), arguments)
  }

  static let personList = Command(
    "person list", ["[TEXT]"], summary: "List borrowers",
    options: [
      Option("class", "CLASS", help: "only its students"),
      Option("archived", help: "only the archived ones"), .room, .json,
    ], example: "gear person list student"
  ) { arguments in
    let session = try await Session(arguments)
    var request = ListPeople(
      search: arguments.operands.first, archived: arguments.has("archived"), limit: Limits.pageItems
    )
    if let name = arguments["class"] { request.enrolledIn = try await session.roomClass(name).id }
    let people = try await session.client.items(request).all()
    try Terminal.show(people, arguments) { table(people) }
  }

  static let personMerge = Command(
    "person merge", ["DOUBLE", "INTO"], summary: "Make one borrower of two",
    options: [.room, .json], example: "gear person merge \"S. Student\" \"Sample Student\""
  ) { arguments in
    let session = try await Session(arguments)
    try show(
      await session.client.call(
        MergePeople(
          id: session.person(arguments.operands[0]).id,
          into: session.person(arguments.operands[1]).id)), arguments)
  }

  static let personDelete = Command(
    "person delete", ["PERSON"], summary: "Delete a borrower who never had a booking",
    details: "PERSON is their whole name, number or id.", options: [.room],
    example: "gear person delete \"Sample Student\""
  ) { arguments in
    let session = try await Session(arguments)
    let person = try await session.person(arguments.operands[0])
    try Session.requireWhole(arguments.operands[0], among: Session.names(of: person))
    try await session.client.call(DeletePerson(id: person.id))
    Terminal.print("Deleted \(person.name).")
  }

  static func table(_ people: [Person]) -> String {
    Table.render(
      people, empty: "No people. `gear person add` adds one.", .text("NAME") { $0.name },
      .text("NUMBER") { $0.number }, .text("TYPE") { $0.renterType },
      .text("PRICES") { $0.priceClass }, .text("E-MAIL") { $0.email }, .text("PHONE") { $0.phone },
      .text("ACCOUNT") { $0.account == nil ? nil : "linked" },
      .text("BLOCKED") { $0.block }, .text("ID") { $0.id.description })
  }

  private static func show(_ person: Person, _ arguments: Arguments) throws {
    try Terminal.show(person, arguments) { table([person]) }
  }

  /// The options as an edit that names nobody yet.
  private static func personEdit(_ arguments: Arguments, _ session: Session) async throws
    -> UpdatePerson
  {
    var edit = UpdatePerson(
      id: "", email: arguments["email"], phone: arguments["phone"], address: arguments["address"],
      number: arguments["number"], username: arguments["username"],
      renterType: arguments["renter-type"],
      priceClass: arguments["price-class"], block: arguments["block"], notes: arguments["notes"])
    if let username = arguments["account"] {
      edit.account = username.isEmpty ? "" : try await session.account(username).id
    }
    return edit
  }
}
