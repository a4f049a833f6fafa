import GearbusCrypto
import GearbusDatabase

/// Signing in, staying in and signing out.
struct SignIns: Sendable {
  /// How long a refresh token still works after it was traded.
  static let refreshGrace = Duration.seconds(30)
  /// The clients that an account is known to use.
  private static let clientLimit = 50

  let database: Database
  let passwords: Passwords

  func login(_ request: Login, _ call: Call) async throws -> SignIn {
    let refusal = ServiceError(
      .unauthenticated,
      "The username or the password is wrong, or the account is still waiting for approval.")
    let key = request.clientKey.map { Secret($0) }
    // For a client that is not known, the same two queries run whether or not there is such an account.
    let (found, isKnown, worksDesk) = try await database.read { transaction in
      let found = try transaction.first(
        "SELECT id, password_hash FROM accounts WHERE claimed_name = \(request.username.matchKey)"
      ) { try (id: $0["id"] as Account.ID, hash: $0["password_hash"] as String?) }
      let isKnown = try transaction.exists(
        "known_clients WHERE hash = \(key?.hash) AND account = \(found?.id)")
      let owner = try isKnown ? AccountTable(transaction).first(where: "id = \(found?.id)") : nil
      return (found, isKnown, owner?.account.identity.highestRole.includes(.desk) == true)
    }
    // A crowd of strangers keeps no known client waiting, and a crowd of members no desk.
    let priority: Lane.Priority = worksDesk ? .high : isKnown ? .raised : .normal
    let proven = try await passwords.attempt(
      isKnown
        ? .guessing(at: key?.hash ?? "")
        : .signingIn(as: request.username, from: call.caller.address)
    ) {
      try await passwords.matches(request.password, found?.hash, priority: priority) ? found : nil
    }
    guard let found = proven else { throw refusal }
    return try await database.write { transaction in
      // The account may have changed while the password was checked.
      guard let current = try AccountTable(transaction).first(where: "id = \(found.id)"),
        current.passwordHash == found.hash
      else { throw refusal }
      return try Self.begin(
        for: current.account, client: request.client, knownBy: isKnown ? key : nil, call,
        in: transaction)
    }
  }

  /// Signs in somebody who has shown their password.
  static func begin(
    for account: Account, client: String?, knownBy key: Secret?, _ call: Call,
    in transaction: Transaction
  ) throws -> SignIn {
    try account.requireActive()
    let table = SignInTable(transaction)
    let key = key ?? Secret()
    let active = SignInTable.Active(account: account.id, method: .password)
    try table.begin(active, client: client, address: call.caller.address)
    try transaction.run(
      """
      INSERT INTO known_clients VALUES (\(key.hash), \(account.id), \(transaction.now))
      ON CONFLICT (hash) DO UPDATE SET used_at = excluded.used_at
      """)
    try transaction.run(
      """
      DELETE FROM known_clients WHERE account = \(account.id) AND hash NOT IN (
        SELECT hash FROM known_clients WHERE account = \(account.id) ORDER BY used_at DESC LIMIT \(clientLimit))
      """)
    var signIn = try table.issue(for: active)
    signIn.clientKey = key.text
    return signIn
  }

  func campusLogin(_ request: CampusLogin, _ call: Call) async throws -> SignIn {
    try await database.write { transaction in
      let account = try AccountTable(transaction)
        .first(where: "campus_key = \(request.campusId.matchKey)")
        .orNotFound("campusId", "is not that of any account").account
      try account.requireActive()
      let signIn = SignInTable.Active(account: account.id, method: .campus)
      try SignInTable(transaction).begin(signIn, client: request.client, address: request.address)
      return try SignInTable(transaction).issue(for: signIn)
    }
  }

  func refresh(_ request: Refresh, _ call: Call) async throws -> SignIn {
    // Nil rather than an error, which would undo the ending of a sign-in.
    let renewed: SignIn? = try await database.write { transaction in
      let table = SignInTable(transaction)
      guard let (signIn, replacedAt) = try table.find(refreshToken: request.refreshToken) else {
        return nil
      }
      if let replacedAt, transaction.now > replacedAt + Self.refreshGrace {
        try table.end(where: "id = \(signIn.id)")
        return nil
      }
      return try table.issue(for: signIn, replacing: replacedAt == nil)
    }
    guard let renewed else {
      throw ServiceError(.unauthenticated, "This sign-in has ended. Sign in again.")
    }
    return renewed
  }

  func logout(_ request: Logout, _ call: Call) async throws -> NoReply {
    try await database.write(for: call) { transaction in
      try SignInTable(transaction).end(where: "id = \(call.caller.signIn)")
      return NoReply()
    }
  }

  func list(_ request: ListSignIns, _ call: Call) async throws -> Page<SignInRecord> {
    let user = try call.caller.requireUser()
    return try await database.read {
      try SignInTable($0).page(request, of: user.id, current: call.caller.signIn)
    }
  }

  func end(_ request: EndSignIn, _ call: Call) async throws -> NoReply {
    let user = try call.caller.requireDirectSignIn()
    return try await database.write(for: call) { transaction in
      guard
        try SignInTable(transaction).end(where: "id = \(request.id) AND account = \(user.id)") > 0
      else { throw ServiceError(.notFound, field: "id", "names none of your sign-ins") }
      return NoReply()
    }
  }

  func tokenRules(_ request: GetTokenRules, _ call: Call) async throws -> GetTokenRules.Reply {
    try await database.read { transaction in
      try GetTokenRules.Reply(
        keys: Dictionary(SigningKeys(transaction).trusted().map { ($0.id, $0.publicKey.base64URL) })
        { $1 },
        endedSignIns: SignInTable(transaction).recentlyEnded())
    }
  }

  func rotateKey(_ request: RotateSigningKey, _ call: Call) async throws -> RotateSigningKey.Reply {
    try await database.write(for: call) {
      .init(keyId: try SigningKeys($0).rotate(distrustingOld: request.distrustOld == true).id)
    }
  }
}

extension Account {
  /// For somebody who has proved that the account is theirs.
  func requireActive() throws {
    guard status != .active else { return }
    throw ServiceError(
      .forbidden, "This account \(status == .disabled ? "has been disabled" : "is not active yet")."
    )
  }
}
