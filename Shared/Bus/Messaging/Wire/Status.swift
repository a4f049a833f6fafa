/// How a call ended. The set is fixed by the protocol.
public enum Status: String, Codable, CaseIterable, Sendable {
  /// The call succeeded, and the body is the operation's reply.
  case ok
  /// The request is wrong, and repeating it will not help.
  case invalid
  /// The token is missing, wrong or out of date.
  case unauthenticated
  /// The caller is not allowed to do this.
  case forbidden
  /// The operation, or something that the request names, does not exist for this caller.
  case notFound = "not-found"
  /// The request conflicts with what is stored.
  case conflict
  /// The request, its reply or something in them is over a limit.
  case tooLarge = "too-large"
  /// The service is too busy and did not start the call.
  case rateLimited = "rate-limited"
  /// The service, or something that it needs, cannot be reached now. Trying again may help.
  case unavailable
  /// No reply came before the deadline.
  case timeout
  /// The service failed through a fault of its own. Its log has the cause.
  case `internal`

  /// Whether a write that ended this way may have happened anyway. If so, repeat it with the same
  /// idempotency key.
  public var isInDoubt: Bool { self == .unavailable || self == .timeout || self == .internal }
}
