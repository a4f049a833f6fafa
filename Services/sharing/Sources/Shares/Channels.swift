import GearbusDatabase

struct LinkChannel: Channel {
  let office: Office

  func targets(for parcel: Parcel, _ call: Call) -> [ListChannels.Target] { [] }

  func send(_ parcel: Parcel, _ request: Share, among targets: [ListChannels.Target], _ call: Call)
    async throws -> Response<Share.Reply>
  {
    Response(
      try await office.database.write(for: call) {
        .init(links: [try Links(office: office).make(parcel, request, call, in: $0)])
      })
  }
}

struct DownloadChannel: Channel {
  let office: Office

  func targets(for parcel: Parcel, _ call: Call) throws -> [ListChannels.Target] {
    try parcel.requireSmall(enoughFor: "a reply")
    return []
  }

  func send(_ parcel: Parcel, _ request: Share, among targets: [ListChannels.Target], _ call: Call)
    async throws -> Response<Share.Reply>
  {
    var files: [Attachment] = []
    for item in parcel.items { files.append(try await Items(office: office).file(of: item)) }
    return Response(.init(files: files.map(\.document)), attachments: files.map(\.data))
  }
}

struct CrewChannel: Channel {
  let office: Office

  func targets(for parcel: Parcel, _ call: Call) async throws -> [ListChannels.Target] {
    let mates = try await office.auth.items(
      ListCrew(limit: Limits.pageItems), options: call.asCaller
    ).all()
    guard !mates.isEmpty else {
      throw ServiceError(.conflict, field: "channel", "needs a crew mate, and you have none")
    }
    return mates.map { .init(id: $0.account?.description ?? "", name: $0.name) }
  }

  func send(_ parcel: Parcel, _ request: Share, among targets: [ListChannels.Target], _ call: Call)
    async throws -> Response<Share.Reply>
  {
    let mates = try request.chosen(among: targets, "is not in your crew")
    return Response(
      try await office.database.write(for: call) { transaction in
        .init(
          links: try mates.map {
            try Links(office: office).make(
              parcel, request, call, for: Account.ID($0), in: transaction)
          })
      })
  }
}

struct WebhookChannel: Channel {
  private static let linkLifetime = Duration.days(7)

  let office: Office

  func targets(for parcel: Parcel, _ call: Call) async throws -> [ListChannels.Target] {
    guard try call.caller.requireUser().role(about: parcel).includes(.staff) else {
      throw ServiceError(.forbidden, field: "channel", "\"webhook\" is for staff")
    }
    let hooks = try await office.database.read { try Webhooks.listening(to: parcel.room, in: $0) }
    guard !hooks.isEmpty else {
      throw ServiceError(.conflict, field: "channel", "needs a webhook, and an admin has set none")
    }
    return hooks.map { .init(id: $0.id.description, name: $0.name) }
  }

  /// The receiver gets the words, and a link for the rest.
  func send(_ parcel: Parcel, _ given: Share, among targets: [ListChannels.Target], _ call: Call)
    async throws -> Response<Share.Reply>
  {
    let ids = try given.chosen(among: targets, "is not a webhook that is on")
    return Response(
      try await office.database.write(for: call) { transaction in
        var request = given
        request.expiresAt = request.expiresAt ?? transaction.now + Self.linkLifetime
        let link = try Links(office: office).make(parcel, request, call, in: transaction)
        let data: JSONValue = [
          "title": .string(parcel.title), "text": .string(parcel.words(with: request.message)),
          "url": .string(link.url), "by": .string(link.by),
        ]
        let deliveries = try Webhooks.listening(to: parcel.room, in: transaction).filter {
          ids.contains($0.id.description)
        }.map {
          try Webhooks(office: office).queue(
            "content.shared", data: data, for: $0,
            label: .init(room: parcel.room, account: call.caller.user?.id), in: transaction)
        }
        return .init(links: [link], deliveries: deliveries)
      })
  }
}

struct MailChannel: Channel {
  /// Mails that one account can send in a day.
  private static let quota = (member: 30, desk: 1000)

  let office: Office

