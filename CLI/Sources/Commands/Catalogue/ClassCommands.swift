import GearbusServiceHost

extension Command {
  private static let classHelp =
    "A model that a class lists is for its students and instructors, and for others only if\nthe model's --only-for names their renter type."
  private static let classOptions = [
    Option("section", "NAME", help: "such as A"),
    Option("term", "NAME", help: "such as \"Spring 2031\""),
    Option("first-day", "DAY", help: "of the term"), Option("last-day", "DAY", help: "of the term"),
    Option("instructor", "PERSON", help: "all who teach it", repeats: true),
    Option("model", "MODEL", help: "all that its students may take", repeats: true),
    Option(
      "exclusive", "yes|no", help: "whether they may take nothing but what their classes list"),
    Option("enrol", "PERSON", help: "add a student", repeats: true), .room, .json,
  ]

  static let classAdd = Command(
    "class add", ["NAME"], summary: "Add a section of a class", details: classHelp,
    options: classOptions,
    example: "gear class add Cinematography --section A --model \"Cinema camera\" --enrol S1001"
  ) { arguments in
    let session = try await Session(arguments)
    let edit = try await classEdit(arguments, session)
    let group = try await session.client.call(
      CreateClass(
        name: arguments.operands[0], section: edit.section, term: edit.term,
        firstDay: edit.firstDay, lastDay: edit.lastDay, instructors: edit.instructors,
        models: edit.models, exclusive: edit.exclusive, enrol: edit.enrol))
    try await showClasses(ListClasses(id: group.id), session, arguments)
  }

  static let classSet = Command(
    "class set", ["CLASS"], summary: "Change or archive a class, or enrol students",
    details: classHelp,
    options: [
      Option("name", "NAME", help: "a new name"),
      Option("withdraw", "PERSON", help: "remove a student", repeats: true), .archived,
    ] + classOptions,
    example: "gear class set \"Cinematography A\" --enrol S1002 --withdraw S1001"
  ) { arguments in
    let session = try await Session(arguments)
    var request = try await classEdit(arguments, session)
    request.id = try await session.roomClass(arguments.operands[0]).id
    request.name = arguments["name"]
    request.archived = try arguments.yesOrNo("archived")
    request.withdraw = try await people(arguments.list("withdraw"), session)
    try await showClasses(ListClasses(id: session.client.call(request).id), session, arguments)
  }

  static let classList = Command(
    "class list", ["[TEXT]"], summary: "List classes",
    options: [Option("archived", help: "only the archived ones"), .room, .json],
    example: "gear class list spring"
  ) { arguments in
    try await showClasses(
      ListClasses(search: arguments.operands.first, archived: arguments.has("archived")),
      Session(arguments), arguments)
  }

  static let classDelete = Command(
    "class delete", ["CLASS"], summary: "Delete a class that has no students",
    details: "CLASS is its whole name, section and term.", options: [.room],
    example: "gear class delete \"Cinematography A\""
  ) { arguments in
    let session = try await Session(arguments)
    let group = try await session.roomClass(arguments.operands[0])
    try Session.requireWhole(arguments.operands[0], among: Session.names(of: group))
    try await session.client.call(DeleteClass(id: group.id))
    Terminal.print("Deleted \(group.name).")
  }

  private static func showClasses(_ list: ListClasses, _ session: Session, _ arguments: Arguments)
    async throws
  {
    var request = list
    request.include = ["students"]
    let classes = try await session.client.items(request).all()
    let table = Table.render(
      classes, empty: "No classes. `gear class add` adds one.", .text("CLASS") { $0.name },
      .text("SECTION") { $0.section }, .text("TERM") { $0.term },
      .text("FIRST DAY") { $0.firstDay?.description },
      .text("LAST DAY") { $0.lastDay?.description },
      .number("STUDENTS") { $0.included?.students?.count },
      .number("MODELS") { $0.models.count })
    if list.id != nil, let one = classes.first {
      try Terminal.show(one, arguments) { table }
    } else {
      try Terminal.show(classes, arguments) { table }
    }
  }

  private static func people(_ names: [String]?, _ session: Session) async throws -> [Person.ID]? {
    guard let names else { return nil }
    var ids: [Person.ID] = []
    for name in names { ids.append(try await session.person(name).id) }
    return ids
  }

  /// The options as an edit that names no class yet.
  private static func classEdit(_ arguments: Arguments, _ session: Session) async throws
    -> UpdateClass
  {
    let read = Changes(arguments, currency: .dollar)
    let models = try await session.models()
    return try await UpdateClass(
      id: "", section: arguments["section"], term: arguments["term"],
      firstDay: read.day("first-day"), lastDay: read.day("last-day"),
      instructors: people(arguments.list("instructor"), session),
      models: arguments.list("model")?.map { try Session.model($0, among: models).id },
      exclusive: arguments.yesOrNo("exclusive"), enrol: people(arguments.list("enrol"), session),
      clear: read.clear)
  }
}
