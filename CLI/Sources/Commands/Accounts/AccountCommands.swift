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
  ) { invocation in
    let role: Role? = try invocation.choice("role")
    let session: Session = try await Session(invocation)
    let request = Register(
      username: invocation.operands[0],
      password: try invocation.terminal.password("Its password: ", confirms: true), role: role,
      name: invocation["name"], email: invocation["email"])
    try show(await session.client.call(request), invocation)
  }

  static let accountList = Command(
    "account list", ["[SEARCH]"], summary: "List accounts",
    options: [
      Option("status", "STATUS", help: "only invited, pending, active or disabled ones"), .json,
    ],
    example: "gear account list --status pending"
  ) { invocation in
    let request = ListAccounts(
      search: invocation.operands.first, status: try invocation.choice("status"),
      limit: Limits.pageItems)
    let client = try await Session(invocation).client
    let accounts = try await client.items(request).all()
    let rooms =
      try await accounts.allSatisfy(\.rooms.isEmpty) ? [] : client.items(ListRooms()).all()
    try invocation.show(accounts) {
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
  ) { invocation in
    let status: Account.State? = try invocation.choice("status")
    let role: Role? = try invocation.choice("role")
    let session = try await Session(invocation)
    let request = UpdateAccount(
      id: try await session.account(invocation.operands[0]).id, status: status, role: role,
      username: invocation["username"],
      campusId: invocation["campus-id"])
    try show(await session.client.call(request), invocation)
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
  ) { invocation in
    let role: Role = try invocation.operand(1, named: "ROLE")
    let session: Session = try await Session(invocation)
    let room = try await session.room(invocation)
    let request = try await SetRole(
      id: session.account(invocation.operands[0]).id, role: role,
      inRoom: invocation.has("room") ? room.id : nil,
      until: invocation.moment("until", in: room))
    try show(
      await session.client.call(request), invocation,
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
  ) { invocation in
    let session = try await Session(invocation)
    var request = ApproveAccount(
      account: try await session.account(invocation.operands[0], status: .pending).id,
      username: invocation["username"])
    if let text = invocation["person"] { request.person = try await session.person(text).id }
    let person = try await session.client.call(request)
    try invocation.show(person) { "Approved. The account books as \(person.name)." }
  }

  static let accountErase = Command(
    "account erase", ["USERNAME"], summary: "Delete an account for good",
    details: "Its person stays. `gear person erase` erases both.", options: [.json],
    example: "gear account erase sample.student"
  ) { invocation in
    let session = try await Session(invocation)
    let request = EraseAccount(id: try await session.account(invocation.operands[0]).id)
    try invocation.show(await session.client.call(request)) { "The account is gone." }
  }

  static let accountRotate = Command(
    "account rotate-key", summary: "Make a new key for signing tokens",
    options: [
      Option("distrust-old", help: "for a key that has leaked: its tokens stop at once"), .json,
    ], example: "gear account rotate-key"
  ) { invocation in
    let reply = try await Session(invocation).client.call(
      RotateSigningKey(distrustOld: invocation.has("distrust-old")))
    try invocation.show(reply) { "Tokens are now signed with the key \(reply.keyId)." }
  }

  static func show(_ account: Account, _ invocation: Invocation, rooms: [Room] = []) throws {
    try invocation.show(account) {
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
