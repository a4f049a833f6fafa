import GearbusDatabase

/// Who has an account, and in which role.
struct Accounts: Sendable {
  /// Anybody can register, so what waits for staff is bounded.
  static let pendingLimit = 5000

  let database: Database
  let passwords: Passwords

  /// Creates the user `admin` on a first start. False while there is no admin and no password.
  func ensureAdmin(password: String?) async throws -> Bool {
    guard
      try await database.read({ try AccountTable($0).count(role: .admin, status: .active) }) == 0
    else { return true }
    guard let password else { return false }
    try Account.check(password: password, field: "GEAR_ADMIN_PASSWORD")
    let hash = try await passwords.hash(password)
    try await database.write { transaction in
      let table = AccountTable(transaction)
      guard try table.count(role: .admin, status: .active) == 0 else { return }
      try table.save(
        StoredAccount(
          account: Self.newAccount("admin", role: .admin, status: .active), passwordHash: hash))
    }
    return true
  }

  func register(_ request: Register, _ call: Call) async throws -> Account {
    let isAdmin = call.caller.isAdmin
    guard isAdmin || request.role ?? .member == .member else {
      throw ServiceError(.forbidden, field: "role", "can be set only by an admin")
    }
    let hash = try await passwords.hash(request.password)
    let key = call.request.headers.idempotencyKey?.nonEmpty.map { "\(call.caller.owner) \($0)" }
    return try await database.write { transaction in
      let table = AccountTable(transaction)
      let existing = try table.find(username: request.username)
      if let existing, key != nil, existing.registrationKey == key { return existing.account }
      // `admin` is kept for the first start that has a password for it.
      guard existing == nil, request.username.matchKey != "admin" else {
        throw ServiceError(.conflict, field: "username", "\(request.username.quoted) is taken")
      }
      guard try isAdmin || table.count(status: .pending) < Self.pendingLimit else {
        throw ServiceError(
          .rateLimited, "Too many accounts are waiting for approval. Ask the staff.")
      }
      let account = Self.newAccount(
        request.username, role: request.role ?? .member, status: isAdmin ? .active : .pending)
      return try table.save(
        StoredAccount(account: account, passwordHash: hash, registrationKey: key))
    }
  }

  func list(_ request: ListAccounts, _ call: Call) async throws -> Page<Account> {
    try await database.read { try AccountTable($0).page(request) }
  }

  func update(_ request: UpdateAccount, _ call: Call) async throws -> Account {
    try await database.write(for: call) { transaction in
      let table = AccountTable(transaction)
      var stored = try table.get(request.id)
      let before = stored.account
      stored.account.role = request.role ?? before.role
      stored.account.status = request.status ?? before.status
      guard call.caller.isAdmin || (before.role == .member && stored.account.role == .member) else {
        throw ServiceError(.forbidden, "Only an admin can change a role, or a staff account.")
      }
      guard stored.account != before else { return before }
      let account = try table.save(stored)
      guard try table.count(role: .admin, status: .active) > 0 || before.role != .admin else {
        throw ServiceError(
          .conflict, "\(before.username) is the last admin. Make another one first.")
      }
      try SignInTable(transaction).endAll(of: account.id)
      return account
    }
  }

  func changePassword(_ request: ChangePassword, _ call: Call) async throws -> NoReply {
    let user = try call.caller.requireUser()
    let known = try await database.read { try AccountTable($0).get(user.id).passwordHash }
    guard try await passwords.matches(request.password, known) else {
      // A repeat of a change whose reply was lost finds the new password in place.
      if try await passwords.matches(request.newPassword, known) { return NoReply() }
      throw ServiceError(.forbidden, field: "password", "is not your present password")
    }
    let hash = try await passwords.hash(request.newPassword)
    return try await database.write { transaction in
      var stored = try AccountTable(transaction).get(user.id)
      guard stored.passwordHash == known else {
        throw ServiceError(.conflict, "The password was changed by another call just now.")
      }
      stored.passwordHash = hash
      try AccountTable(transaction).save(stored)
      try SignInTable(transaction).endAll(of: user.id, except: call.caller.signIn)
      return NoReply()
    }
  }

  private static func newAccount(_ username: String, role: Role, status: Account.State) -> Account {
    Account(id: .unique(prefix: "usr"), username: username, role: role, status: status, version: 0)
  }
}
