import GearbusMessaging

/// A link that lets its holder choose an account's password, once. Only its hash is kept, so it is
/// shown only when it is made.
public struct AccountLink: Codable, Hashable, Sendable {
  public struct Kind: OpenEnum {
    public static let invitation = Kind(name: "invitation")
    public static let reset = Kind(name: "reset")
    /// Makes the first admin.
    public static let setUp = Kind(name: "set-up")
    public static let known = [invitation, reset, setUp]

    public let name: String

    public init(name: String) { self.name = name }
  }

  public var kind: Kind
  public var account: Account.ID
  public var username: String
  public var name: String?
  public var email: String?
  /// What follows the room's public address. The secret is its fragment, which no server logs.
  public var path: String
  public var expiresAt: Timestamp

  public init(
    kind: Kind, account: Account.ID, username: String, name: String? = nil, email: String? = nil,
    path: String, expiresAt: Timestamp
  ) {
    self.kind = kind
    self.account = account
    self.username = username
    self.name = name
    self.email = email
    self.path = path
    self.expiresAt = expiresAt
  }

  package static let pathPrefix = "/account#"
}

/// Says what a link is for, without using it.
public struct CheckAccountLink: AuthenticationRequest {
  public struct Reply: Codable, Sendable {
    public var kind: AccountLink.Kind
    public var username: String
    public var name: String?

    public init(kind: AccountLink.Kind, username: String, name: String? = nil) {
      self.kind = kind
      self.username = username
      self.name = name
    }
  }

  public static let route = Route(
    "auth.checkLink", access: .anyone, effect: .read,
    summary: "Says whose invitation or reset a link is.")
  public static let example = CheckAccountLink(link: "https://gear.example.edu/account#SECRET")
  public static let notes = ["link": "the whole link, or what follows its #"]

  public var link: String

  public init(link: String) {
    self.link = link
  }

  public func validate() throws { try Check.secret(link, field: "link") }
}

/// Uses an invitation, a reset or the set-up link: sets the password, ends the account's sign-ins
/// and links, and signs in.
public struct UseAccountLink: AuthenticationRequest {
  public typealias Reply = SignIn
  public static let route = Route(
    "auth.useLink", access: .anyone, effect: .secretWrite,
    summary: "Chooses a password with an invitation, reset or set-up link, and signs in.")
  public static let example = UseAccountLink(
    link: CheckAccountLink.example.link, password: "a long password")
  public static let notes = CheckAccountLink.notes

  public var link: String
  public var password: String
  public var client: String?

  public init(link: String, password: String, client: String? = nil) {
    self.link = link
    self.password = password
    self.client = client
  }

  public func validate() throws {
    try Check.secret(link, field: "link")
    try Check.line(client, field: "client")
    try Account.check(password: password)
  }
}

/// Asks for a reset link by mail. The reply is the same whether or not there is such an account.
public struct RequestReset: AuthenticationRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "auth.requestReset", access: .anyone, effect: .secretWrite,
    summary: "Mails a link to reset a password, if the account has an address.")
  public static let example = RequestReset(username: "sample.student")
  public static let notes = ["username": "or the account's e-mail address"]

  public var username: String

  public init(username: String) {
    self.username = username
  }

  public func validate() throws { try Check.name(username, field: "username", maxLength: 254) }
}

/// Makes a reset link to hand over in person. Staff may make one only for members and their own
/// rooms' desk workers.
public struct CreateResetLink: AuthenticationRequest {
  public typealias Reply = AccountLink
  public static let route = Route(
    "auth.createResetLink", access: .staff, effect: .secretWrite,
    summary: "Makes a one-time link with which somebody chooses a new password.")
  public static let example = CreateResetLink(id: "usr_1")

  public var id: Account.ID

  public init(id: Account.ID) {
    self.id = id
  }
}

/// Makes an account for each invited person who has none, and a link for each that has no password.
package struct CreateInvitations: AuthenticationRequest {
  package struct Invitee: Codable, Sendable {
    package var person: Person.ID
    package var account: Account.ID?
    package var name: String
    package var email: String?
    package var username: String?

    package init(
      person: Person.ID, account: Account.ID? = nil, name: String, email: String? = nil,
      username: String? = nil
    ) {
      self.person = person
      self.account = account
      self.name = name
      self.email = email
      self.username = username
    }
  }

  package struct Reply: Codable, Sendable {
    /// In the order of the request.
    package var invitations: [Invitation]

    package init(invitations: [Invitation]) {
      self.invitations = invitations
    }
  }

  package static let route = Route(
    "auth.createInvitations", access: .services("inventory"), effect: .secretWrite,
    summary: "Makes accounts and invitation links for people.")
  package static let example = CreateInvitations(
    people: [Invitee(person: "per_1", name: "Sample Student")], mail: false)

  package var people: [Invitee]
  package var mail: Bool

  package init(people: [Invitee], mail: Bool) {
    self.people = people
    self.mail = mail
  }
}

/// Makes the link that a queued mail carries, so that no secret waits in the queue.
package struct IssueMailedLink: AuthenticationRequest {
  package typealias Reply = AccountLink
  package static let route = Route(
    "auth.issueMailedLink", access: .services("sharing"), effect: .secretWrite,
    summary: "Makes the link for an invitation or reset that is being mailed.")
  package static let example = IssueMailedLink(id: "lnk_1")
  /// The kind of change that asks for such a mail.
  package static let changeKind = "linkToMail"

  package var id: String

  package init(id: String) {
    self.id = id
  }
}

/// For whoever holds auth's own credential, which is whoever can read its data: the set-up link
/// while there is no admin, and otherwise a reset link for one.
package struct RecoverAdmin: AuthenticationRequest {
  package typealias Reply = AccountLink
  package static let route = Route(
    "auth.recoverAdmin", access: .services("auth"), effect: .secretWrite,
    summary: "Gives the host a link that sets an admin's password.")
  package static let example = RecoverAdmin()

  package var username: String?
  /// Refuses with `conflict` once there is an admin.
  package var onlyFirst: Bool?

  package init(username: String? = nil, onlyFirst: Bool? = nil) {
    self.username = username
    self.onlyFirst = onlyFirst
  }
}
