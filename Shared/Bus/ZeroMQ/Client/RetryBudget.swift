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
