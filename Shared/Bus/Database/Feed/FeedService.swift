import GearbusBusHost

extension Service {
  /// How soon a waiting poll learns of another replica's write.
  private static let replicaCheck = Duration.milliseconds(250)

  func serveChanges(of database: Database, alsoVisible: @escaping @Sendable (Identity) -> SQL?) {
    let signal = database.feedSignal
    let stopping = stopping
    handle(ReadChanges.self) { request, call in
      let visible = call.caller.user.flatMap { user in
        call.caller.rooms("room", whereAtLeast: .staff).map {
          "\($0) OR \(alsoVisible(user) ?? "1 = 0")" as SQL
        }
      }
      // An empty reply just before the deadline is worth more than a timeout.
      let end = min(.now + .milliseconds(request.waitMs ?? 0), call.deadline + .milliseconds(-100))
      let isPaced = call.caller.service == nil
      func wait(beyond position: Int64) async throws {
        try await withThrowingTaskGroup(of: Void.self) { group in
          group.addTask { try await signal.wait(beyond: position, isPaced: isPaced) }
          group.addTask { try await stopping.wait() }
          group.addTask { try await Task.sleep(for: end - .now) }
          try await group.next()
          group.cancelAll()
        }
      }
      // While writes keep coming, a follower finds news at once, and would ask again without a pause.
      if isPaced, .now < end { try await wait(beyond: -1) }
      var cursor = request.cursor
      while true {
        let (reply, position) = try await database.read { [cursor] in
          try ChangeLog($0).read(after: cursor, limit: request.limit ?? 100, visible: visible)
        }
        guard reply.items.isEmpty, cursor != nil, .now < end, stopping.value == nil else {
          return reply
        }
        cursor = reply.next
        try await wait(beyond: position)
      }
    }
    background("waking followers") { try await signal.pace() }
    background("feed") {
      while true {
        try await Task.sleep(for: Self.replicaCheck)
        guard signal.hasWaiters else { continue }
        signal.advance(to: try await database.read { try ChangeLog($0).state().head })
      }
    }
  }
}