  /// The addresses that the room has for the caller and, at the desk, for the borrowers concerned.
  /// Not the one in their profile, which they can set to anybody's.
  func targets(for parcel: Parcel, _ call: Call) async throws -> [ListChannels.Target] {
    try parcel.requireSmall(enoughFor: "a mail")
    let user = try call.caller.requireUser()
    var people: [Person] = []
    for request in parcel.people.map({ ListPeople(id: $0) }) + [ListPeople(account: user.id)] {
      people += try await office.inventory.call(request, options: call.asCaller).items
    }
    let targets = people.compactMap { person in
      person.email.map { ListChannels.Target(id: $0, name: person.name) }
    }
    guard !targets.isEmpty || user.role(about: parcel).includes(.staff) else {
      throw ServiceError(
        .conflict, field: "channel", "needs an e-mail address, and the room has none for you")
    }
    return targets.reduce(into: []) { if !$0.contains($1) { $0.append($1) } }
  }

  func send(_ parcel: Parcel, _ request: Share, among targets: [ListChannels.Target], _ call: Call)
    async throws -> Response<Share.Reply>
  {
    let user = try call.caller.requireUser()
    let room = try await office.room(parcel.room ?? request.room)
    let role = user.role(about: parcel)
    let addresses =
      try (role.includes(.staff) ? request.to : nil)
      ?? request.chosen(
        among: targets, "is not an address that the room has for you. Share a link instead")
    for (index, address) in addresses.enumerated() {
      try Check.email(address, field: "to[\(index)]")
    }
    return Response(
      try await office.database.write(for: call) { transaction in
        let quota = role.includes(.desk) ? Self.quota.desk : Self.quota.member
        guard
          try transaction.count(
            "jobs WHERE account = \(user.id) AND created_at > \(transaction.now - .days(1))")
            + addresses.count <= quota
        else {
          throw ServiceError(.rateLimited, "You can send \(quota) mails in a day.")
        }
        let deliveries = try addresses.map { address in
          let text = [
            parcel.words(with: request.message), "Shared by \(user.username) from \(room.name).",
          ].filter { !$0.isEmpty }.joined(separator: "\n\n")
          var letter = Letter(
            to: address.trimmed, from: room.name, subject: parcel.title, text: text,
            site: try office.site(in: transaction))
          letter.items = parcel.items.filter { $0.kind != .text }
          letter.about = [user.id.description] + parcel.people.map(\.description)
          letter.replyTo = try RoomStyle(of: room.id, in: transaction).replyTo
          return try office.queue(transaction).add(
            .mail(letter),
            .init(room: parcel.room, account: user.id, recipient: letter.to, subject: parcel.title))
        }
        return .init(deliveries: deliveries)
      })
  }
}

extension Share {
  /// Those of `to`, or without it the only target that there is.
  fileprivate func chosen(among targets: [ListChannels.Target], _ problem: String) throws
    -> [String]
  {
    guard let to else {
      guard targets.count == 1 else {
        throw ServiceError.invalid(field: "to", "must say where to send it")
      }
      return [targets[0].id]
    }
    return try to.enumerated().map { index, text in
      guard let target = targets.first(where: { $0.id.matchKey == text.matchKey }) else {
        throw ServiceError(.forbidden, field: "to[\(index)]", "\(text.quoted) \(problem)")
      }
      return target.id
    }
  }
}

extension Parcel {
  fileprivate func requireSmall(enoughFor what: String) throws {
    guard items.reduce(0, { $0 + $1.uploadedBytes }) > Mailer.attachmentLimit else { return }
    throw ServiceError(
      .tooLarge,
      "Files of more than \(Mailer.attachmentLimit >> 20) MiB are too large for \(what). Share a link instead."
    )
  }

  fileprivate func words(with message: String?) -> String {
    ([message?.nonEmpty] + items.map { if case .text(let text) = $0 { text } else { nil } })
      .compactMap(\.self).joined(separator: "\n\n")
  }
}

extension Identity {
  fileprivate func role(about parcel: Parcel) -> Role {
    parcel.room.map { role(in: $0) } ?? highestRole
  }
}
