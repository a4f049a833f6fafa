import GearbusDatabase

/// Finds out, before a write, which other writes it has to wait for.
final class Turns: Sendable {
  /// For how long a database that had one room is taken to have one. That saves each write a read.
  private static let trust = Duration.seconds(5)

  private let database: Database
  private let oneRoomUntil = Locked(MonotonicTime.now)

  init(in database: Database) { self.database = database }

  func turn(of request: some RoomRequest) async throws -> Turn {
    guard request.staysInItsRoom, database.writesSideBySide, oneRoomUntil.value <= .now else {
      return Turn(isLong: request.isLong)
    }
    let rooms: Set<Room.ID> = try await database.read { [self] transaction in
      if try transaction.exists("rooms WHERE position > 1") {
        return Set(try request.rooms(in: transaction))
      }
      oneRoomUntil.withLock { $0 = .now + Self.trust }
      return []
    }
    return Turn(room: rooms.count == 1 ? rooms.first?.description : nil, isLong: request.isLong)
  }
}
