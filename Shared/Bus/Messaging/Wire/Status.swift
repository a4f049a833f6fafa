/// How a call ended. The set is fixed by the protocol.
public enum Status: String, Codable, CaseIterable, Sendable {
  case ok
  /// The request is wrong, and repeating it will not help.
  case invalid
  /// The token is missing, wrong or out of date.
  case unauthenticated
  case forbidden
  case notFound = "not-found"
  /// The request clashes with what is stored.
  case conflict
  case tooLarge = "too-large"
  /// The service is too busy and did not start the call.
  case rateLimited = "rate-limited"
  case unavailable
  case timeout
  case `internal`

  /// Whether a write that ended this way may have happened. Repeat it with the same key.
  public var isInDoubt: Bool { self == .unavailable || self == .timeout || self == .internal }
}
