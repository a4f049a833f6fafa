import GearbusDatabase

/// Ties people to their accounts. Auth is called between transactions, and each step is harmless
/// to repeat.
struct PersonAccounts: Sendable {
  let database: Database
  let auth: any AuthenticationService

  func invite(_ request: InvitePeople, _ call: Call) async throws -> InvitePeople.Reply {
    guard !call.caller.isDelegated else {
      throw ServiceError(
        .forbidden, "Invitations need a sign-in with a password, not a PIN, a badge or an API key.")
    }
    let people = try await database.look(for: call) { try $0.invitees(request) }
    let invitations = try await auth.call(
      CreateInvitations(
        people: people.map {
          .init(
            person: $0.id, account: $0.account, name: $0.name, email: $0.email,
            username: $0.username)
        }, mail: request.mail ?? true)
    ).invitations
    return try await database.perform(for: call) { ledger in
      for invitation in invitations {
        _ = try ledger.link(invitation.person, to: invitation.account)
      }
      return .init(invitations: invitations)
    }
  }

  func approve(_ request: ApproveAccount, _ call: Call) async throws -> Person {
    // What would stop the tie is found before the account is made active.
    _ = try await database.look(for: call) { ledger in
      try request.person.map { try ledger.find(Person.self, $0, field: "person").room }
        ?? ledger.room(request.room).id
    }
    let account = try await auth.call(ListAccounts(id: request.account)).items.first
      .orNotFound("account", "names no account")
    _ = try await database.look(for: call) { try $0.person(toApprove: account, request) }
    try await auth.call(
      UpdateAccount(id: account.id, status: .active, username: request.username),
      options: call.asCaller)
    return try await database.perform(for: call) { ledger in
      let person =
        try ledger.person(toApprove: account, request)
        ?? ledger.createPerson(
          CreatePerson(
            room: request.room, name: account.name ?? account.username, email: account.email))
      return try ledger.link(person.id, to: account.id)
    }
  }

  func matchCampusUser(_ request: MatchCampusUser, _ call: Call) async throws -> NoReply {
    let key = request.campusId.matchKey
    let people = try await database.look(for: call) {
      try $0.all(
        Person.self,
        where:
          "archived = 0 AND (username_key = \(key) OR email_key = \(key) OR number_key = \(key)) ORDER BY id"
      )
    }
    guard let first = people.first else {
      throw ServiceError(
        .forbidden, "You are not on this room's list of people. Ask the staff to add you.")
    }
    let accounts = Set(people.compactMap(\.account))
    guard Set(people.map(\.room)).count == people.count, accounts.count <= 1 else {
      throw ServiceError(
        .conflict, "Your campus name fits more than one person. Ask the staff to merge them.")
    }
    let account = try await auth.call(
      BindCampusAccount(
        campusId: request.campusId, account: accounts.first, name: first.name, email: first.email))
    return try await database.perform(for: call) { ledger in
      for person in people { _ = try ledger.link(person.id, to: account.id) }
      return NoReply()
    }
  }
}

extension Ledger {
  fileprivate func invitees(_ request: InvitePeople) throws -> [Person] {
    var people = try (request.people ?? []).enumerated().map {
      try borrower($1, field: "people[\($0)]")
    }
    if let id = request.enrolledIn {
      _ = try find(RoomClass.self, id, field: "enrolledIn")
      people += try all(
        where:
          "archived = 0 AND id IN (SELECT person FROM class_people WHERE class = \(id)) ORDER BY search_key"
      )
    }
    guard people.count <= InvitePeople.limit else {
      throw ServiceError(.tooLarge, "One call invites at most \(InvitePeople.limit) people.")
    }
    return people.withoutRepeats
  }

  /// Nil when a new one is to be made.
  fileprivate func person(toApprove account: Account, _ request: ApproveAccount) throws -> Person? {
    guard let id = request.person else {
      let room = try room(request.room).id
      if let linked = try person(withAccount: account.id, in: room) { return linked }
      // The address is only what the registrant typed, so staff have to confirm who it is.
      guard
        let same: Person = try first(
          where: "room = \(room) AND email_key = \(account.email?.matchKey)")
      else { return nil }
      throw ServiceError(
        .conflict,
        "\(same.name) has this account's e-mail address. If it is theirs, name them as `person`.",
        details: ["person": .string(same.id.description)])
    }
    let person = try borrower(id, field: "person")
    guard person.account ?? account.id == account.id else {
      throw ServiceError(.conflict, field: "person", "\(person.name) has another account")
    }
    if let other = try self.person(withAccount: account.id, in: person.room), other.id != id {
      throw ServiceError(.conflict, field: "account", "is already linked to \(other.name)")
    }
    return person
  }

  fileprivate func link(_ person: Person.ID, to account: Account.ID) throws -> Person {
    try updatePerson(UpdatePerson(id: person, account: account))
  }
}
