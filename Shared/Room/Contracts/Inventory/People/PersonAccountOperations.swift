import GearbusMessaging

/// What inviting one person came to.
public struct Invitation: Codable, Hashable, Sendable {
  public var person: Person.ID
  public var name: String
  public var account: Account.ID
  /// Nil for somebody who has a password already.
  public var link: AccountLink?
  /// Whether the link is also on its way by mail.
  public var mailed: Bool

  public init(
    person: Person.ID, name: String, account: Account.ID, link: AccountLink? = nil,
    mailed: Bool = false
  ) {
    self.person = person
    self.name = name
    self.account = account
    self.link = link
    self.mailed = mailed
  }
}

/// Gives people accounts that are tied to them, and one-time links to choose a password. Inviting
/// somebody again gives another link to the same account.
public struct InvitePeople: InventoryRequest {
  public struct Reply: Codable, Sendable {
    public var invitations: [Invitation]

    public init(invitations: [Invitation]) {
      self.invitations = invitations
    }
  }

  public static let route = Route(
    "inventory.invite", access: .staff, effect: .secretWrite,
    summary: "Invites people or a whole class to sign in.")
  public static let example = InvitePeople(people: ["per_1"])
  public static let notes = [
    "enrolledIn": "a class, for its students and instructors",
    "mail": "false only gives the links, to show or print",
  ]
  public static let limit = 5000

  public var people: [Person.ID]?
  public var enrolledIn: RoomClass.ID?
  public var mail: Bool?

  public init(people: [Person.ID]? = nil, enrolledIn: RoomClass.ID? = nil, mail: Bool? = nil) {
    self.people = people
    self.enrolledIn = enrolledIn
    self.mail = mail
  }

  public func validate() throws {
    try Check.count(people, 1...Self.limit, field: "people")
    guard people != nil || enrolledIn != nil else {
      throw ServiceError.invalid(field: "people", "must be given, or else `enrolledIn`")
    }
  }
}

/// Approves a self-registration, and ties the account to its person.
public struct ApproveAccount: InventoryRequest {
  public typealias Reply = Person
  public static let route = Route(
    "inventory.approveAccount", access: .staff, effect: .write,
    summary: "Approves a registration, and ties it to its person.")
  public static let example = ApproveAccount(account: "usr_1", person: "per_1")
  public static let notes = [
    "person": "a new one if left out; that is refused if somebody has the account's address",
    "username": "in place of the one asked for, if that is taken",
  ]

  public var room: Room.ID?
  public var account: Account.ID
  public var person: Person.ID?
  public var username: String?

  public init(
    room: Room.ID? = nil, account: Account.ID, person: Person.ID? = nil, username: String? = nil
  ) {
    self.room = room
    self.account = account
    self.person = person
    self.username = username
  }

  public func validate() throws { try Account.check(username: username) }
}

/// Gives all that is held about a person, in every room where their account is, as a JSON file in
/// the attachment. Their agreements are `sharing.agreement`'s to give.
public struct ExportPerson: InventoryRequest {
  /// What the file holds.
  public struct Dossier: Codable, Sendable {
    public var people: [Person]
    public var account: ExportAccount.Reply?
    public var classes: [RoomClass]
    public var bookings: [Booking]
    public var entries: [LedgerEntry]
    /// With their signatures.
    public var handOvers: [HandOver]
    public var history: [HistoryEvent]

    public init(
      people: [Person], account: ExportAccount.Reply? = nil, classes: [RoomClass],
      bookings: [Booking], entries: [LedgerEntry], handOvers: [HandOver], history: [HistoryEvent]
    ) {
      self.people = people
      self.account = account
      self.classes = classes
      self.bookings = bookings
      self.entries = entries
      self.handOvers = handOvers
      self.history = history
    }
  }

  public typealias Reply = ExportedFile
  public static let route = Route(
    "inventory.exportPerson", access: .admin, effect: .read,
    summary: "Gives all that is held about one person.")
  public static let example = ExportPerson(id: "per_1")

  public var id: Person.ID

  public init(id: Person.ID) {
    self.id = id
  }
}

/// Erases a person, in every room where their account is: details, notes, signatures, agreements
/// and the account. Bookings, money and history stay under the bare id, and so does each
/// agreement's hash. Refused while they have an open booking or money to settle.
public struct ErasePerson: InventoryRequest {
  public typealias Reply = Person
  public static let route = Route(
    "inventory.erasePerson", access: .admin, effect: .write,
    summary: "Erases one person's details, signatures, agreements and account.")
  public static let example = ErasePerson(id: "per_1")
  /// The kind of change that tells other services to erase what they hold.
  package static let changeKind = "personErased"

  public var id: Person.ID

  public init(id: Person.ID) {
    self.id = id
  }
}

extension Booking {
  /// A crew mate whom the borrower has named on a booking.
  public struct Mate: Codable, Hashable, Sendable {
    public struct Permission: OpenEnum {
      public static let see = Permission(name: "see")
      /// See it, and sign for it at the desk.
      public static let collect = Permission(name: "collect")
      public static let known = [see, collect]

      public let name: String

      public init(name: String) { self.name = name }
    }

    public var account: Account.ID
    public var name: String
    public var may: Permission

    public init(account: Account.ID, name: String, may: Permission) {
      self.account = account
      self.name = name
      self.may = may
    }
  }
}

/// Lets one of the borrower's crew see or collect a booking. It ends when the two part.
public struct NameCrewMate: InventoryRequest {
  public typealias Reply = Booking
  public static let route = Route(
    "inventory.nameCrewMate", access: .member, effect: .write,
    summary: "Lets a crew mate see or collect a booking.")
  public static let example = NameCrewMate(id: "bkg_1", mate: "usr_2", may: .collect)
  public static let notes = ["may": "leave out to take them off the booking"]
  public static let limit = 50

  public var id: Booking.ID
  public var mate: Account.ID
  public var may: Booking.Mate.Permission?

  public init(id: Booking.ID, mate: Account.ID, may: Booking.Mate.Permission? = nil) {
    self.id = id
    self.mate = mate
    self.may = may
  }

  public func validate() throws { try Check.known(may, field: "may") }
}
