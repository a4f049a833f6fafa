import GearbusServiceHost

extension Command {
  static let settingsShow = Command(
    "settings show", summary: "Show the public address, the mail server and the channels",
    options: [.json], example: "gear settings show"
  ) { arguments in
    try show(await Session(arguments).client.call(GetSharingSettings()), arguments)
  }

  static let settingsSet = Command(
    "settings set", summary: "Set the public address or the mail server, or turn channels off",
    details:
      "With --mail-user, the server's password is read at a prompt, or else as a line of standard input.",
    options: [
      Option("address", "URL", help: "what links start with"),
      Option("mail-server", "URL", help: "smtp://HOST:587 or smtps://HOST:465"),
      Option("mail-user", "NAME", help: "to sign in there with"),
      Option("mail-from", "ADDRESS", help: "the sender"),
      Option("mail-plain", "yes|no", help: "whether to use a server that offers no TLS"),
      Option("off", "CHANNEL", help: "a channel that is off; empty for none", repeats: true), .json,
    ],
    example:
      "gear settings set --mail-server smtp://mail.example.edu:587 --mail-user cage --mail-from cage@example.edu"
  ) { arguments in
    let client = try await Session(arguments).client
    let request = try UpdateSharingSettings(
      publicAddress: arguments["address"], mailServer: arguments["mail-server"],
      mailUsername: arguments["mail-user"],
      mailPassword: arguments["mail-user"]?.nonEmpty.map {
        try Terminal.password("The mail password of \($0): ")
      }, mailFrom: arguments["mail-from"],
      mailAllowsPlain: arguments.choice("mail-plain", among: ["yes", "no"]).map { $0 == "yes" },
      disabledChannels: arguments.options["off"]?.filter { !$0.isEmpty }.map(
        ShareChannel.init(name:)))
    try show(await client.call(request), arguments)
  }

  static let mailText = Command(
    "mail text", ["KIND"], summary: "Show or change the words of a kind of mail",
    details:
      "KIND is \(MailText.Kind.known.map(\.name).joined(separator: ", ")).\nAn empty subject or body brings back the standard words.",
    options: [
      Option("subject", "TEXT", help: "its subject"),
      Option("body", "FILE", help: "a file with its text, or -"),
      Option("send", "yes|no", help: "whether it is sent"), .room, .json,
    ],
    example: "gear mail text overdue --subject 'Please bring back booking {number}'"
  ) { arguments in
    let change = try MailText(
      kind: arguments.operand(0, named: "KIND"), subject: arguments["subject"],
      body: arguments["body"].map {
        try $0.isEmpty ? "" : String(decoding: Terminal.input($0), as: UTF8.self)
      },
      enabled: arguments.choice("send", among: ["yes", "no"]).map { $0 == "yes" })
    let client = try await Session(arguments).client
    let texts =
      try await change.kind.isForAccounts
      ? client.call(UpdateSharingSettings(texts: [change])).texts
      : client.call(UpdateStationery(texts: [change])).texts
    let text = texts.first { $0.kind == change.kind } ?? change
    try Terminal.show(text, arguments) {
      "\(text.enabled == false ? "It is not sent.\n" : "")Subject: \(text.subject ?? "")\n\n\(text.body ?? "")\n\nIt can have: \(text.kind.placeholders.map { "{\($0)}" }.joined(separator: " "))"
    }
  }

  static let mailTest = Command(
    "mail test", ["ADDRESS"], summary: "Send a test message", options: [.json],
    example: "gear mail test admin@example.edu"
  ) { arguments in
    let reply = try await Session(arguments).client.call(
      SendTestMail(to: arguments.operands[0]), options: CallOptions(timeout: .minutes(1)))
    guard reply.status != .failed else {
      throw ServiceError(.unavailable, "The message was not sent. \(reply.message).")
    }
    try Terminal.show(reply, arguments) { reply.message }
  }

  static let deliveryList = Command(
    "delivery list", summary: "List mails and webhook calls, and why any failed",
    options: [
      Option("failing", help: "only those that are being retried or have failed"),
      Option("limit", "N", help: "how many (default: 50)"), .json,
    ],
    example: "gear delivery list --failing"
  ) { arguments in
    let request = ListDeliveries(
      failing: arguments.has("failing") ? true : nil,
      limit: try arguments.number("limit", in: 1...Limits.pageItems) ?? 50)
    let deliveries = try await Session(arguments).client.call(request).items
    try Terminal.show(deliveries, arguments) {
      Table.render(
        deliveries, empty: "No deliveries.", .text("WHEN (UTC)") { $0.createdAt.dayAndMinute },
        .text("STATUS") { $0.status.name }, .text("TO") { $0.to },
        .text("SUBJECT") { $0.subject },
        .text("ID") { $0.status == .sent ? nil : $0.id.description }, .text("ERROR") { $0.error })
        + (deliveries.contains { $0.status == .filed }
          ? "\nWhat is filed was written to the mail folder and not sent, as no mail server was set."
          : "")
    }
  }

  static let deliveryRetry = Command(
    "delivery retry", ["ID"], summary: "Try a delivery again, now", options: [.json],
    example: "gear delivery retry dlv_01c2"
  ) { arguments in
    try Terminal.show(
      await Session(arguments).client.call(RetryDelivery(id: .init(arguments.operands[0]))),
      arguments
    ) { "It is on its way again." }
  }

  static let deliveryDrop = Command(
    "delivery drop", ["ID"], summary: "Give a delivery up", options: [.json],
    example: "gear delivery drop dlv_01c2"
  ) { arguments in
    try Terminal.show(
      await Session(arguments).client.call(DropDelivery(id: .init(arguments.operands[0]))),
      arguments
    ) { "Dropped." }
  }

  private static func show(_ settings: SharingSettings, _ arguments: Arguments) throws {
    try Terminal.show(settings, arguments) {
      let facts = Facts.render([
        "Public address": settings.publicAddress,
        "Mail server": settings.mailServer.map {
          $0 + (settings.mailAllowsPlain ? ", even without TLS" : "")
        },
        "Mail user": settings.mailUsername.map {
          $0 + (settings.hasMailPassword ? "" : ", with no password")
        }, "Mail from": settings.mailFrom,
        "Channels off": settings.disabledChannels.map(\.name).joined(separator: ", "),
      ])
      return ([facts] + settings.warnings.map { "warning: \($0)" }).joined(separator: "\n")
    }
  }
}
