import GearbusDatabase

/// An account with what never leaves the service.
struct StoredAccount: Sendable {
  var account: Account
  var passwordHash: String
  /// The caller and idempotency key that created it, by which a repeat is known.
  var registrationKey: String?
}

struct AccountTable {
  private let transaction: Transaction

  init(_ transaction: Transaction) { self.transaction = transaction }

  func find(username: String) throws -> StoredAccount? {
    try transaction.first(
      "SELECT * FROM accounts WHERE username_key = \(username.matchKey)", Self.read)
  }

  func get(_ id: Account.ID) throws -> StoredAccount {
    guard let stored = try transaction.first("SELECT * FROM accounts WHERE id = \(id)", Self.read)
    else {
      throw ServiceError(.notFound, field: "id", "names no account")
    }
    return stored
  }

  func count(role: Role? = nil, status: Account.State) throws -> Int {
    let filter = SQL.all("status = \(status)", role.map { "role = \($0)" })
    return try transaction.first("SELECT COUNT(*) AS n FROM accounts WHERE \(filter)") {
      try $0["n"]
    } ?? 0
  }

  func page(_ request: ListAccounts) throws -> Page<Account> {
    let filter = SQL.all(
      request.username.map { "username_key = \($0.matchKey)" },
      request.status.map { "status = \($0)" })
    return try transaction.page(
      request, of: "SELECT *, username_key AS sort_key FROM accounts WHERE \(filter)"
    ) {
      try Self.read($0).account
    }
  }

  @discardableResult
  func save(_ stored: StoredAccount) throws -> Account {
    var account = stored.account
    account.version += 1
    try transaction.run(
      """
      INSERT INTO accounts VALUES (
        \(account.id), \(account.username), \(account.username.matchKey), \(stored.passwordHash),
        \(account.role), \(account.status), \(stored.registrationKey), \(transaction.now),
        \(account.version))
      ON CONFLICT (id) DO UPDATE SET password_hash = excluded.password_hash, role = excluded.role,
        status = excluded.status, version = excluded.version
      """)
    transaction.recordChange("account", id: account.id, version: account.version)
    return account
  }

  private static func read(_ row: Row) throws -> StoredAccount {
    try StoredAccount(
      account: Account(
        id: row["id"], username: row["username"], role: row["role"], status: row["status"],
        version: row["version"]),
      passwordHash: row["password_hash"], registrationKey: row["registration_key"])
  }
}
