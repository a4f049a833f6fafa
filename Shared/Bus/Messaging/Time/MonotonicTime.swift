import Dispatch

/// A moment on the monotonic clock, for deadlines and leases: setting the date does not move it.
public struct MonotonicTime: Comparable, Hashable, Sendable {
  package var nanoseconds: Int64

  package init(nanoseconds: Int64) { self.nanoseconds = nanoseconds }

  public static var now: MonotonicTime {
    MonotonicTime(nanoseconds: Int64(truncatingIfNeeded: DispatchTime.now().uptimeNanoseconds))
  }

  /// A moment before any that the clock will read.
  package static let longAgo = MonotonicTime(nanoseconds: -(1 << 61))

  public static func < (a: Self, b: Self) -> Bool { a.nanoseconds < b.nanoseconds }

  public static func + (time: Self, span: Duration) -> Self {
    MonotonicTime(nanoseconds: time.nanoseconds &+ span.wholeNanoseconds)
  }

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
