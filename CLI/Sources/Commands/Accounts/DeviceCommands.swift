import GearbusServiceHost

extension Command {
  static let deviceEnrol = Command(
    "device enrol", ["NAME"], summary: "Enrol this machine as a desk device",
    details: "Workers then take over on it with `gear switch`.", options: [.room, .json],
    example: "gear device enrol 'Front counter'"
  ) { arguments in
    let session = try await Session(arguments)
    let room = try await session.room(arguments)
    let device = try await session.client.call(
      EnrolDevice(room: room.id, name: arguments.operands[0]))
    try session.savedSignIn.save(device.secret ?? "", as: .device)
    try Terminal.show(device, arguments) {
      "This machine is now \(device.name.quoted) in \(room.name). Sign out before you leave it to the workers."
    }
  }

  static let deviceList = Command(
    "device list", summary: "List desk devices", options: [.json], example: "gear device list"
  ) { arguments in
    let devices = try await Session(arguments).client.items(ListDevices()).all()
    try Terminal.show(devices, arguments) {
      Table.render(
        devices, empty: "No devices.", .text("NAME") { $0.name },
        .text("ENROLLED") { $0.enrolledAt.day.description },
        .text("LAST USED") { $0.usedAt?.day.description }, .text("ID") { $0.id.description })
    }
  }

  static let deviceRevoke = Command(
    "device revoke", ["NAME"], summary: "Forget a desk device", options: [.json],
    example: "gear device revoke 'Front counter'"
  ) { arguments in
    let client = try await Session(arguments).client
    let device = try await Session.pick(
      "device", arguments.operands[0], from: client.items(ListDevices()).all()
    ) { [$0.name, $0.id.description] }
    try Terminal.show(await client.call(RevokeDevice(id: device.id)), arguments) {
      "Revoked \(device.name)."
    }
  }

  static let pin = Command(
    "pin", summary: "Set your PIN for desk devices",
    details: "It is read at a prompt, or else as a line of standard input.",
    options: [Option("remove", help: "have none"), .json], example: "gear pin"
  ) { arguments in
    let client = try await Session(arguments).client
    let account = try await client.call(
      SetPin(
        pin: arguments.has("remove")
          ? "" : Terminal.password("PIN, 4 to 12 digits: ", confirms: true)))
    try Terminal.show(account, arguments) {
      account.hasPin ? "Your PIN is set." : "You have no PIN now."
    }
  }

  static let accountBadge = Command(
    "account badge", ["USERNAME"], summary: "Set a worker's badge for desk devices",
    details: "Scan it at the prompt, or give it as a line of standard input.",
    options: [Option("remove", help: "have none"), .json],
    example: "gear account badge sample.worker"
  ) { arguments in
    let session = try await Session(arguments)
    let request = try await SetBadge(
      id: session.account(arguments.operands[0]).id,
      badge: arguments.has("remove") ? "" : Terminal.password("Scan the badge: "))
    let account = try await session.client.call(request)
    try Terminal.show(account, arguments) {
      "\(account.username) has \(account.hasBadge ? "this" : "no") badge now."
    }
  }

  static let switchWorker = Command(
    "switch", ["[USERNAME]"], summary: "Take over this desk device, by PIN or badge",
    details: "With a USERNAME it asks for the PIN, and without one for a badge.", options: [.json],
    example: "gear switch sample.worker"
  ) { arguments in
    let session = try await Session(arguments, signedIn: false)
    let username = arguments.operands.first
    guard let device = session.savedSignIn.secret(.device) else {
      throw ServiceError(
        .unauthenticated, "This machine is not a desk device. Staff can run `gear device enrol`.")
    }
    let secret = try Terminal.password(username == nil ? "Scan your badge: " : "PIN: ")
    let request = SwitchWorker(
      device: device, username: username, pin: username == nil ? nil : secret,
      badge: username == nil ? secret : nil)
    try keep(await session.client.call(request), session, arguments)
  }
}
