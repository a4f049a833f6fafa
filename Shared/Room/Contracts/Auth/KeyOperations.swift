import GearbusMessaging

/// A program's way to act as a user, within scopes.
public struct APIKey: Codable, Hashable, Sendable {
  public typealias ID = Identifier<APIKey>

  public var id: ID
  public var account: Account.ID
  public var name: String
  public var scopes: [Scope]
  public var createdAt: Timestamp
  public var expiresAt: Timestamp?
  public var usedAt: Timestamp?
  /// Only in the reply that made the key.
  public var secret: String?

  public init(
    id: ID, account: Account.ID, name: String, scopes: [Scope], createdAt: Timestamp,
    expiresAt: Timestamp? = nil, usedAt: Timestamp? = nil, secret: String? = nil
  ) {
    self.id = id
    self.account = account
    self.name = name
    self.scopes = scopes
    self.createdAt = createdAt
    self.expiresAt = expiresAt
    self.usedAt = usedAt
    self.secret = secret
  }
}

/// Makes an API key for the caller. It can never do more than they can, nor manage credentials.
public struct CreateKey: AuthenticationRequest {
  public typealias Reply = APIKey
  public static let route = Route(
    "auth.createKey", access: .member, effect: .secretWrite,
    summary: "Makes an API key that acts as you, within scopes.")
  public static let example = CreateKey(name: "Dashboard", scopes: [.placeholder])
  public static let notes = [
    "scopes": "such as inventory.listUnits, inventory.* or *; read: in front allows only reading"
  ]

  public var name: String
  public var scopes: [Scope]
  public var expiresAt: Timestamp?

  public init(name: String, scopes: [Scope], expiresAt: Timestamp? = nil) {
    self.name = name
    self.scopes = scopes
    self.expiresAt = expiresAt
  }

  public func validate() throws {
    try Check.name(name, field: "name")
    try Check.count(scopes, 1...40, field: "scopes")
  }
}

/// Lists the caller's API keys, or for an admin everybody's.
public struct ListKeys: AuthenticationRequest, ListRequest {
  public typealias Item = APIKey
  public typealias Reply = Page<APIKey>
  public static let route = Route(
    "auth.listKeys", access: .member, effect: .read,
    summary: "Lists your API keys; an admin sees everybody's.")
  public static let example = ListKeys()

  public var limit: Int?
  public var cursor: String?

  public init(limit: Int? = nil, cursor: String? = nil) {
    self.limit = limit
    self.cursor = cursor
  }
}

/// Deletes an API key, and ends the tokens that it bought.
public struct RevokeKey: AuthenticationRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "auth.revokeKey", access: .member, effect: .write,
    summary: "Deletes an API key, and ends its tokens.")
  public static let example = RevokeKey(id: "key_1")

  public var id: APIKey.ID

  public init(id: APIKey.ID) {
    self.id = id
  }
}

/// Trades an API key for a token. Call it again when the token lapses.
public struct ExchangeKey: AuthenticationRequest {
  public struct Reply: Codable, Sendable {
    public var token: String
    public var expiresAt: Timestamp
    public var user: Identity

    public init(token: String, expiresAt: Timestamp, user: Identity) {
      self.token = token
      self.expiresAt = expiresAt
      self.user = user
    }
  }

  public static let route = Route(
    "auth.exchangeKey", access: .anyone, effect: .secretWrite,
    summary: "Trades an API key for a token.")
  public static let example = ExchangeKey(key: "gearkey_SECRET")
  /// What every key starts with.
  package static let prefix = "gearkey_"

  public var key: String

  public init(key: String) {
    self.key = key
  }

  public func validate() throws { try Check.secret(key, field: "key") }
}
