import GearbusMessaging

/// Somebody in a member's crew: the people whom they work with, and can let see or collect their
/// bookings. Of a mate's mate there is only the name.
public struct CrewMate: Codable, Hashable, Sendable {
  /// Whether both have agreed to be crew, or who is waiting for an answer.
  public struct State: OpenEnum {
    /// Both have agreed.
    public static let accepted = State(name: "accepted")
    /// They asked, and the member has not answered.
    public static let asking = State(name: "asking")
    /// The member asked them. Such an entry has only the username as it was typed.
    public static let asked = State(name: "asked")
    /// The values that this release knows. A later release may send others.
    public static let known = [accepted, asking, asked]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) { self.name = name }
  }

  /// Their account. Nil for a mate's mate, and for somebody who has only been asked.
  public var account: Account.ID?
  /// Their username. Nil for a mate's mate.
  public var username: String?
  /// The name to show, which is the username if no other is known.
  public var name: String
  /// What they say about themselves in their profile.
  public var about: String?
  /// 1 for a direct mate, 2 for a mate's mate.
  public var level: Int
  /// Whether they are crew already, or an invitation is open.
  public var status: State

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    account: Account.ID? = nil, username: String? = nil, name: String, about: String? = nil,
    level: Int, status: State
  ) {
    self.account = account
    self.username = username
    self.name = name
    self.about = about
    self.level = level
    self.status = status
  }
}

/// Asks another member to be crew. If they have asked already, this accepts. The reply does not
/// tell whether there is such an account.
public struct InviteCrew: AuthenticationRequest {
  /// Success carries no data.
  public typealias Reply = NoReply
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "auth.inviteCrew", access: .member, effect: .write, summary: "Asks a member to be your crew.")
  /// A valid request, which `gear describe` shows.
  public static let example = InviteCrew(username: "sample.friend")

  /// The username of the member to invite, which cannot be the caller's own.
  public var username: String

  /// Asks to invite one member.
  public init(username: String) {
    self.username = username
  }

  /// Throws `invalid` for a username that is blank, too long or holds a character not allowed.
  public func validate() throws { try Account.check(username: username) }
}

/// Accepts another member's invitation.
public struct AcceptCrew: AuthenticationRequest {
  /// The new crew mate.
  public typealias Reply = CrewMate
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "auth.acceptCrew", access: .member, effect: .write,
    summary: "Accepts a member's invitation to be crew.")
  /// A valid request, which `gear describe` shows.
  public static let example = AcceptCrew(username: "sample.friend")

  /// The username of the member who invited the caller. If they did not, it gives `notFound`.
  public var username: String

  /// Asks to accept one invitation.
  public init(username: String) {
    self.username = username
  }

  /// Throws `invalid` for a username that is blank, too long or holds a character not allowed.
  public func validate() throws { try Account.check(username: username) }
}

/// Removes a crew mate, or declines or withdraws an invitation. The two can then no longer see or
/// collect each other's bookings.
public struct RemoveCrew: AuthenticationRequest {
  /// Success carries no data.
  public typealias Reply = NoReply
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "auth.removeCrew", access: .member, effect: .write,
    summary: "Parts from a crew mate, or declines or withdraws an invitation.")
  /// A valid request, which `gear describe` shows.
  public static let example = RemoveCrew(username: "sample.friend")
  /// The kind of change that announces this. Its id is the two accounts' ids, with a space between.
  package static let changeKind = "crewParted"

  /// The username of the crew mate, or of the other side of the invitation.
  public var username: String

  /// Asks to end the tie with one member.
  public init(username: String) {
    self.username = username
  }

  /// Throws `invalid` for a username that is blank, too long or holds a character not allowed.
  public func validate() throws { try Account.check(username: username) }
}

/// Lists the caller's crew by name.
public struct ListCrew: AuthenticationRequest, ListRequest {
  /// What the list holds.
  public typealias Item = CrewMate
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<CrewMate>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "auth.listCrew", access: .member, effect: .read,
    summary: "Lists your crew, their crew, or open invitations.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListCrew(level: 2)
  /// What `gear describe` says about the fields, by field name.
  public static let notes = [
    "level": "1 for direct mates (the default), 2 for their mates, by name only",
    "status": "accepted (the default), asking or asked",
  ]

  /// 1 lists direct mates, and 2 their mates, by name only. Nil means 1.
  public var level: Int?
  /// Lists open invitations if it is `asking` or `asked`. Nil means `accepted`.
  public var status: CrewMate.State?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for the caller's crew, or their open invitations.
  public init(
    level: Int? = nil, status: CrewMate.State? = nil, limit: Int? = nil, cursor: String? = nil
  ) {
    self.level = level
    self.status = status
    self.limit = limit
    self.cursor = cursor
  }

  /// Throws `invalid` for an unknown status, or a level other than 1 or, for `accepted`, 2.
  public func validate() throws {
    try Check.range(level, 1...(status ?? .accepted == .accepted ? 2 : 1), field: "level")
    try Check.known(status, field: "status")
  }
}

/// Finds one account among another's direct mates, for a service that is to act on that.
package struct FindCrewMate: AuthenticationRequest {
  package typealias Reply = CrewMate
  package static let route = Route(
    "auth.findCrewMate", access: .services("inventory", "sharing"), effect: .read,
    summary: "Finds one account among another's crew.")
  package static let example = FindCrewMate(of: "usr_1", mate: "usr_2")

  package var of: Account.ID
  package var mate: Account.ID

  package init(of: Account.ID, mate: Account.ID) {
    self.of = of
    self.mate = mate
  }
}
