/// What a user may do. Each role includes those below it.
public struct Role: OpenEnum {
  /// A borrower, who sees and changes only their own bookings.
  public static let member = Role(name: "member")
  /// Lends and receives gear, but cannot change prices, refund, override, import or export.
  public static let desk = Role(name: "desk")
  /// Runs the room.
  public static let staff = Role(name: "staff")
  /// Also manages accounts and rooms.
  public static let admin = Role(name: "admin")
  public static let known = [member, desk, staff, admin]

  public let name: String

  public init(name: String) { self.name = name }

  /// Whether this role may do all that `other` may. An unknown role counts as a member.
  public func includes(_ other: Role) -> Bool { rank >= other.rank }

  package var rank: Int { self == .admin ? 3 : self == .staff ? 2 : self == .desk ? 1 : 0 }
}

/// A signed-in user, as their token states it.
public struct Identity: Codable, Hashable, Sendable {
  public typealias ID = Identifier<Identity>

  public var id: ID
  public var username: String
  /// What they are in every room.
  public var role: Role
  /// What they are besides in single rooms, by the room's id.
  public var rooms: [String: Role]

  public init(id: ID, username: String, role: Role, rooms: [String: Role] = [:]) {
    self.id = id
    self.username = username
    self.role = role
    self.rooms = rooms
  }

  public init(from decoder: any Decoder) throws {
    let members = try decoder.container(keyedBy: CodingKeys.self)
    try self.init(
      id: members.decode(ID.self, forKey: .id),
      username: members.decode(String.self, forKey: .username),
      role: members.decode(Role.self, forKey: .role),
      rooms: members.decodeIfPresent([String: Role].self, forKey: .rooms) ?? [:])
  }

  /// The most that they are anywhere. An operation's `Access` goes by this, so a handler whose
  /// data belongs to a room has to ask `role(in:)` as well.
  public var highestRole: Role { rooms.values.reduce(role) { $0.includes($1) ? $0 : $1 } }

  public func role(in room: some CustomStringConvertible) -> Role {
    rooms[room.description].flatMap { $0.includes(role) ? $0 : nil } ?? role
  }
}
