import GearbusServiceHost

/// The tokens that API keys have been exchanged for, so that a program can send its key as it is.
final class APIKeyTokens: Sendable {
  private let tokens = Locked<[String: String]>([:])

  subscript(key: String) -> String? {
    get { tokens.withLock { $0[key] } }
    set {
      tokens.withLock { tokens in
        if tokens.count >= 10_000 { tokens = [:] }
        tokens[key] = newValue
      }
    }
  }
}
