import GearbusBusClient

/// Knows how long a queue's work takes, and so when a call had better come back later.
package struct Backlog: Sendable {
  /// With fewer waiting, one slow piece of work would say too much about the wait.
  private static let crowd = 16

  private let name: String
  private let limit: Int
  /// How long a piece of work has taken lately.
  private var usual = Duration.zero

  package init(for name: String, limit: Int) {
    self.name = name
    self.limit = limit
  }

  /// One slow piece of work moves the figure only a little.
  package mutating func note(_ took: Duration) {
    usual += (min(took, usual * 4 + .milliseconds(20)) - usual) / 8
  }

  /// The error for a call that cannot wait behind so many others, if this is such a call.
  package func refusal(behind ahead: Int, workers: Int, by deadline: MonotonicTime?)
    -> ServiceError?
  {
    let wait = usual * ahead / workers
    let isTooLate = ahead >= Self.crowd && deadline.map { .now + wait * 5 / 4 > $0 } == true
    guard ahead >= limit || isTooLate else { return nil }
    // Each is told another time, so that a crowd does not come back as one.
    return .busy(
      "Too many calls are waiting for \(name). Try again soon.",
      retryAfter: min(max(wait, .seconds(1)), .seconds(30)) * Double.random(in: 0.5...1))
  }
}
