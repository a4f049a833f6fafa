import Dispatch

/// A moment on the monotonic clock, for deadlines and leases: setting the date does not move it.
public struct MonotonicTime: Comparable, Hashable, Sendable {
  package var nanoseconds: Int64

  package init(nanoseconds: Int64) { self.nanoseconds = nanoseconds }

  /// The present reading, which can be compared only with others from this machine.
  public static var now: MonotonicTime {
    MonotonicTime(nanoseconds: Int64(truncatingIfNeeded: DispatchTime.now().uptimeNanoseconds))
  }

  /// A moment before any that the clock will read.
  package static let longAgo = MonotonicTime(nanoseconds: -(1 << 61))

  /// Orders moments from earlier to later.
  public static func < (a: Self, b: Self) -> Bool { a.nanoseconds < b.nanoseconds }

  /// The moment that lies `span` later. A span of over about 30 years counts as that long.
  public static func + (time: Self, span: Duration) -> Self {
    MonotonicTime(nanoseconds: time.nanoseconds &+ span.wholeNanoseconds)
  }

  /// The time from `b` to `a`, which is negative if `a` is earlier.
  public static func - (a: Self, b: Self) -> Duration {
    .nanoseconds(a.nanoseconds &- b.nanoseconds)
  }
}

extension Duration {
  /// The span in nanoseconds, held within 30 years so that sums cannot overflow.
  package var wholeNanoseconds: Int64 {
    let (seconds, attoseconds) = components
    return Swift.max(-1_000_000_000, Swift.min(seconds, 1_000_000_000)) * 1_000_000_000
      + attoseconds / 1_000_000_000
  }

  package var wholeMilliseconds: Int64 { wholeNanoseconds / 1_000_000 }
}
