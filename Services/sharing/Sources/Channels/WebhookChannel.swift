import GearbusDatabase

/// Posts the text to webhooks, with a link for the rest.
struct WebhookChannel: Channel {
  private static let linkLifetime = Duration.days(7)

  let database: Database
  let links: LinkStore
  let events: WebhookEvents

  func targets(for content: ResolvedContent, _ call: Call) async throws -> [Target] {
    guard try content.role(of: call.caller.requireUser()).includes(.staff) else {
      throw ServiceError(.forbidden, field: "channel", "\"webhook\" is for staff")
    }
    let webhooks = try await database.read { try WebhookStore($0).enabled(for: content.room) }
    guard !webhooks.isEmpty else {
      throw ServiceError(.conflict, field: "channel", "needs a webhook, and an admin has set none")
    }
    return webhooks.map { .init(id: $0.id.description, name: $0.name) }
  }

  func send(_ content: ResolvedContent, _ request: Share, among targets: [Target], _ call: Call)
    async throws -> Response<Share.Reply>
  {
    let user = try call.caller.requireUser()
    let ids = try request.chosen(among: targets, otherwise: "is not a webhook that is on")
    let reply = try await database.write(for: call) { transaction in
      var expiring = request
      expiring.expiresAt = request.expiresAt ?? transaction.now + Self.linkLifetime
      let link = try links.add(content, expiring, by: user, in: transaction)
      let data: JSONValue = [
        "title": .string(content.title), "text": .string(content.text(after: request.message)),
        "url": .string(link.url), "by": .string(link.by),
      ]
      let deliveries = try WebhookStore(transaction).enabled(for: content.room)
        .filter { ids.contains($0.id.description) }
        .map {
          try events.queue(
            "content.shared", data: data, for: $0, room: content.room, by: user.id, in: transaction)
        }
      return Share.Reply(links: [link], deliveries: deliveries)
    }
    return Response(reply)
  }
}
