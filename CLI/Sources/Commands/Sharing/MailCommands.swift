import GearbusServiceHost

extension Command {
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
  ) { invocation in
    let change = try MailText(
      kind: invocation.operand(0, named: "KIND"), subject: invocation["subject"],
      body: invocation["body"].map {
        try $0.isEmpty ? "" : String(decoding: invocation.terminal.read($0), as: UTF8.self)
      },
      enabled: invocation.yesOrNo("send"))
    let client = try await Session(invocation).client
    let texts =
      try await change.kind.isForAccounts
      ? client.call(UpdateSharingSettings(texts: [change])).texts
      : client.call(UpdateDocumentSettings(texts: [change])).texts
    let text = texts.first { $0.kind == change.kind } ?? change
    try invocation.show(text) {
      "\(text.enabled == false ? "It is not sent.\n" : "")Subject: \(text.subject ?? "")\n\n\(text.body ?? "")\n\nIt can have: \(text.kind.placeholders.map { "{\($0)}" }.joined(separator: " "))"
    }
  }

  static let mailTest = Command(
    "mail test", ["ADDRESS"], summary: "Send a test message", options: [.json],
    example: "gear mail test admin@example.edu"
  ) { invocation in
    let reply = try await Session(invocation).client.call(
      SendTestMail(to: invocation.operands[0]), options: CallOptions(timeout: .minutes(1)))
    guard reply.status != .failed else {
      throw ServiceError(.unavailable, "The message was not sent. \(reply.message).")
    }
    try invocation.show(reply) { reply.message }
  }
}
