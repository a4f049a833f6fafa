import GearbusCrypto
import GearbusDatabase

/// Sign-ins and their refresh tokens, of which only hashes are kept.
struct SignInTable {
  /// A sign-in that is not refreshed for this long is over.
  static let idleLimit = Duration.days(30)

  private let transaction: Transaction

  init(_ transaction: Transaction) { self.transaction = transaction }

  func begin(for account: Account.ID) throws -> String {
    let id = [UInt8].random(count: 9).base64URL
    try transaction.run(
      "INSERT INTO sign_ins VALUES (\(id), \(account), \(transaction.now), \(transaction.now), NULL)"
    )
    return id
  }

  /// Issues a refresh token. With `replacing`, those issued before start their last 30 seconds.
  func issueRefreshToken(for signIn: String, replacing: Bool) throws -> String {
    if replacing {
      try transaction.run(
        "UPDATE refresh_tokens SET replaced_at = \(transaction.now) WHERE sign_in = \(signIn) AND replaced_at IS NULL"
      )
      try transaction.run(
        "UPDATE sign_ins SET refreshed_at = \(transaction.now) WHERE id = \(signIn)")
    }
    let token = [UInt8].random(count: 32).base64URL
    try transaction.run(
      "INSERT INTO refresh_tokens VALUES (\(Digest.sha256(text: token)), \(signIn), NULL)")
    return token
  }

  /// The live sign-in that a refresh token belongs to.
  func find(refreshToken: String) throws -> (
    id: String, account: Account.ID, replacedAt: Timestamp?
  )? {
    try transaction.first(
      """
      SELECT id, account, replaced_at FROM refresh_tokens JOIN sign_ins ON id = sign_in
      WHERE hash = \(Digest.sha256(text: refreshToken)) AND ended_at IS NULL
        AND refreshed_at > \(transaction.now - Self.idleLimit)
      """
    ) { try ($0["id"], $0["account"], $0["replaced_at"]) }
  }

  func end(_ signIn: String) throws { try end(where: "id = \(signIn)") }

  func endAll(of account: Account.ID, except kept: String? = nil) throws {
    try end(where: .all("account = \(account)", kept.map { "id <> \($0)" }))
  }

  /// The sign-ins that have ended while a token of theirs could still be taken for good.
  func recentlyEnded() throws -> [String] {
    let since = transaction.now - TokenClaims.lifetime - TokenClaims.skew * 2
    return try transaction.rows("SELECT id FROM sign_ins WHERE ended_at >= \(since)") {
      try $0["id"]
    }
  }

  func prune() throws {
    let cutoff = transaction.now - Self.idleLimit
    try transaction.run("DELETE FROM sign_ins WHERE refreshed_at < \(cutoff)")
    try transaction.run("DELETE FROM refresh_tokens WHERE replaced_at < \(cutoff)")
  }

  private func end(where condition: SQL) throws {
    let ended: [String] = try transaction.rows(
      "UPDATE sign_ins SET ended_at = \(transaction.now) WHERE ended_at IS NULL AND \(condition) RETURNING id"
    ) { try $0["id"] }
    for id in ended { transaction.recordChange("signIn", id: id) }
  }
}
