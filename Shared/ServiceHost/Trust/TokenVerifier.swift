import GearbusClient
import GearbusCrypto

/// Checks tokens without a call to auth. It follows auth's change feed for new keys and ended
/// sign-ins, and goes by what it last heard while auth is away.
final class TokenVerifier: Sendable {
  private struct State {
    var keys: [String: [UInt8]] = [:]
    var ended: Set<String> = []
    /// Tokens whose signature has been checked, which takes far longer than the rest of a call.
    var checked: [String: TokenClaims] = [:]
    var loading: Task<Void, any Error>?
    var lastLoad = MonotonicTime.longAgo
  }

  private static let cacheLimit = 10_000

  private let state = Locked(State())
  private let auth: ServiceClient
  private let now: @Sendable () -> Timestamp
  /// Tokens that a test made up.
  private let granted: @Sendable (String) -> TokenClaims?

  init(
    auth: ServiceClient, now: @escaping @Sendable () -> Timestamp,
    granted: @escaping @Sendable (String) -> TokenClaims?
  ) {
    self.auth = auth
    self.now = now
    self.granted = granted
  }

  func verify(_ text: String) async throws -> TokenClaims {
    var claims = state.withLock { $0.checked[text] }
    if claims == nil { claims = try await check(text) }
    guard let claims else {
      throw ServiceError(.unauthenticated, "The token is not valid. Sign in again.")
    }
    guard now() <= claims.expiresAt + TokenClaims.skew else {
      throw ServiceError(.unauthenticated, "The token has expired. Refresh it, or sign in again.")
    }
    guard !state.withLock({ $0.ended.contains(claims.sid) }) else {
      throw ServiceError(.unauthenticated, "This sign-in has ended. Sign in again.")
    }
    return claims
  }

  /// Keeps the rules fresh until the task is cancelled.
  func follow() async throws {
    while !Task.isCancelled {
      do {
        // The position comes first, so that no change can fall between it and the rules.
        let start = try await auth.call(
          ReadChanges(service: "auth"), options: CallOptions(waitsForService: true))
        try await load()
        for try await _ in auth.changes(of: "auth", after: start.next) { try await load() }
      } catch is ServiceError {
        try await Task.sleep(for: .milliseconds(250))
      }
    }
  }

  private func check(_ text: String) async throws -> TokenClaims? {
    if let claims = granted(text) { return claims }
    guard let token = Token(parsing: text) else { return nil }
    if state.withLock({ $0.keys[token.keyID] == nil }) { try await loadForUnknownKey() }
    guard let key = state.withLock({ $0.keys[token.keyID] }),
      let claims = token.claims(signedBy: key)
    else { return nil }
    state.withLock { state in
      if state.checked.count >= Self.cacheLimit { state.checked.removeAll(keepingCapacity: true) }
      state.checked[text] = claims
    }
    return claims
  }

  /// Asks auth at most once a second, however many strange tokens arrive.
  private func loadForUnknownKey() async throws {
    let loading = state.withLock { state in
      if state.loading == nil, .now - state.lastLoad > .seconds(1) {
        state.loading = Task.detached {
          defer { self.state.withLock { $0.loading = nil } }
          try await self.load()
        }
      }
      return state.loading
    }
    do {
      try await loading?.value
    } catch {
      guard state.withLock({ $0.keys.isEmpty }) else { return }
      throw ServiceError(
        .unavailable, "Tokens cannot be checked until the auth service answers.",
        details: ["service": "auth"])
    }
  }

  private func load() async throws {
    let asked = MonotonicTime.now
    let rules = try await auth.call(GetTokenRules(), options: CallOptions(timeout: .seconds(5)))
    let keys = rules.keys.compactMapValues { [UInt8](base64URL: $0) }
    state.withLock { state in
      guard asked > state.lastLoad else { return }
      if keys != state.keys { state.checked = [:] }
      (state.keys, state.ended, state.lastLoad) = (keys, Set(rules.endedSignIns), asked)
    }
  }
}
