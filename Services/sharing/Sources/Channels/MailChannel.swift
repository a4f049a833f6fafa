import GearbusDatabase

/// Queues a mail for each address, with the texts as its body and the other items attached.
struct MailChannel: Channel {
  /// Mails that one account can send in a day.
  private static let quota = (member: 30, desk: 1000)

  let database: Database
  let inventory: any InventoryService
  let settings: SettingsStore
  let jobs: JobQueue

  /// The addresses that the room has for the caller and, at the desk, for the borrowers concerned.
  /// Not the one in their profile, which they can set to anybody's.
  func targets(for content: ResolvedContent, _ call: Call) async throws -> [Target] {
    try content.requireSmall(enoughFor: "a mail")
    let user = try call.caller.requireUser()
    var people: [Person] = []
    for request in content.people.map({ ListPeople(id: $0) }) + [ListPeople(account: user.id)] {
      people += try await inventory.call(request, options: call.asCaller).items
    }
    let targets = people.compactMap { person in
      person.email.map { Target(id: $0, name: person.name) }
    }
    guard !targets.isEmpty || content.role(of: user).includes(.staff) else {
      throw ServiceError(
        .conflict, field: "channel", "needs an e-mail address, and the room has none for you")
    }
    return targets.reduce(into: []) { if !$0.contains($1) { $0.append($1) } }
  }

  func send(_ content: ResolvedContent, _ request: Share, among targets: [Target], _ call: Call)
    async throws -> Response<Share.Reply>
  {
    let user = try call.caller.requireUser()
    let room = try await inventory.room(content.room ?? request.room)
    let role = content.role(of: user)
    let addresses =
      try (role.includes(.staff) ? request.to : nil)
      ?? request.chosen(
        among: targets,
        otherwise: "is not an address that the room has for you. Share a link instead")
    for (index, address) in addresses.enumerated() {
      try Check.email(address, field: "to[\(index)]")
    }
    let quota = role.includes(.desk) ? Self.quota.desk : Self.quota.member
    let text = [
      content.text(after: request.message), "Shared by \(user.username) from \(room.name).",
    ].filter { !$0.isEmpty }.joined(separator: "\n\n")
    let reply = try await database.write(for: call) { transaction in
      let sent = try jobs.count(by: user.id, within: .days(1), in: transaction)
      guard sent + addresses.count <= quota else {
        throw ServiceError(.rateLimited, "You can send \(quota) mails in a day.")
      }
      let host = try settings.current(in: transaction).host
      let replyTo = try DocumentSettingsRecord(of: room.id, in: transaction).replyTo
      let deliveries = try addresses.map { address in
        var mail = MailRecord(
          to: address.trimmed, from: room.name, subject: content.title, text: text, host: host)
        mail.items = content.items.filter { $0.kind != .text }
        mail.about = [user.id.description] + content.people.map(\.description)
        mail.replyTo = replyTo
        return try jobs.add(mail, room: content.room, by: user.id, in: transaction)
      }
      return Share.Reply(deliveries: deliveries)
    }
    return Response(reply)
  }
}
