import GearbusServiceHost

extension Command {
  static let keyAdd = Command(
    "key add", ["NAME"], summary: "Make an API key that acts as you",
    details:
      "It is shown once. Trade it for tokens with auth.exchangeKey, or put it in GEAR_TOKEN.\n"
      + Values.timeHelp,
    options: [
      Option(
        "scope", "SCOPE", help: "such as inventory.listUnits, inventory.* or read:*", repeats: true),
      Option("until", "TIME", help: "when it expires"), .json,
    ],
    example: "gear key add Dashboard --scope 'read:inventory.*'"
  ) { arguments in
    _ = try arguments.require("scope")
    let scopes = try arguments.all("scope").map { text in
      do throws(TextValueError) { return try Scope(parsing: text) } catch {
        throw UsageError("--scope \(error.problem).")
      }
    }
    let session = try await Session(arguments)
    let until =
      try await arguments.has("until")
      ? arguments.moment("until", in: session.room(arguments)) : nil
    let key = try await session.client.call(
      CreateKey(name: arguments.operands[0], scopes: scopes, expiresAt: until))
    try Terminal.show(key, arguments) { key.secret ?? "" }
  }

  static let keyList = Command(
    "key list", summary: "List API keys", options: [.json], example: "gear key list"
  ) { arguments in
    let keys = try await Session(arguments).client.items(ListKeys()).all()
    try Terminal.show(keys, arguments) {
      Table.render(
        keys, empty: "No keys.", .text("NAME") { $0.name },
        .text("SCOPES") { $0.scopes.map(\.description).joined(separator: " ") },
        .text("EXPIRES") { $0.expiresAt?.day.description },
        .text("LAST USED") { $0.usedAt?.day.description }, .text("ID") { $0.id.description })
    }
  }

  static let keyRevoke = Command(
    "key revoke", ["NAME"], summary: "Revoke an API key", options: [.json],
    example: "gear key revoke Dashboard"
  ) { arguments in
    let client = try await Session(arguments).client
    let key = try await Session.pick(
      "key", arguments.operands[0], from: client.items(ListKeys()).all()
    ) { [$0.name, $0.id.description] }
    try Terminal.show(await client.call(RevokeKey(id: key.id)), arguments) {
      "Revoked \(key.name)."
    }
  }
}
