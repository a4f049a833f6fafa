/// Carries encoded requests to a service, wherever it is.
public protocol Transport: Sendable {
  /// Returns the service's reply, whatever its status. Throws a `ServiceError` when there is no
  /// reply, and `CancellationError` when the task is cancelled.
  func send(_ request: RequestMessage, _ delivery: Delivery) async throws -> ReplyMessage
}

/// How a request is to be delivered. None of this is part of the request itself.
public struct Delivery: Sendable {
  /// When to stop waiting for the reply and throw `timeout`.
  public var deadline: MonotonicTime
  /// Whether to wait until the deadline for an instance, instead of failing with `unavailable`.
  public var waitsForService: Bool
  /// Whether the request may be sent again when nobody knows if it ran: true for a read, and for
  /// a write that has an idempotency key.
  public var isRepeatable: Bool
  /// The endpoint of the only instance that may answer. Nil lets the transport choose.
  public var endpoint: String?

  /// Describes a delivery. By default it does not wait for an instance, and is not repeated.
  public init(
    deadline: MonotonicTime, waitsForService: Bool = false, isRepeatable: Bool = false,
    endpoint: String? = nil
  ) {
    self.deadline = deadline
    self.waitsForService = waitsForService
    self.isRepeatable = isRepeatable
    self.endpoint = endpoint
  }
}
