import GearbusServiceHost

/// Another service's change feed. A cursor is the number of changes before it.
final class StubFeed: Sendable {
  private struct State {
    var changes: [Change] = []
    var news = Latch<Void>()
    var hasExpired = false
  }

  private let state = Locked(State())

  /// The cursor of a reader that has seen everything. Nil while there is nothing to see.
  var end: String? { state.withLock { $0.changes.last?.cursor } }

  /// With `missed`, the reader is told that its cursor has expired, and never sees the change.
  func add(
    _ kind: String, _ id: some CustomStringConvertible, version: Int = 1, room: Room.ID? = nil,
    missed: Bool = false
  ) {
    state.withLock { state in
      state.changes.append(
        Change(
          kind: kind, id: id.description, version: version, room: room?.description,
          cursor: String(state.changes.count + 1)))
      state.hasExpired = missed
      defer { state.news = Latch() }
      return state.news
    }.open(())
  }

  @Sendable func read(_ request: ReadChanges) async throws -> ReadChanges.Reply {
    while true {
      let now = state.value
      let end = String(now.changes.count)
      guard let cursor = request.cursor else {
        state.withLock { $0.hasExpired = false }
        return .init(items: [], next: end)
      }
      guard !now.hasExpired else { throw ServiceError(.conflict, "The cursor has expired.") }
      let unread = now.changes.dropFirst(Int(cursor) ?? 0)
      guard unread.isEmpty, request.waitMs != nil else {
        return .init(items: Array(unread), next: end)
      }
      try await now.news.wait()
    }
  }
}
