import GearbusBusClient
import GearbusBusZeroMQ

/// A service's `credential.json`: a `client.json` with a key pair that is allowed one name.
package struct ServiceCredential: Codable, Sendable {
  package var service: String
  package var keys: CurveKeyPair
  package var registry: [String]
  package var registryKey: String

  package init(service: String, keys: CurveKeyPair, registry: [String], registryKey: String) {
    self.service = service
    self.keys = keys
    self.registry = registry
    self.registryKey = registryKey
  }
}
