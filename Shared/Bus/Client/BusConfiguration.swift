import Foundation
import GearbusMessaging

/// How to find a room: the contents of a `client.json`.
public struct BusConfiguration: Codable, Hashable, Sendable {
  /// The registries' endpoints, such as `tcp://127.0.0.1:7400`.
  public var registry: [String]
  /// The CURVE public key that every registry has to prove, in Z85.
  public var registryKey: String
  /// The gateway's address.
  public var web: String?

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
