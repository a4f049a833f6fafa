import GearbusDatabase
import GearbusRules

/// Who is calling, and what they are in the room that the request is about.
struct RoomCaller: Sendable {
  /// The inventory itself, or a service that an operation admits. It acts for the room.
  static let service = RoomCaller(user: nil, role: .staff)

  let user: Identity?
  let role: Role

  var isStaff: Bool { role.isStaff }
  var worksDesk: Bool { role.worksDesk }

  /// Throws `forbidden` to a desk worker or a member. `what` is followed by "is only for staff".
  func requireStaff(for field: String, _ what: String = "") throws {
    try role.requireStaff(for: field, what)
  }

  /// Whether they have this role in another room too.
  func hasSameRole(in room: Room.ID) -> Bool { user?.role(in: room).includes(role) ?? true }

  /// Limits a column of people's ids to those whom the caller may see. Nil at the desk.
  func own(_ column: SQL) -> SQL? {
    worksDesk ? nil : "\(column) IN (SELECT id FROM people WHERE account = \(user?.id))"
  }
}

extension RoomCaller {
  /// Settles the role before a handler runs: the lowest that the caller has in any room that the
  /// request names something of. Throws `forbidden` if the operation is not for that role.
  init(of call: Call, about request: some RoomRequest, in transaction: Transaction) throws {
    guard let user = call.caller.user else {
      guard call.caller.service != nil else {
        throw ServiceError(.unauthenticated, "\(call.route.name) needs a token.")
      }
      self = .service
      return
    }
    // Most people are the same in every room, and nothing has to be looked up.
    let rooms = try user.role == user.highestRole ? [] : request.rooms(in: transaction)
    // A request that names only what does not exist is told so, and finds nothing.
    let role = rooms.map { user.role(in: $0) }.min { $0.rank < $1.rank } ?? user.highestRole
    guard role.includes(call.route.access.role ?? .member) else {
      throw ServiceError(
        .forbidden,
        "\(call.route.name) is for \(call.route.access), and your role in this room is \(role).")
    }
    self.init(user: user, role: role)
  }
}
