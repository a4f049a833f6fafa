import GearbusServiceHost

extension Command {
  private static let personOptions = [
    Option("email", "ADDRESS", help: "their e-mail address"),
    Option("account", "USERNAME", help: "the account that may book as them"), .room, .json,
  ]

  static let personAdd = Command(
    "person add", ["NAME"], summary: "Add a borrower", options: personOptions,
    example: "gear person add \"Sample Student\" --email student@example.edu"
  ) { arguments in
    let session = try await Session(arguments)
    let request = CreatePerson(
      name: arguments.operands[0], email: arguments["email"],
      account: try await account(arguments, session))
    let person = try await session.client.call(request)
    try Terminal.show(person, arguments) { table([person]) }
  }

  static let personSet = Command(
    "person set", ["PERSON"], summary: "Change a borrower's details",
    details: "An empty --email or --account removes it.",
    options: [Option("name", "NAME", help: "a new name")] + personOptions,
    example: "gear person set \"Sample Student\" --account sample.student"
  ) { arguments in
    let session = try await Session(arguments)
    let request = try await UpdatePerson(
      id: session.person(arguments.operands[0]).id, name: arguments["name"],
      email: arguments["email"], account: account(arguments, session))
    let person = try await session.client.call(request)
    try Terminal.show(person, arguments) { table([person]) }
  }

  static let personList = Command(
    "person list", ["[TEXT]"], summary: "List borrowers", options: [.room, .json],
    example: "gear person list student"
  ) { arguments in
    let people = try await Session(arguments).client.items(
      ListPeople(search: arguments.operands.first, limit: Limits.pageItems)
    ).all()
    try Terminal.show(people, arguments) { table(people) }
  }

  private static func account(_ arguments: Arguments, _ session: Session) async throws -> Account
    .ID?
  {
    guard let username = arguments["account"] else { return nil }
    return username.isEmpty ? "" : try await session.account(username).id
  }

  private static func table(_ people: [Person]) -> String {
    Table.render(
      people, empty: "No people. `gear person add` adds one.", .text("NAME") { $0.name },
      .text("E-MAIL") { $0.email },
      .text("ACCOUNT") { $0.account == nil ? nil : "linked" }, .text("ID") { $0.id.description })
  }
}
