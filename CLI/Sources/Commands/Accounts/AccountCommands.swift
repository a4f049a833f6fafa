import GearbusServiceHost

extension Command {
  static let accountAdd = Command(
    "account add", ["USERNAME"], summary: "Create an account",
    details: "It is active at once if you are an admin, and otherwise waits for staff.\n"
      + passwordHelp,
    options: [
      Option("role", "ROLE", help: "member, desk, staff or admin, in every room (default: member)"),
      Option("name", "NAME", help: "whose it is"),
      Option("email", "ADDRESS", help: "where a reset link is sent"), .json,
    ],
    example: "gear account add front.desk --role staff"
  ) { arguments in
    let role: Role? = try arguments.choice("role")
    let session: Session = try await Session(arguments)
    let request = Register(
      username: arguments.operands[0],
      password: try Terminal.password("Its password: ", confirms: true), role: role,
      name: arguments["name"], email: arguments["email"])
    try show(await session.client.call(request), arguments)
  }

  static let accountList = Command(
    "account list", ["[SEARCH]"], summary: "List accounts",
    options: [
      Option("status", "STATUS", help: "only invited, pending, active or disabled ones"), .json,
    ],
    example: "gear account list --status pending"
  ) { arguments in
    let request = ListAccounts(
      search: arguments.operands.first, status: try arguments.choice("status"),
      limit: Limits.pageItems)
    let client = try await Session(arguments).client
    let accounts = try await client.items(request).all()
    let rooms =
      try await accounts.allSatisfy(\.rooms.isEmpty) ? [] : client.items(ListRooms()).all()
    try Terminal.show(accounts, arguments) {
      Table.render(
        accounts, empty: "No accounts.", .text("USERNAME") { $0.username },
        .text("NAME") { $0.name }, .text("E-MAIL") { $0.email },
        .text("ROLE") { $0.roles(in: rooms) }, .text("STATUS") { $0.status.name })
    }
  }

  static let accountSet = Command(
    "account set", ["USERNAME"], summary: "Disable, enable or rename an account",
    options: [
      Option("status", "STATUS", help: "active or disabled"),
      Option("role", "ROLE", help: "member, desk, staff or admin, in every room"),
      Option("username", "NAME", help: "a new username"),
      Option("campus-id", "ID", help: "what the campus's sign-on calls them"), .json,
    ],
    example: "gear account set sample.student --status disabled"
  ) { arguments in
    let status: Account.State? = try arguments.choice("status")
    let role: Role? = try arguments.choice("role")
    let session = try await Session(arguments)
    let request = UpdateAccount(
      id: try await session.account(arguments.operands[0]).id, status: status, role: role,
      username: arguments["username"],
      campusId: arguments["campus-id"])
    try show(await session.client.call(request), arguments)
  }

  static let accountRole = Command(
    "account role", ["USERNAME", "ROLE"],
    summary: "Give a role in one room or in all, for good or for a time",
    details: "ROLE is desk, staff or admin, or member to take a role away.\n" + Values.timeHelp,
    options: [
      Option("room", "ROOM", help: "only in this room (default: in every room)"),
      Option("until", "TIME", help: "when it lapses"), .json,
    ],
    example: "gear account role sample.worker desk --room Cage --until 2031-06-01T00:00"
  ) { arguments in
    let role: Role = try arguments.operand(1, named: "ROLE")
    let session: Session = try await Session(arguments)
    let room = try await session.room(arguments)
    let request = try await SetRole(
      id: session.account(arguments.operands[0]).id, role: role,
      inRoom: arguments.has("room") ? room.id : nil,
      until: arguments.moment("until", in: room))
    try show(
      await session.client.call(request), arguments,
      rooms: await session.client.items(ListRooms()).all())
  }

  static let accountApprove = Command(
    "account approve", ["USERNAME"], summary: "Approve a registration, and tie it to its person",
    details: Values.personHelp,
    options: [
      Option("person", "PERSON", help: "who it is (default: a new person)"),
      Option("username", "NAME", help: "another username, if theirs is taken"), .room, .json,
    ],
    example: "gear account approve sample.student --person 20310042"
  ) { arguments in
    let session = try await Session(arguments)
    var request = ApproveAccount(
      account: try await session.account(arguments.operands[0], status: .pending).id,
      username: arguments["username"])
    if let text = arguments["person"] { request.person = try await session.person(text).id }
    let person = try await session.client.call(request)
    try Terminal.show(person, arguments) { "Approved. The account books as \(person.name)." }
  }

  static let accountErase = Command(
    "account erase", ["USERNAME"], summary: "Delete an account for good",
    details: "Its person stays. `gear person erase` erases both.", options: [.json],
    example: "gear account erase sample.student"
  ) { arguments in
    let session = try await Session(arguments)
    let request = EraseAccount(id: try await session.account(arguments.operands[0]).id)
    try Terminal.show(await session.client.call(request), arguments) { "The account is gone." }
  }

  static let accountRotate = Command(
    "account rotate-key", summary: "Make a new key for signing tokens",
    options: [
      Option("distrust-old", help: "for a key that has leaked: its tokens stop at once"), .json,
    ], example: "gear account rotate-key"
  ) { arguments in
    let reply = try await Session(arguments).client.call(
      RotateSigningKey(distrustOld: arguments.has("distrust-old")))
    try Terminal.show(reply, arguments) { "Tokens are now signed with the key \(reply.keyId)." }
  }

  static func show(_ account: Account, _ arguments: Arguments, rooms: [Room] = []) throws {
    try Terminal.show(account, arguments) {
      "\(account.username): \(account.roles(in: rooms)), \(account.status)."
    }
  }
}

extension Account {
  func roles(in known: [Room]) -> String {
    func until(_ time: Timestamp?) -> String {
      time.map { " until \($0.in(known.first?.zone ?? .gmt).dayAndMinute)" } ?? ""
    }
    let own = rooms.map { held in
      "\(held.role) in \(known.first { $0.id == held.room }?.name ?? held.room.description)\(until(held.until))"
    }
    return ((role == .member && !own.isEmpty ? [] : [role.name + until(roleUntil)]) + own).joined(
      separator: "; ")
  }
}
