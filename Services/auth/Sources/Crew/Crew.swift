import GearbusDatabase

/// Who works with whom.
struct Crew: Sendable {
  /// Mates and open invitations together.
  static let limit = 500

  let database: Database

  func invite(_ request: InviteCrew, _ call: Call) async throws -> NoReply {
    let user = try call.caller.requireUser()
    let key = request.username.matchKey
    guard key != user.username.matchKey else {
      throw ServiceError.invalid(field: "username", "is your own")
    }
    return try await database.write(for: call) { transaction in
      guard try Self.accept(key, for: user, in: transaction) == nil else { return NoReply() }
      try Self.requireBelowLimit(for: user.id, in: transaction)
      try transaction.run(
        "INSERT INTO crew_invitations VALUES (\(user.id), \(key), \(request.username)) ON CONFLICT DO NOTHING"
      )
      return NoReply()
    }
  }

  func accept(_ request: AcceptCrew, _ call: Call) async throws -> CrewMate {
    let user = try call.caller.requireUser()
    return try await database.write(for: call) {
      try Self.accept(request.username.matchKey, for: user, in: $0)
        .orNotFound("username", "\(request.username.quoted) has not invited you")
    }
  }

  func remove(_ request: RemoveCrew, _ call: Call) async throws -> NoReply {
    let user = try call.caller.requireUser()
    let key = request.username.matchKey
    return try await database.write(for: call) { transaction in
      let other = try AccountTable(transaction).find(username: key)?.account.id
      let removed =
        try Self.withdrawInvitations(between: user, and: other, named: key, in: transaction)
        + (other.map { try Self.removeMates(of: user.id, only: $0, in: transaction) } ?? 0)
      guard removed > 0 else {
        throw ServiceError(.notFound, field: "username", "is neither in your crew nor invited")
      }
      return NoReply()
    }
  }

  func list(_ request: ListCrew, _ call: Call) async throws -> Page<CrewMate> {
    let user = try call.caller.requireUser()
    return try await database.read { try Self.page(request, of: user.id, in: $0) }
  }

  func find(_ request: FindCrewMate, _ call: Call) async throws -> CrewMate {
    try await database.read {
      try Self.mate(of: request.of, where: "id = \(request.mate)", in: $0)
        .orNotFound("mate", "is not in the crew")
    }
  }

  static func page(_ request: ListCrew, of id: Account.ID, in transaction: Transaction) throws
    -> Page<CrewMate>
  {
    let direct: SQL = "SELECT mate FROM crew WHERE account = \(id)"
    let status: CrewMate.State = request.status ?? .accepted
    guard status != .asked else {
      return try transaction.page(
        request,
        of:
          "SELECT username, username_key AS id, username_key AS sort_key FROM crew_invitations WHERE account = \(id)"
      ) { try CrewMate(username: $0["username"], name: $0["username"], level: 1, status: .asked) }
    }
    guard request.level != 2 else {
      // A cursor holds the id, so the name stands in for it. A username is not a name to give away.
      return try transaction.page(
        request,
        of: """
          SELECT DISTINCT name AS id, name AS sort_key FROM accounts
          WHERE id IN (SELECT mate FROM crew WHERE account IN (\(direct))) AND id NOT IN (\(direct))
            AND id <> \(id) AND status = 'active' AND name IS NOT NULL
          """
      ) { try CrewMate(name: $0["id"], level: 2, status: .accepted) }
    }
    let ids: SQL =
      status == .accepted
      ? direct
      : "SELECT account FROM crew_invitations WHERE username_key = (SELECT claimed_name FROM accounts WHERE id = \(id))"
    return try transaction.page(
      request,
      of:
        "SELECT *, LOWER(COALESCE(name, username)) AS sort_key FROM accounts WHERE id IN (\(ids)) AND status = 'active'"
    ) { try read($0, status: status) }
  }

  /// Removes one of an account's mates, or all, from both crews. Returns how many there were.
  @discardableResult
  static func removeMates(
    of id: Account.ID, only mate: Account.ID? = nil, in transaction: Transaction
  )
    throws -> Int
  {
    let mates: [Account.ID] = try transaction.rows(
      "DELETE FROM crew WHERE \(.all("account = \(id)", mate.map { "mate = \($0)" })) RETURNING mate"
    ) { try $0["mate"] }
    for mate in mates {
      try transaction.run("DELETE FROM crew WHERE account = \(mate) AND mate = \(id)")
      transaction.recordChange(RemoveCrew.changeKind, id: "\(id) \(mate)")
    }
    return mates.count
  }

  /// The mate, if they are one already or had asked.
  private static func accept(_ key: String, for user: Identity, in transaction: Transaction) throws
    -> CrewMate?
  {
    let asker: Account.ID? = try transaction.first(
      """
      SELECT id FROM accounts JOIN crew_invitations ON account = id
      WHERE claimed_name = \(key) AND crew_invitations.username_key = \(user.username.matchKey)
      """
    ) { try $0["id"] }
    if let asker {
      _ = try withdrawInvitations(between: user, and: asker, named: key, in: transaction)
      try requireBelowLimit(for: user.id, in: transaction)
      try transaction.run(
        "INSERT INTO crew VALUES (\(user.id), \(asker)), (\(asker), \(user.id)) ON CONFLICT DO NOTHING"
      )
    }
    return try mate(of: user.id, where: "claimed_name = \(key)", in: transaction)
  }

  private static func withdrawInvitations(
    between user: Identity, and other: Account.ID?, named key: String, in transaction: Transaction
  ) throws -> Int {
    try transaction.run(
      """
      DELETE FROM crew_invitations WHERE (account = \(user.id) AND username_key = \(key))
        OR (account = \(other) AND username_key = \(user.username.matchKey))
      """)
  }

  private static func requireBelowLimit(for id: Account.ID, in transaction: Transaction) throws {
    guard
      try transaction.count("crew WHERE account = \(id)")
        + transaction.count("crew_invitations WHERE account = \(id)") >= limit
    else { return }
    throw ServiceError(
      .conflict, "You have \(limit) crew mates and open invitations. Remove one first.")
  }

  private static func mate(of id: Account.ID, where condition: SQL, in transaction: Transaction)
    throws -> CrewMate?
  {
    try transaction.first(
      "SELECT * FROM accounts WHERE \(condition) AND status = 'active' AND id IN (SELECT mate FROM crew WHERE account = \(id))"
    ) { try read($0, status: .accepted) }
  }

  private static func read(_ row: Row, status: CrewMate.State) throws -> CrewMate {
    try CrewMate(
      account: row["id"], username: row["username"],
      name: row["name"] as String? ?? row["username"],
      about: row["about"], level: 1, status: status)
  }
}
