/// What a gateway says at `/.well-known/gearbus`: where its ZeroMQ relay is.
package struct RelayNotice: Codable, Sendable {
  package static let path = "/.well-known/gearbus"

  /// Nil when the gateway has no relay.
  package var relayPort: Int?
  /// Its CURVE key, in Z85.
  package var relayKey: String?
  package var version: String

  package init(relayPort: Int? = nil, relayKey: String? = nil, version: String) {
    self.relayPort = relayPort
    self.relayKey = relayKey
    self.version = version
  }
}
