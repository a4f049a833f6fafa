import GearbusMessaging

/// Creates an account. It is active at once when an admin calls, and otherwise waits for staff.
/// Only an admin is told that a username is taken: staff settle that when they approve.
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
  public var name: String?
  public var email: String?

  public init(
    username: String, password: String, role: Role? = nil, name: String? = nil, email: String? = nil
  ) {
    self.username = username
    self.password = password
    self.role = role
    self.name = name
    self.email = email
  }

  public func validate() throws {
    try Account.check(username: username)
    try Account.check(password: password)
    try Check.known(role, field: "role")
    try Check.line(name, field: "name")
    try Check.email(email)
  }
}

/// Lists accounts by username.
public struct ListAccounts: AuthenticationRequest, ListRequest {
  public typealias Item = Account
  public typealias Reply = Page<Account>
  public static let route = Route(
    "auth.listAccounts", access: .staff.or(.services("inventory", "sharing")), effect: .read,
    summary: "Lists accounts by username.")
  public static let example = ListAccounts(status: .pending)
  public static let notes = ["search": "any part of the username, name or e-mail address"]

  public var id: Account.ID?
  public var username: String?
  public var search: String?
  public var status: Account.State?
  public var limit: Int?
  public var cursor: String?

  public init(
    id: Account.ID? = nil, username: String? = nil, search: String? = nil,
    status: Account.State? = nil, limit: Int? = nil, cursor: String? = nil
  ) {
    self.id = id
    self.username = username
    self.search = search
    self.status = status
    self.limit = limit
    self.cursor = cursor
  }

  public func validate() throws {
    try Check.known(status, field: "status")
    try Check.line(username, field: "username")
    try Check.line(search, field: "search", maxLength: 254)
  }
}

/// Approves, disables or renames an account, and ends its sign-ins. Staff may change only members
/// and their own rooms' desk workers. The last admin cannot be removed.
public struct UpdateAccount: AuthenticationRequest {
  public typealias Reply = Account
  public static let route = Route(
    "auth.updateAccount", access: .staff, effect: .write,
    summary: "Approves, disables or renames an account, or changes its role.")
  public static let example = UpdateAccount(id: "usr_1", status: .active)
  public static let notes = [
    "status": "active or disabled",
    "role": "for an admin: the role in every room, with no end; `setRole` can do more",
    "campusId": "for an admin: what the campus's sign-on calls them; empty to remove it",
  ]

  public var id: Account.ID
  public var status: Account.State?
  public var role: Role?
  public var username: String?
  public var campusId: String?

  public init(
    id: Account.ID, status: Account.State? = nil, role: Role? = nil, username: String? = nil,
    campusId: String? = nil
  ) {
    self.id = id
    self.status = status
    self.role = role
    self.username = username
    self.campusId = campusId
  }

  public func validate() throws {
    guard [nil, .active, .disabled].contains(status) else {
      throw ServiceError.invalid(field: "status", "must be active or disabled")
    }
    try Check.known(role, field: "role")
    try Account.check(username: username)
    try Check.line(campusId, field: "campusId", maxLength: 254)
  }
}

/// Gives an account a role, in one room or in all, and ends its sign-ins. `member` takes it away.
/// A room's staff may appoint its desk workers; every other role is an admin's to give.
public struct SetRole: AuthenticationRequest {
  public typealias Reply = Account
  public static let route = Route(
    "auth.setRole", access: .staff, effect: .write,
    summary: "Gives an account a role in one room or in all, for good or until a time.")
  public static let example = SetRole(id: "usr_1", role: .desk, inRoom: "rom_1")
  public static let notes = ["inRoom": "every room if left out", "until": "when the role lapses"]

  public var id: Account.ID
  public var role: Role
  public var inRoom: Room.ID?
  public var until: Timestamp?

  public init(id: Account.ID, role: Role, inRoom: Room.ID? = nil, until: Timestamp? = nil) {
    self.id = id
    self.role = role
    self.inRoom = inRoom
    self.until = until
  }

  public func validate() throws {
    try Check.known(role, field: "role")
    try Check.name(inRoom?.description, field: "inRoom")
    guard role != .admin || inRoom == nil else {
      throw ServiceError.invalid(field: "inRoom", "cannot go with admin, which is for every room")
    }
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

  public func validate() throws {
    try Check.secret(password, field: "password")
    try Account.check(password: newPassword, field: "newPassword")
  }
}

/// Gives the caller's own account.
public struct GetProfile: AuthenticationRequest {
  public typealias Reply = Account
  public static let route = Route(
    "auth.profile", access: .member, effect: .read, summary: "Gives your own account.")
  public static let example = GetProfile()

  public init() {}
}

/// Changes the fields of the caller's profile that are given. An empty text removes one.
public struct UpdateProfile: AuthenticationRequest {
  public typealias Reply = Account
  public static let route = Route(
    "auth.updateProfile", access: .member, effect: .write,
    summary: "Changes your name, e-mail address or a line about you.")
  public static let example = UpdateProfile(name: "Sample Student")

  public var name: String?
  public var email: String?
  public var about: String?

  public init(name: String? = nil, email: String? = nil, about: String? = nil) {
    self.name = name
    self.email = email
    self.about = about
  }

  public func validate() throws {
    try Check.line(name, field: "name")
    try Check.email(email)
    try Check.text(about, field: "about", maxLength: 1000)
  }
}

/// Gives all that auth holds about an account, but for the hashes of its secrets.
public struct ExportAccount: AuthenticationRequest {
  public struct Reply: Codable, Sendable {
    public var account: Account
    public var signIns: [SignInRecord]
    public var keys: [APIKey]
    public var crew: [CrewMate]

    public init(account: Account, signIns: [SignInRecord], keys: [APIKey], crew: [CrewMate]) {
      self.account = account
      self.signIns = signIns
      self.keys = keys
      self.crew = crew
    }
  }

  public static let route = Route(
    "auth.exportAccount", access: .admin, effect: .read,
    summary: "Gives all that is held about an account.")
  public static let example = ExportAccount(id: "usr_1")

  public var id: Account.ID

  public init(id: Account.ID) {
    self.id = id
  }
}

/// Deletes an account with its sign-ins, keys and crew. `inventory.erasePerson` calls it.
public struct EraseAccount: AuthenticationRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "auth.eraseAccount", access: .admin, effect: .write,
    summary: "Deletes an account with its sign-ins, keys and crew.")
  public static let example = EraseAccount(id: "usr_1")
  /// The kind of change that tells other services to erase what they hold.
  package static let changeKind = "accountErased"

  public var id: Account.ID

  public init(id: Account.ID) {
    self.id = id
  }
}
