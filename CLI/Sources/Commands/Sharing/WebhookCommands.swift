import GearbusServiceHost

extension Command {
  private static let kind = Option(
    "kind", "KIND", help: "a kind of change to tell of (default: booking and handOver)",
    repeats: true)

  static let webhookAdd = Command(
    "webhook add", ["NAME", "URL"], summary: "Tell an address of changes",
    details: "It prints the secret with which calls are signed, once. The kinds are:\n"
      + Webhook.knownKinds.joined(separator: ", "),
    options: [kind, Option("room", "ROOM", help: "only this room's changes"), .json],
    example: "gear webhook add Dashboard https://example.edu/hook"
  ) { invocation in
    let session = try await Session(invocation)
    let request = CreateWebhook(
      name: invocation.operands[0], url: invocation.operands[1], kinds: invocation.options["kind"],
      onlyRoom: try await invocation.has("room") ? session.room(invocation).id : nil)
    let hook = try await session.client.call(request)
    try invocation.show(hook) { hook.secret ?? "" }
  }

  static let webhookList = Command(
    "webhook list", summary: "List webhooks", options: [.json], example: "gear webhook list"
  ) { invocation in
    let hooks = try await Session(invocation).client.items(ListWebhooks()).all()
    try invocation.show(hooks) {
      Table.render(
        hooks, empty: "No webhooks.", .text("NAME") { $0.name }, .text("URL") { $0.url },
        .text("KINDS") { $0.kinds.joined(separator: ", ") },
        .text("STATE") { $0.enabled ? "on" : "off" })
    }
  }

  static let webhookSet = Command(
    "webhook set", ["NAME"], summary: "Change a webhook, or turn it off or on",
    options: [
      Option("url", "URL", help: "its address"), kind,
      Option("state", "on|off", help: "whether it is called"), .json,
    ], example: "gear webhook set Dashboard --state off"
  ) { invocation in
    let client = try await Session(invocation).client
    let request = try await UpdateWebhook(
      id: webhook(invocation, client).id, url: invocation["url"], kinds: invocation.options["kind"],
      enabled: invocation.choice("state", among: ["on", "off"]).map { $0 == "on" })
    let hook = try await client.call(request)
    try invocation.show(hook) {
      "\(hook.name) is \(hook.enabled ? "on" : "off"), for \(hook.url)."
    }
  }

  static let webhookDelete = Command(
    "webhook delete", ["NAME"], summary: "Delete a webhook", options: [.json],
    example: "gear webhook delete Dashboard"
  ) { invocation in
    let client = try await Session(invocation).client
    let hook = try await webhook(invocation, client)
    try NameMatch.requireWhole(invocation.operands[0], among: [hook.name, hook.id.description])
    try invocation.show(await client.call(DeleteWebhook(id: hook.id))) {
      "Deleted \(hook.name)."
    }
  }

  private static func webhook(_ invocation: Invocation, _ client: ServiceClient) async throws
    -> Webhook
  {
    try await NameMatch.pick(
      "webhook", invocation.operands[0], from: client.items(ListWebhooks()).all()
    ) { [$0.name, $0.id.description] }
  }
}
