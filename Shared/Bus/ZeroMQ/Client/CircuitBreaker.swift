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

/// Keeps retries to a share of the calls that succeed, so that they cannot multiply an overload.
struct RetryBudget {
  private static let tenthsAtMost = 1000

  private var tenths = Self.tenthsAtMost

  mutating func noteSuccess() { tenths = min(tenths + 1, Self.tenthsAtMost) }

  mutating func spend() -> Bool {
    guard tenths >= 10 else { return false }
    tenths -= 10
    return true
  }

  /// A random pause, so that callers that failed together do not come back together.
  static func pause(afterAttempt attempt: Int) -> Duration {
    .microseconds(Int.random(in: 0...(10_000 << min(attempt, 6))))
  }
}
