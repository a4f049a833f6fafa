import GearbusMessaging

/// Somebody who can sign in.
public struct Account: Codable, Hashable, Sendable {
  public typealias ID = Identity.ID

  public struct State: OpenEnum {
    /// Was invited, and has not chosen a password yet.
    public static let invited = State(name: "invited")
    /// Registered, and waits for staff to approve it.
    public static let pending = State(name: "pending")
    public static let active = State(name: "active")
    public static let disabled = State(name: "disabled")
    public static let known = [invited, pending, active, disabled]

    public let name: String

    public init(name: String) { self.name = name }
  }

  /// A role in one room.
  public struct RoomRole: Codable, Hashable, Sendable {
    public var room: Room.ID
    public var role: Role
    /// When it lapses.
    public var until: Timestamp?

    public init(room: Room.ID, role: Role, until: Timestamp? = nil) {
      self.room = room
      self.role = role
      self.until = until
    }
  }

  public var id: ID
  public var username: String
  /// The name that their crew sees.
  public var name: String?
  /// Where a link to reset the password is sent.
  public var email: String?
  /// What they say of themselves.
  public var about: String?
  /// What they are in every room.
  public var role: Role
  /// When `role` lapses to member.
  public var roleUntil: Timestamp?
  public var rooms: [RoomRole]
  public var status: State
  /// What the campus's sign-on calls them.
  public var campusId: String?
  public var hasPin: Bool
  public var hasBadge: Bool
  public var version: Int

  public init(
    id: ID, username: String, name: String? = nil, email: String? = nil, about: String? = nil,
    role: Role, roleUntil: Timestamp? = nil, rooms: [RoomRole] = [], status: State,
    campusId: String? = nil, hasPin: Bool = false, hasBadge: Bool = false, version: Int
  ) {
    self.id = id
    self.username = username
    self.name = name
    self.email = email
    self.about = about
    self.role = role
    self.roleUntil = roleUntil
    self.rooms = rooms
    self.status = status
    self.campusId = campusId
    self.hasPin = hasPin
    self.hasBadge = hasBadge
    self.version = version
  }

  /// What a token would say of it now.
  public var identity: Identity {
    Identity(
      id: id, username: username, role: role,
      rooms: Dictionary(rooms.map { ($0.room.description, $0.role) }) { $1 })
  }

  /// Usernames are compared without regard to case.
  package static func check(username: String?, field: String = "username") throws {
    try Check.name(username, field: field, maxLength: 100)
    guard username?.allSatisfy(isAllowedInUsername) != false else {
      throw ServiceError.invalid(field: field, "may hold only letters, digits and . _ - @ +")
    }
  }

  package static func isAllowedInUsername(_ character: Character) -> Bool {
    character.isLetter || character.isNumber || "._-@+".contains(character)
  }

  package static func check(password: String, field: String = "password") throws {
    guard (8...1024).contains(password.unicodeScalars.count) else {
      throw ServiceError.invalid(field: field, "must be 8 to 1,024 characters long")
    }
  }
}

extension Check {
  /// One address, or an empty text.
  package static func email(_ text: String?, field: String = "email") throws {
    try line(text, field: field, maxLength: 254)
    guard let email = text?.trimmed.nonEmpty, !email.isEmailAddress else { return }
    throw ServiceError.invalid(field: field, "must be an e-mail address, not \(email.quoted)")
  }

  /// A secret that a caller presents, which no message may repeat.
  package static func secret(_ text: String?, field: String) throws {
    guard text?.unicodeScalars.count ?? 0 > 1024 else { return }
    throw ServiceError.invalid(field: field, "must be at most 1,024 characters long")
  }
}

extension String {
  /// Whether it is one bare address, with nothing that would mean more in a mail's header.
  package var isEmailAddress: Bool {
    let parts = unicodeScalars.split(separator: "@", omittingEmptySubsequences: false)
    return parts.count == 2 && !parts.contains(where: \.isEmpty) && utf8.count <= 254
      && !unicodeScalars.contains {
        $0.properties.isWhitespace || $0.isUnprintable
          || #"<>()[],;:"\"#.unicodeScalars.contains($0)
      }
  }
}
