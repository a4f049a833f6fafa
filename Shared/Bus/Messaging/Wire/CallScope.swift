/// The deadline and trace of the call that the current task is serving. Calls made meanwhile
/// inherit both.
public struct CallScope: Sendable {
  /// The scope of the call that this task is serving. Nil outside a handler.
  @TaskLocal public static var current: CallScope?

  /// When the caller stops waiting. No nested call waits longer.
  public var deadline: MonotonicTime
  /// The trace that nested calls and log lines belong to.
  public var trace: Trace

  /// Makes a scope, to bind with `CallScope.$current.withValue`.
  public init(deadline: MonotonicTime, trace: Trace) {
    self.deadline = deadline
    self.trace = trace
  }
}

/// One step of a W3C trace, which ties together the calls and log lines that one request causes.
public struct Trace: Hashable, Sendable {
  // Trace ids need not be secret, and asking the system for each would cost a call into the kernel.
  private static let generator = Locked(SeededGenerator(seed: .random(in: 0 ... .max)))

  private let high: UInt64
  private let low: UInt64
  private let span: UInt64
  /// Whether the first caller asked for every step to be logged.
  public let isSampled: Bool

  /// Starts a trace.
  public init(isSampled: Bool = false) {
    (high, low, span) = Self.generator.withLock { ($0.next(), $0.next() | 1, $0.next() | 1) }
    self.isSampled = isSampled
  }

  /// Continues the trace of a `traceparent` header under a new span. Nil if it is malformed.
  public init?(traceParent: String) {
    let parts = traceParent.utf8.split(separator: 45, maxSplits: 4).map {
      String(decoding: $0, as: UTF8.self)
    }
    guard parts.prefix(4).map(\.utf8.count) == [2, 32, 16, 2], parts[0] != "ff",
      parts.prefix(4).joined().allSatisfy(\.isHexDigit),
      let high = UInt64(parts[1].prefix(16), radix: 16),
      let low = UInt64(parts[1].suffix(16), radix: 16), high | low != 0,
      let flags = UInt8(parts[3], radix: 16)
    else { return nil }
    self.high = high
    self.low = low
    isSampled = flags & 1 == 1
    span = Self.generator.withLock { $0.next() | 1 }
  }

  /// The 32 hexadecimal digits that every step of the trace shares.
  public var id: String { Self.hex(high) + Self.hex(low) }

  /// The header value for a call made from here.
  public var traceParent: String { "00-\(id)-\(Self.hex(span))-\(isSampled ? "01" : "00")" }

  private static func hex(_ value: UInt64) -> String {
    withUnsafeBytes(of: value.bigEndian) { $0.hex }
  }
}
