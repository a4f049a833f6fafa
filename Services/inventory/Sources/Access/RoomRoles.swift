import GearbusDatabase

/// Thrown when a call comes to a room in which its caller has a lower role than it runs with.
private struct LesserRole: Error {
  let role: Role
}

// A call runs with the caller's highest role, and again with a lower one if it comes to a room
// where that is all they have. Every room and every stored thing is read through `enter`, so no
// operation has to remember the check, and none can act in a room with another room's role.
extension Ledger {
  func enter(_ room: Room.ID) throws {
    guard let held = caller?.user?.role(in: room), !held.includes(role) else { return }
    throw LesserRole(role: held)
  }

  /// Throws `forbidden` to a desk worker or a member. `what` is followed by "is only for staff".
  func requireStaff(for field: String, _ what: String = "") throws {
    guard !isStaff else { return }
    throw ServiceError(.forbidden, field: field, "\(what) is only for staff".trimmed)
  }
}

extension Call {
  /// Runs the work with the role that the caller has in every room that it touches.
  func withRole<Value>(_ work: (Role) async throws -> Value) async throws -> Value {
    // A service that the operation admits acts for the room itself.
    var role = caller.user?.highestRole ?? .staff
    while true {
      do {
        return try await work(role)
      } catch let lesser as LesserRole {
        role = lesser.role
        guard let needed = route.access.role, role.includes(needed) else {
          throw ServiceError(
            .forbidden,
            "\(route.name) is for \(route.access), and your role in this room is \(role).")
        }
      }
    }
  }
}

extension Identity {
  /// What of the feed somebody sees who is not staff of its room.
  var visibleChanges: SQL {
    let desks = rooms.filter { $0.value.includes(.desk) }.keys.sorted()
    let people: SQL = "SELECT id FROM people WHERE account = \(id)"
    let bookings: SQL = "SELECT id FROM bookings WHERE person IN (\(people))"
    return role.includes(.desk)
      ? "1 = 1"
      : """
      \(.oneOf("room", desks)) OR kind IN ('room', 'group')
      OR (kind = 'model' AND id IN (SELECT id FROM models WHERE \(Ledger.unrestrictedModels)))
      OR (kind = 'person' AND id IN (\(people)))
      OR (kind = 'booking' AND id IN (\(bookings) UNION SELECT booking FROM booking_crew WHERE account = \(id)))
      OR (kind = 'handOver' AND id IN (SELECT id FROM hand_overs WHERE booking IN (\(bookings))))
      OR (kind = 'entry' AND id IN (SELECT id FROM entries WHERE booking IN (\(bookings))))
      """
  }
}
