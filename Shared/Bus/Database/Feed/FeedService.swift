import GearbusBusHost

/// Wakes long polls when the feed grows. A waiting poll holds no connection.
final class FeedSignal: Sendable {
  private let state = Locked((head: Int64(0), news: Latch<Void>(), waiters: 0))

  var hasWaiters: Bool { state.withLock { $0.waiters > 0 } }

  func advance(to head: Int64) {
    let news: Latch<Void>? = state.withLock { state in
      guard head > state.head else { return nil }
      defer {
        state.head = head
        state.news = Latch()
      }
      return state.news
    }
    news?.open(())
  }

  func wait(beyond head: Int64) async throws {
    let news = state.withLock { state in
      state.waiters += 1
      return state.head > head ? nil : state.news
    }
    defer { state.withLock { $0.waiters -= 1 } }
    try await news?.wait()
  }
}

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
      var cursor = request.cursor
      while true {
        let (reply, position) = try await database.read { [cursor] in
          try ChangeLog($0).read(after: cursor, limit: request.limit ?? 100, visible: visible)
        }
        guard reply.items.isEmpty, cursor != nil, .now < end, stopping.value == nil else {
          return reply
        }
        cursor = reply.next
        try await withThrowingTaskGroup(of: Void.self) { group in
          group.addTask { try await signal.wait(beyond: position) }
          group.addTask { try await stopping.wait() }
          group.addTask { try await Task.sleep(for: end - .now) }
          try await group.next()
          group.cancelAll()
        }
      }
    }
    background("feed") {
      while true {
        try await Task.sleep(for: Self.replicaCheck)
        guard signal.hasWaiters else { continue }
        signal.advance(to: try await database.read { try ChangeLog($0).state().head })
      }
    }
  }
}
