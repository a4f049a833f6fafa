import GearbusMessaging

/// Somebody who can sign in.
public struct Account: Codable, Hashable, Sendable {
  public typealias ID = Identity.ID

  public struct State: OpenEnum {
    /// Waits for staff to approve it.
    public static let pending = State(name: "pending")
    public static let active = State(name: "active")
    public static let disabled = State(name: "disabled")
    public static let known = [pending, active, disabled]

    public let name: String

    public init(name: String) {
      self.name = name
    }
  }

  public var id: ID
  public var username: String
  public var role: Role
  public var status: State
  public var version: Int

  public init(id: ID, username: String, role: Role, status: State, version: Int) {
    self.id = id
    self.username = username
    self.role = role
    self.status = status
    self.version = version
  }

  /// Usernames are compared without regard to case.
  package static func check(username: String, field: String = "username") throws {
    try Check.name(username, field: field, maxLength: 100)
    guard username.allSatisfy({ $0.isLetter || $0.isNumber || "._-@+".contains($0) }) else {
      throw ServiceError.invalid(field: field, "may hold only letters, digits and . _ - @ +")
    }
  }

  package static func check(password: String, field: String = "password") throws {
    guard (8...1024).contains(password.unicodeScalars.count) else {
      throw ServiceError.invalid(field: field, "must be 8 to 1,024 characters long")
    }
  }
}

/// Creates an account. It is active at once when an admin calls, and otherwise waits for staff.
public struct Register: AuthenticationRequest {
  public typealias Reply = Account
  public static let route = Route(
    "auth.register", access: .optionalToken, effect: .secretWrite,
    summary: "Creates an account, which waits for staff unless an admin calls.")
  public static let example = Register(username: "sample.student", password: "a long password")
  public static let notes = ["role": "member unless an admin names another"]

  public var username: String
  public var password: String
  public var role: Role?

  public init(username: String, password: String, role: Role? = nil) {
    self.username = username
    self.password = password
    self.role = role
  }

  public func validate() throws {
    try Account.check(username: username)
    try Account.check(password: password)
    try Check.known(role, field: "role")
  }
}

/// Lists accounts by username.
public struct ListAccounts: AuthenticationRequest, ListRequest {
  public typealias Item = Account
  public typealias Reply = Page<Account>
  public static let route = Route(
    "auth.listAccounts", access: .staff, effect: .read, summary: "Lists accounts by username.")
  public static let example = ListAccounts(status: .pending)

  public var username: String?
  public var status: Account.State?
  public var limit: Int?
  public var cursor: String?

  public init(
    username: String? = nil, status: Account.State? = nil, limit: Int? = nil, cursor: String? = nil
  ) {
    self.username = username
    self.status = status
    self.limit = limit
    self.cursor = cursor
  }

  public func validate() throws { try Check.known(status, field: "status") }
}

/// Approves, disables or promotes an account, and ends its sign-ins. Staff may change only the
/// status of members. The last admin cannot be removed.
public struct UpdateAccount: AuthenticationRequest {
  public typealias Reply = Account
  public static let route = Route(
    "auth.updateAccount", access: .staff, effect: .write,
    summary: "Approves or disables an account, or changes its role.")
  public static let example = UpdateAccount(id: "usr_1", status: .active)
  public static let notes = ["role": "only an admin may change it"]

  public var id: Account.ID
  public var status: Account.State?
  public var role: Role?

  public init(id: Account.ID, status: Account.State? = nil, role: Role? = nil) {
    self.id = id
    self.status = status
    self.role = role
  }

  public func validate() throws {
    try Check.known(status, field: "status")
    try Check.known(role, field: "role")
  }
}

/// Changes the caller's password, and ends their other sign-ins.
public struct ChangePassword: AuthenticationRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "auth.changePassword", access: .member, effect: .secretWrite,
    summary: "Changes your password and ends your other sign-ins.")
  public static let example = ChangePassword(
    password: "a long password", newPassword: "a longer password")

  public var password: String
  public var newPassword: String

  public init(password: String, newPassword: String) {
    self.password = password
    self.newPassword = newPassword
  }

  public func validate() throws { try Account.check(password: newPassword, field: "newPassword") }
}
