import GearbusServiceHost

extension Command {
  static let deviceEnrol = Command(
    "device enrol", ["NAME"], summary: "Enrol this machine as a desk device",
    details: "Workers then take over on it with `gear switch`.", options: [.room, .json],
    example: "gear device enrol 'Front counter'"
  ) { invocation in
    let session = try await Session(invocation)
    let room = try await session.room(invocation)
    let device = try await session.client.call(
      EnrolDevice(room: room.id, name: invocation.operands[0]))
    try session.savedSignIn.save(device.secret ?? "", as: .device)
    try invocation.show(device) {
      "This machine is now \(device.name.quoted) in \(room.name). Sign out before you leave it to the workers."
    }
  }

  static let deviceList = Command(
    "device list", summary: "List desk devices", options: [.json], example: "gear device list"
  ) { invocation in
    let devices = try await Session(invocation).client.items(ListDevices()).all()
    try invocation.show(devices) {
      Table.render(
        devices, empty: "No devices.", .text("NAME") { $0.name },
        .text("ENROLLED") { $0.enrolledAt.day.description },
        .text("LAST USED") { $0.usedAt?.day.description }, .text("ID") { $0.id.description })
    }
  }

  static let deviceRevoke = Command(
    "device revoke", ["NAME"], summary: "Forget a desk device", options: [.json],
    example: "gear device revoke 'Front counter'"
  ) { invocation in
    let client = try await Session(invocation).client
    let device = try await NameMatch.pick(
      "device", invocation.operands[0], from: client.items(ListDevices()).all()
    ) { [$0.name, $0.id.description] }
    try invocation.show(await client.call(RevokeDevice(id: device.id))) {
      "Revoked \(device.name)."
    }
  }

  static let pin = Command(
    "pin", summary: "Set your PIN for desk devices",
    details: "It is read at a prompt, or else as a line of standard input.",
    options: [Option("remove", help: "have none"), .json], example: "gear pin"
  ) { invocation in
    let client = try await Session(invocation).client
    let account = try await client.call(
      SetPin(
        pin: invocation.has("remove")
          ? "" : invocation.terminal.password("PIN, 4 to 12 digits: ", confirms: true)))
    try invocation.show(account) {
      account.hasPin ? "Your PIN is set." : "You have no PIN now."
    }
  }

  static let accountBadge = Command(
    "account badge", ["USERNAME"], summary: "Set a worker's badge for desk devices",
    details: "Scan it at the prompt, or give it as a line of standard input.",
    options: [Option("remove", help: "have none"), .json],
    example: "gear account badge sample.worker"
  ) { invocation in
    let session = try await Session(invocation)
    let request = try await SetBadge(
      id: session.account(invocation.operands[0]).id,
      badge: invocation.has("remove") ? "" : invocation.terminal.password("Scan the badge: "))
    let account = try await session.client.call(request)
    try invocation.show(account) {
      "\(account.username) has \(account.hasBadge ? "this" : "no") badge now."
    }
  }

  static let switchWorker = Command(
    "switch", ["[USERNAME]"], summary: "Take over this desk device, by PIN or badge",
    details: "With a USERNAME it asks for the PIN, and without one for a badge.", options: [.json],
    example: "gear switch sample.worker"
  ) { invocation in
    let session = try await Session(invocation, signedIn: false)
    let username = invocation.operands.first
    guard let device = session.savedSignIn.secret(.device) else {
      throw ServiceError(
        .unauthenticated, "This machine is not a desk device. Staff can run `gear device enrol`.")
    }
    let secret = try invocation.terminal.password(username == nil ? "Scan your badge: " : "PIN: ")
    let request = SwitchWorker(
      device: device, username: username, pin: username == nil ? nil : secret,
      badge: username == nil ? secret : nil)
    try saveSignIn(await session.client.call(request), session, invocation)
  }
}
