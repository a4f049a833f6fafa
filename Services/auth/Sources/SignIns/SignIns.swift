import Foundation
import GearbusCrypto
import GearbusDatabase

/// Signing in, staying in and signing out.
struct SignIns: Sendable {
  /// How long a refresh token still works after it was traded.
  static let refreshGrace = Duration.seconds(30)

  private let database: Database
  private let passwords: Passwords
  private let key: SigningKey

  /// The signing key is made on the first start and kept in the database, where replicas find it.
  init(database: Database, passwords: Passwords) async throws {
    self.database = database
    self.passwords = passwords
    key = try await database.write { transaction in
      if let key = try Self.keys(in: transaction).last { return key }
      let key = try SigningKey()
      try transaction.run(
        "INSERT INTO signing_keys VALUES (\(key.id), \(Data(key.seed)), \(transaction.now))")
      transaction.recordChange("signingKey", id: key.id)
      return key
    }
  }

  func login(_ request: Login, _ call: Call) async throws -> SignIn {
    let refusal = ServiceError(.unauthenticated, "The username or the password is wrong.")
    let found = try await database.read { try AccountTable($0).find(username: request.username) }
    guard try await passwords.matches(request.password, found?.passwordHash), let found else {
      throw refusal
    }
    return try await database.write { transaction in
      // The account may have changed while the password was checked.
      let current = try AccountTable(transaction).get(found.account.id)
      guard current.passwordHash == found.passwordHash else { throw refusal }
      guard current.account.status == .active else {
        let state =
          current.account.status == .pending
          ? "is waiting for staff to approve it" : "has been disabled"
        throw ServiceError(.forbidden, "This account \(state).")
      }
      let signIn = try SignInTable(transaction).begin(for: current.account.id)
      return try issue(signIn, to: current.account, replacing: false, in: transaction)
    }
  }

  func refresh(_ request: Refresh, _ call: Call) async throws -> SignIn {
    // Nil rather than an error, which would undo the ending of a sign-in.
    let renewed: SignIn? = try await database.write { transaction in
      let table = SignInTable(transaction)
      guard let signIn = try table.find(refreshToken: request.refreshToken) else { return nil }
      if let replacedAt = signIn.replacedAt, transaction.now > replacedAt + Self.refreshGrace {
        try table.end(signIn.id)
        return nil
      }
      let account = try AccountTable(transaction).get(signIn.account).account
      return try issue(signIn.id, to: account, replacing: signIn.replacedAt == nil, in: transaction)
    }
    guard let renewed else {
      throw ServiceError(.unauthenticated, "This sign-in has ended. Sign in again.")
    }
    return renewed
  }

  func logout(_ request: Logout, _ call: Call) async throws -> NoReply {
    try await database.write(for: call) { transaction in
      if let signIn = call.caller.signIn { try SignInTable(transaction).end(signIn) }
      return NoReply()
    }
  }

  func tokenRules(_ request: GetTokenRules, _ call: Call) async throws -> GetTokenRules.Reply {
    try await database.read { transaction in
      try GetTokenRules.Reply(
        keys: Dictionary(Self.keys(in: transaction).map { ($0.id, $0.publicKey.base64URL) }) { $1 },
        endedSignIns: SignInTable(transaction).recentlyEnded())
    }
  }

  private func issue(
    _ signIn: String, to account: Account, replacing: Bool, in transaction: Transaction
  ) throws -> SignIn {
    let user = Identity(id: account.id, username: account.username, role: account.role)
    let claims = TokenClaims(
      user: user, signIn: signIn, expiresAt: transaction.now + TokenClaims.lifetime)
    return try SignIn(
      token: Token.sign(claims, with: key), expiresAt: claims.expiresAt,
      refreshToken: SignInTable(transaction).issueRefreshToken(for: signIn, replacing: replacing),
      user: user)
  }

  private static func keys(in transaction: Transaction) throws -> [SigningKey] {
    try transaction.rows("SELECT seed FROM signing_keys ORDER BY created_at") {
      try SigningKey(seed: Array($0["seed"] as Data))
    }
  }
}
