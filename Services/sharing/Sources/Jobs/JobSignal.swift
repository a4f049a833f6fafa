import GearbusServiceHost

/// Tells the runner that a job may have become due, so that it need not wait for its next poll.
final class JobSignal: Sendable {
  private let latch = Locked(Latch<Void>())

  func send() { latch.value.open(()) }

  /// True if a signal was sent, since the last wait or during this one.
  func wait(upTo limit: Duration) async throws -> Bool {
    let current = latch.value
    if current.value == nil, try await withTimeLimit(limit, { try await current.wait() }) == nil {
      return false
    }
    latch.withLock { $0 = Latch() }
    return true
  }
}
