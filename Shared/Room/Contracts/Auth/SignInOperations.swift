import GearbusMessaging

/// Proof of a sign-in.
public struct SignIn: Codable, Sendable {
  /// Goes into the `token` header of each call.
  public var token: String
  public var expiresAt: Timestamp
  /// Buys the next token, once.
  public var refreshToken: String
  public var user: Identity
  /// From a sign-in with a password. Keep it after signing out, and send it with the next.
  public var clientKey: String?

  public init(
    token: String, expiresAt: Timestamp, refreshToken: String, user: Identity,
    clientKey: String? = nil
  ) {
    self.token = token
    self.expiresAt = expiresAt
    self.refreshToken = refreshToken
    self.user = user
    self.clientKey = clientKey
  }
}

/// A sign-in that has not ended.
public struct SignInRecord: Codable, Hashable, Sendable {
  public typealias ID = Identifier<SignInRecord>

  /// How somebody proved who they are.
  public struct Method: OpenEnum {
    public static let password = Method(name: "password")
    public static let campus = Method(name: "campus")
    /// A PIN or a badge.
    public static let device = Method(name: "device")
    public static let key = Method(name: "key")
    public static let known = [password, campus, device, key]

    public let name: String

    public init(name: String) { self.name = name }
  }

  public var id: ID
  public var method: Method
  /// What the client, device or key is called.
  public var client: String?
  public var address: String?
  public var startedAt: Timestamp
  public var refreshedAt: Timestamp
  /// Whether it is the one that is asking.
  public var isCurrent: Bool

  public init(
    id: ID, method: Method, client: String? = nil, address: String? = nil, startedAt: Timestamp,
    refreshedAt: Timestamp, isCurrent: Bool
  ) {
    self.id = id
    self.method = method
    self.client = client
    self.address = address
    self.startedAt = startedAt
    self.refreshedAt = refreshedAt
    self.isCurrent = isCurrent
  }
}

/// Signs in. After failures an attempt waits before it is checked, and is `rate-limited` only
/// while many others from the same address are waiting.
public struct Login: AuthenticationRequest {
  public typealias Reply = SignIn
  public static let route = Route(
    "auth.login", access: .anyone, effect: .secretWrite,
    summary: "Signs in, for a token that lapses within 15 minutes.")
  public static let example = Login(username: "admin", password: "a long password")
  public static let notes = [
    "client": "a name for the list of sign-ins",
    "clientKey": "from this client's last sign-in; with it, others' failures do not slow this one",
  ]

  public var username: String
  public var password: String
  public var client: String?
  public var clientKey: String?

  public init(username: String, password: String, client: String? = nil, clientKey: String? = nil) {
    self.username = username
    self.password = password
    self.client = client
    self.clientKey = clientKey
  }

  public func validate() throws {
    try Check.line(username, field: "username")
    try Check.line(client, field: "client")
    try Check.secret(password, field: "password")
    try Check.secret(clientKey, field: "clientKey")
  }
}

/// Trades a refresh token for new tokens. The old one works for 30 seconds more, so that a lost
/// reply does no harm; using it after that ends the sign-in, since it may have been stolen.
public struct Refresh: AuthenticationRequest {
  public typealias Reply = SignIn
  public static let route = Route(
    "auth.refresh", access: .anyone, effect: .secretWrite,
    summary: "Trades a refresh token for new tokens.")
  public static let example = Refresh(refreshToken: "the last refreshToken")

  public var refreshToken: String

  public init(refreshToken: String) {
    self.refreshToken = refreshToken
  }

  public func validate() throws { try Check.name(refreshToken, field: "refreshToken") }
}

/// Ends the sign-in that the token belongs to, in every service.
public struct Logout: AuthenticationRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "auth.logout", access: .member, effect: .write, summary: "Ends this sign-in in every service.")
  public static let example = Logout()

  public init() {}
}

/// Lists the caller's sign-ins, newest first.
public struct ListSignIns: AuthenticationRequest, ListRequest {
  public typealias Item = SignInRecord
  public typealias Reply = Page<SignInRecord>
  public static let route = Route(
    "auth.listSignIns", access: .member, effect: .read, summary: "Lists where you are signed in.")
  public static let example = ListSignIns()

  public var limit: Int?
  public var cursor: String?

  public init(limit: Int? = nil, cursor: String? = nil) {
    self.limit = limit
    self.cursor = cursor
  }
}

/// Ends one of the caller's sign-ins.
public struct EndSignIn: AuthenticationRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "auth.endSignIn", access: .member, effect: .write, summary: "Ends one of your sign-ins.")
  public static let example = EndSignIn(id: "sin_1")

  public var id: SignInRecord.ID

  public init(id: SignInRecord.ID) {
    self.id = id
  }
}

/// Makes a new key for signing tokens. The old one is trusted until its tokens have lapsed.
public struct RotateSigningKey: AuthenticationRequest {
  public struct Reply: Codable, Sendable {
    public var keyId: String

    public init(keyId: String) {
      self.keyId = keyId
    }
  }

  public static let route = Route(
    "auth.rotateSigningKey", access: .admin, effect: .write,
    summary: "Makes a new key for signing tokens.")
  public static let example = RotateSigningKey()
  public static let notes = [
    "distrustOld": "for a key that has leaked: its tokens stop at once, and clients refresh"
  ]

  public var distrustOld: Bool?

  public init(distrustOld: Bool? = nil) {
    self.distrustOld = distrustOld
  }
}
