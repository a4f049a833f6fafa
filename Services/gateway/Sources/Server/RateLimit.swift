import GearbusServiceHost

/// How many requests each address may make: a bucket that holds ten seconds' worth.
final class RateLimit: Sendable {
  static let standardRate = 500
  private static let sourceLimit = 100_000

  private let interval: Duration
  /// For each source, when its bucket will be full again.
  private let fullAt = Locked<[String: MonotonicTime]>([:])

  init(perSecond rate: Int) { interval = .seconds(1) / rate }

  func admits(_ source: String, at now: MonotonicTime = .now) -> Bool {
    fullAt.withLock { fullAt in
      if fullAt.count >= Self.sourceLimit {
        fullAt = fullAt.filter { $0.value > now + .seconds(1) }
      }
      let next = max(fullAt[source] ?? now, now) + interval
      guard next - now <= .seconds(10) else { return false }
      fullAt[source] = next
      return true
    }
  }
}
