import Foundation
import GearbusMessaging

/// How a client finds the services: the contents of a `client.json`.
public struct BusConfiguration: Codable, Hashable, Sendable {
  /// The registries' endpoints, such as `tcp://127.0.0.1:7400`.
  public var registry: [String]
  /// The public key, as Z85 text, by which the client knows that a registry is the real one.
  public var registryKey: String
  /// The gateway's web address, if there is a gateway.
  public var web: String?

  /// Makes a configuration in code, in place of reading a file.
  public init(registry: [String], registryKey: String, web: String? = nil) {
    self.registry = registry
    self.registryKey = registryKey
    self.web = web
  }

  /// Reads a `client.json`. Throws `invalid`, naming the file and the fault.
  public init(contentsOfFile path: String) throws {
    self = try JSON.decode(Self.self, fromFile: path)
    guard !registry.isEmpty else {
      throw ServiceError(.invalid, "\(path): `registry` must list at least one endpoint.")
    }
  }
}
