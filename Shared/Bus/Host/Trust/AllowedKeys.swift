import Foundation
import GearbusBusClient
import GearbusBusZeroMQ

/// The registry's folder of service keys: `NAME.key` holds the public key that may use that name.
package struct AllowedKeys: Sendable {
  private let directory: String

  package init(registryDirectory: String) { directory = registryDirectory + "/allowed" }

  /// The service name of each key. A file that holds no key allows nothing.
  package func read() throws -> [String: String] {
    var services: [String: String] = [:]
    for file in try FileManager.default.contentsOfDirectory(atPath: directory).sorted()
    where file.hasSuffix(".key") {
      guard let data = try? Files.read("\(directory)/\(file)") else { continue }
      let key = String(decoding: data, as: UTF8.self).trimmed
      if CurveKeyPair.isKey(key) { services[key] = String(file.dropLast(4)) }
    }
    return services
  }

  /// Allows this key, in place of any other for the name.
  package func allow(_ publicKey: String, for service: String) throws {
    try Files.makeDirectory(directory)
    try Files.write("\(publicKey)\n".utf8, to: path(of: service))
  }

  package func revoke(_ service: String) throws {
    try FileManager.default.removeItem(atPath: path(of: service))
  }

  private func path(of service: String) -> String { "\(directory)/\(service).key" }
}
