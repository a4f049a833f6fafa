import GearbusServiceHost

extension Command {
  private static let passwordHelp =
    "The password is read at a prompt, or else as a line of standard input."

  static let login = Command(
    "login", ["[USERNAME]"], summary: "Sign in, and stay signed in on this machine",
    details: "The username is admin unless you give one.\n" + passwordHelp, options: [.json],
    example: "gear login admin"
  ) { arguments in
    let session = try await Session(arguments, signedIn: false)
    let username =
      arguments.operands.first
      ?? (Terminal.isInteractive ? Terminal.ask("Username [admin]: ")?.trimmed.nonEmpty : nil)
      ?? "admin"
    let signIn = try await session.client.call(
      Login(username: username, password: Terminal.password("Password: ")))
    try session.savedSignIn.save(signIn)
    try Terminal.show(signIn, arguments) {
      "Signed in as \(signIn.user.username) (\(signIn.user.role))."
    }
  }

  static let logout = Command(
    "logout", summary: "End this sign-in", options: [.json], example: "gear logout"
  ) { arguments in
    let session = try await Session(arguments)
    do {
      try await session.client.call(Logout())
    } catch let error as ServiceError where error.status == .unauthenticated {
      // It has ended already, which is what was asked for.
    }
    if Places.setting("GEAR_TOKEN") == nil { session.savedSignIn.forget() }
    try Terminal.show(NoReply(), arguments) { "Signed out." }
  }

  static let password = Command(
    "password", summary: "Change your password",
    details:
      "The present and the new password are read at a prompt, or else as two lines of standard input.",
    options: [.json], example: "gear password"
  ) { arguments in
    let session = try await Session(arguments)
    let request = try ChangePassword(
      password: Terminal.password("Present password: "),
      newPassword: Terminal.password("New password: ", confirms: true))
    try Terminal.show(await session.client.call(request), arguments) {
      "Changed. Your other sign-ins have ended."
    }
  }

  static let accountAdd = Command(
    "account add", ["USERNAME"], summary: "Create an account",
    details: "It is active at once if you are an admin, and otherwise waits for staff.\n"
      + passwordHelp,
    options: [Option("role", "ROLE", help: "member, staff or admin (default: member)"), .json],
    example: "gear account add front.desk --role staff"
  ) { arguments in
    let (role, session): (Role?, Session) = try await (arguments.choice("role"), Session(arguments))
    let request = Register(
      username: arguments.operands[0],
      password: try Terminal.password("Its password: ", confirms: true), role: role)
    try show(await session.client.call(request), arguments)
  }

  static let accountList = Command(
    "account list", summary: "List accounts",
    options: [Option("status", "STATUS", help: "only pending, active or disabled ones"), .json],
    example: "gear account list --status pending"
  ) { arguments in
    let request = ListAccounts(status: try arguments.choice("status"), limit: Limits.pageItems)
    let accounts = try await Session(arguments).client.items(request).all()
    try Terminal.show(accounts, arguments) {
      Table.render(
        accounts, empty: "No accounts.", .text("USERNAME") { $0.username },
        .text("ROLE") { $0.role.name }, .text("STATUS") { $0.status.name })
    }
  }

  static let accountSet = Command(
    "account set", ["USERNAME"], summary: "Approve or disable an account, or change its role",
    options: [
      Option("status", "STATUS", help: "active, which approves it, or disabled"),
      Option("role", "ROLE", help: "member, staff or admin"), .json,
    ],
    example: "gear account set sample.student --status active"
  ) { arguments in
    let (status, role): (Account.State?, Role?) = try (
      arguments.choice("status"), arguments.choice("role")
    )
    let session = try await Session(arguments)
    let request = UpdateAccount(
      id: try await session.account(arguments.operands[0]).id, status: status, role: role)
    try show(await session.client.call(request), arguments)
  }

  private static func show(_ account: Account, _ arguments: Arguments) throws {
    try Terminal.show(account, arguments) {
      "\(account.username): \(account.role), \(account.status)."
    }
  }
}
