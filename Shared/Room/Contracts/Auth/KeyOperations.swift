import GearbusMessaging

/// A secret with which a program acts as a user, limited to the operations in its scopes.
public struct APIKey: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<APIKey>

  /// The id by which it is revoked, which is not secret.
  public var id: ID
  /// The account that it acts as.
  public var account: Account.ID
  /// What its owner calls it, which its sign-ins also show.
  public var name: String
  /// The operations that it may call, as far as its owner may.
  public var scopes: [Scope]
  /// When it was made.
  public var createdAt: Timestamp
  /// When it stops working. Nil if it works until it is revoked.
  public var expiresAt: Timestamp?
  /// When it was last exchanged for a token. Nil if it never was.
  public var usedAt: Timestamp?
  /// The key itself, for `ExchangeKey`. It is only in the reply that made the key.
  public var secret: String?

  /// Builds one from its fields, as the service or a test's stub does.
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
  /// The new key with its secret, which cannot be shown again.
  public typealias Reply = APIKey
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "auth.createKey", access: .member, effect: .secretWrite,
    summary: "Makes an API key that acts as you, within scopes.")
  /// A valid request, which `gear describe` shows.
  public static let example = CreateKey(name: "Dashboard", scopes: [.placeholder])
  /// What `gear describe` says about the fields, by field name.
  public static let notes = [
    "scopes": "such as inventory.listUnits, inventory.* or *; read: in front allows only reading"
  ]

  /// A name that says what it is for, such as `Dashboard`.
  public var name: String
  /// The operations that it may call, as 1 to 40 patterns.
  public var scopes: [Scope]
  /// When it stops working, which must be in the future. Nil means never.
  public var expiresAt: Timestamp?

  /// Asks for a new key. An account can have 100.
  public init(name: String, scopes: [Scope], expiresAt: Timestamp? = nil) {
    self.name = name
    self.scopes = scopes
    self.expiresAt = expiresAt
  }

  /// Throws `invalid`, naming the field, for a bad name, no scopes or too many.
  public func validate() throws {
    try Check.name(name, field: "name")
    try Check.count(scopes, 1...40, field: "scopes")
  }
}

/// Lists the caller's API keys, or for an admin everybody's.
public struct ListKeys: AuthenticationRequest, ListRequest {
  /// What the list holds.
  public typealias Item = APIKey
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<APIKey>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "auth.listKeys", access: .member, effect: .read,
    summary: "Lists your API keys; an admin sees everybody's.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListKeys()

  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for one page of the list.
  public init(limit: Int? = nil, cursor: String? = nil) {
    self.limit = limit
    self.cursor = cursor
  }
}

/// Deletes an API key, and ends the tokens that were issued for it.
public struct RevokeKey: AuthenticationRequest {
  /// Success carries no data.
  public typealias Reply = NoReply
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "auth.revokeKey", access: .member, effect: .write,
    summary: "Deletes an API key, and ends its tokens.")
  /// A valid request, which `gear describe` shows.
  public static let example = RevokeKey(id: "key_1")

  /// One of the caller's keys, or for an admin anybody's.
  public var id: APIKey.ID

  /// Asks to revoke one key.
  public init(id: APIKey.ID) {
    self.id = id
  }
}

/// Exchanges an API key for a token. Call it again when the token expires.
public struct ExchangeKey: AuthenticationRequest {
  /// A short-lived token. There is no refresh token: exchange the key again.
  public struct Reply: Codable, Sendable {
    /// Goes into the `token` header of each call.
    public var token: String
    /// When the token expires.
    public var expiresAt: Timestamp
    /// The key's owner, with their present roles.
    public var user: Identity

    /// Builds one from its fields, as the service or a test's stub does.
    public init(token: String, expiresAt: Timestamp, user: Identity) {
      self.token = token
      self.expiresAt = expiresAt
      self.user = user
    }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "auth.exchangeKey", access: .anyone, effect: .secretWrite,
    summary: "Trades an API key for a token.")
  /// A valid request, which `gear describe` shows.
  public static let example = ExchangeKey(key: "gearkey_SECRET")
  /// What every key starts with.
  package static let prefix = "gearkey_"

  /// The key's secret. One that is wrong, expired or revoked is `unauthenticated`.
  public var key: String

  /// Asks for a token that is limited to the key's scopes.
  public init(key: String) {
    self.key = key
  }

  /// Throws `invalid` for a key of more than 1,024 characters.
  public func validate() throws { try Check.secret(key, field: "key") }
}
