/// What a user may do. Each role includes those below it.
public struct Role: OpenEnum {
  /// A borrower, who sees and changes only their own bookings.
  public static let member = Role(name: "member")
  /// Runs the room.
  public static let staff = Role(name: "staff")
  /// Also manages accounts and rooms.
  public static let admin = Role(name: "admin")
  public static let known = [member, staff, admin]

  public let name: String

  public init(name: String) {
    self.name = name
  }

  /// Whether this role may do all that `other` may. An unknown role counts as a member.
  public func includes(_ other: Role) -> Bool { rank >= other.rank }

  var rank: Int { self == .admin ? 2 : self == .staff ? 1 : 0 }
}

/// A signed-in user, as their token states it.
public struct Identity: Codable, Hashable, Sendable {
  public typealias ID = Identifier<Identity>

  public var id: ID
  public var username: String
  public var role: Role

  public init(id: ID, username: String, role: Role) {
    self.id = id
    self.username = username
    self.role = role
  }
}
