import GearbusMessaging

/// A request that a server has accepted.
package struct IncomingRequest: Sendable {
  package var message: RequestMessage
  package var deadline: MonotonicTime
  /// The CURVE public key that the sender proved.
  package var peerKey: String?
  package var peerAddress: String?

  package init(
    message: RequestMessage, deadline: MonotonicTime, peerKey: String?, peerAddress: String? = nil
  ) {
    self.message = message
    self.deadline = deadline
    self.peerKey = peerKey
    self.peerAddress = peerAddress
  }
}

extension MonotonicTime {
  private static let longestTimeout = Limits.longestTimeout.wholeMilliseconds

  /// The deadline of a request that arrives at this time.
  func deadline(afterMilliseconds timeout: Int64?) -> MonotonicTime {
    guard let timeout else { return self + Limits.defaultTimeout }
    return MonotonicTime(nanoseconds: nanoseconds + min(timeout, Self.longestTimeout) * 1_000_000)
  }
}
