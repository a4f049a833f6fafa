import GearbusMessaging

/// Gives a service what it needs to check tokens by itself.
package struct GetTokenRules: ServiceRequest {
  package struct Reply: Codable, Sendable {
    /// Ed25519 public keys in base64url, by key id.
    package var keys: [String: String]
    /// Sign-ins that ended so recently that some of their tokens have not expired yet.
    package var endedSignIns: [String]

    package init(keys: [String: String], endedSignIns: [String]) {
      self.keys = keys
      self.endedSignIns = endedSignIns
    }
  }

  package static let route = Route(
    "auth.tokenRules", access: .anyService, effect: .read,
    summary: "Gives the keys that sign tokens, and the sign-ins that have ended.")
  package static let example = GetTokenRules()

  package init() {}
}
