import GearbusServiceHost

/// Wakes long polls when the feed grows. A waiting poll holds no connection.
final class FeedSignal: Sendable {
  private let state = Locked((head: Int64(0), news: Latch<Void>(), waiters: 0))

  var hasWaiters: Bool { state.withLock { $0.waiters > 0 } }

  func advance(to head: Int64) {
    let news: Latch<Void>? = state.withLock { state in
      guard head > state.head else { return nil }
      defer { (state.head, state.news) = (head, Latch()) }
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

  func serveChanges(of database: Database) {
    let (signal, stopping) = (database.feedSignal, stopping)
    handle(ReadChanges.self) { request, call in
      let read: @Sendable (Transaction) throws -> (reply: ReadChanges.Reply, head: Int64) = {
        try ChangeLog($0).read(after: request.cursor, limit: request.limit ?? 100)
      }
      let (reply, head) = try await database.read(read)
      // An empty reply just before the deadline is worth more than a timeout.
      let wait = min(.milliseconds(request.waitMs ?? 0), call.deadline - .now - .milliseconds(100))
      guard reply.items.isEmpty, request.cursor != nil, wait > .zero else { return reply }
      try await withThrowingTaskGroup(of: Void.self) { group in
        group.addTask { try await signal.wait(beyond: head) }
        group.addTask { try await stopping.wait() }
        group.addTask { try await Task.sleep(for: wait) }
        try await group.next()
        group.cancelAll()
      }
      return try await database.read(read).reply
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
