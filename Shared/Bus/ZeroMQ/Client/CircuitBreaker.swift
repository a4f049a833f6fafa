import GearbusMessaging

/// Steers calls away from an instance that keeps failing them, and tries it again with one call.
struct CircuitBreaker {
  static let failuresToOpen = 5

  private var failuresInARow = 0
  private var pause = Duration.seconds(1)
  private var openUntil = MonotonicTime.longAgo

  func isOpen(at now: MonotonicTime) -> Bool { now < openUntil }

  /// While the instance is on trial, each call opens the breaker again until its result is in.
  mutating func noteCall(at now: MonotonicTime) {
    if failuresInARow >= Self.failuresToOpen, !isOpen(at: now) {
      pause = min(pause * 2, .seconds(8))
      openUntil = now + pause
    }
  }

  mutating func noteSuccess() { if failuresInARow > 0 { self = CircuitBreaker() } }

  mutating func noteFailure(at now: MonotonicTime) {
    failuresInARow += 1
    if failuresInARow == Self.failuresToOpen { openUntil = now + pause }
  }
}
