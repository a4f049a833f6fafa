import GearbusMessaging

/// Proof of a sign-in.
public struct SignIn: Codable, Sendable {
  /// Goes into the `token` header of each call.
  public var token: String
  public var expiresAt: Timestamp
  /// Buys the next token, once.
  public var refreshToken: String
  public var user: Identity

  public init(token: String, expiresAt: Timestamp, refreshToken: String, user: Identity) {
    self.token = token
    self.expiresAt = expiresAt
    self.refreshToken = refreshToken
    self.user = user
  }
}

/// Signs in.
public struct Login: AuthenticationRequest {
  public typealias Reply = SignIn
  public static let route = Route(
    "auth.login", access: .anyone, effect: .secretWrite,
    summary: "Signs in, for a token that lasts 15 minutes.")
  public static let example = Login(username: "admin", password: "a long password")

  public var username: String
  public var password: String

  public init(username: String, password: String) {
    self.username = username
    self.password = password
  }

  public func validate() throws {
    try Check.line(username, field: "username")
    guard password.unicodeScalars.count <= 1024 else {
      throw ServiceError.invalid(field: "password", "must be at most 1,024 characters long")
    }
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

/// Gives a service what it needs to check tokens by itself.
package struct GetTokenRules: AuthenticationRequest {
  package struct Reply: Codable, Sendable {
    /// Ed25519 public keys in base64url, by key id.
    package var keys: [String: String]
    /// Sign-ins that ended so lately that their tokens have not all expired.
    package var endedSignIns: [String]

    package init(keys: [String: String], endedSignIns: [String]) {
      self.keys = keys
      self.endedSignIns = endedSignIns
    }
  }

  package static let route = Route(
    "auth.tokenRules", access: .anyService, effect: .read,
    summary: "Gives the keys that sign tokens, and the sign-ins that have ended.")
  package static let example = GetTokenRules()

  package init() {}
}
