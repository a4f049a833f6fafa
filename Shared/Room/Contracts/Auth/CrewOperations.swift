import GearbusMessaging

/// Somebody in a member's crew. Of a friend of a friend there is only the name.
public struct CrewMate: Codable, Hashable, Sendable {
  public struct State: OpenEnum {
    public static let accepted = State(name: "accepted")
    /// They asked, and the member has not answered.
    public static let asking = State(name: "asking")
    /// The member asked them. Such an entry has only the username as it was typed.
    public static let asked = State(name: "asked")
    public static let known = [accepted, asking, asked]

    public let name: String

    public init(name: String) { self.name = name }
  }

  public var account: Account.ID?
  public var username: String?
  public var name: String
  public var about: String?
  /// 1 for a direct mate, 2 for a mate's mate.
  public var level: Int
  public var status: State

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
  public typealias Reply = NoReply
  public static let route = Route(
    "auth.inviteCrew", access: .member, effect: .write, summary: "Asks a member to be your crew.")
  public static let example = InviteCrew(username: "sample.friend")

  public var username: String

  public init(username: String) {
    self.username = username
  }

  public func validate() throws { try Account.check(username: username) }
}

/// Accepts another member's invitation.
public struct AcceptCrew: AuthenticationRequest {
  public typealias Reply = CrewMate
  public static let route = Route(
    "auth.acceptCrew", access: .member, effect: .write,
    summary: "Accepts a member's invitation to be crew.")
  public static let example = AcceptCrew(username: "sample.friend")

  public var username: String

  public init(username: String) {
    self.username = username
  }

  public func validate() throws { try Account.check(username: username) }
}

/// Parts from a crew mate, or declines or withdraws an invitation. What the two let each other see
/// or collect ends with it.
public struct RemoveCrew: AuthenticationRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "auth.removeCrew", access: .member, effect: .write,
    summary: "Parts from a crew mate, or declines or withdraws an invitation.")
  public static let example = RemoveCrew(username: "sample.friend")
  /// The kind of change that tells of it. Its id is the two accounts' ids, with a space between.
  package static let changeKind = "crewParted"

  public var username: String

  public init(username: String) {
    self.username = username
  }

  public func validate() throws { try Account.check(username: username) }
}

/// Lists the caller's crew by name.
public struct ListCrew: AuthenticationRequest, ListRequest {
  public typealias Item = CrewMate
  public typealias Reply = Page<CrewMate>
  public static let route = Route(
    "auth.listCrew", access: .member, effect: .read,
    summary: "Lists your crew, their crew, or open invitations.")
  public static let example = ListCrew(level: 2)
  public static let notes = [
    "level": "1 for direct mates (the default), 2 for their mates, by name only",
    "status": "accepted (the default), asking or asked",
  ]

  public var level: Int?
  public var status: CrewMate.State?
  public var limit: Int?
  public var cursor: String?

  public init(
    level: Int? = nil, status: CrewMate.State? = nil, limit: Int? = nil, cursor: String? = nil
  ) {
    self.level = level
    self.status = status
    self.limit = limit
    self.cursor = cursor
  }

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
