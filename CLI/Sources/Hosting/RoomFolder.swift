import Foundation
import GearbusServiceHost
import GearbusZeroMQ

/// A room's data folder. Each service has a folder of its own in it, with its credential and its
/// database, so that a container can be given that and nothing else.
struct RoomFolder {
  let path: String

  init(_ path: String) { self.path = URL(filePath: path).standardizedFileURL.path }

  /// For a room that exists: that of `--data`, or else the one that holds the configuration.
  init(hosting invocation: Invocation) {
    let environment = invocation.environment
    let configured = environment.configurationFile.map {
      URL(filePath: $0).deletingLastPathComponent().path
    }
    self.init(invocation["data"] ?? configured ?? environment.defaultRoomFolder)
  }

  /// For a room that may be new: that of `--data`, or else the default folder.
  init(creating invocation: Invocation) {
    self.init(invocation["data"] ?? invocation.environment.defaultRoomFolder)
  }

  var configurationFile: String { path + "/client.json" }
  /// A file that is there once the room has run on PostgreSQL.
  var postgresMarkerFile: String { path + "/uses-postgresql" }
  var allowedKeys: AllowedKeys { AllowedKeys(registryDirectory: folder(of: "registry")) }

  func folder(of service: String) -> String { "\(path)/\(service)" }
  func credentialFile(of service: String) -> String { folder(of: service) + "/credential.json" }

  /// Makes the keys that are missing, and points every credential at these registries.
  func prepare(registries: [String], web: String) throws -> BusConfiguration {
    let registry = try credential(of: "registry")?.keys ?? CurveKeyPair()
    let others = (try? FileManager.default.contentsOfDirectory(atPath: path)) ?? []
    for service in coreServices + others.filter({ !coreServices.contains($0) }) {
      let existing = try credential(of: service)
      let isCore = coreServices.contains(service)
      guard isCore || existing != nil else { continue }
      let keys = try service == "registry" ? registry : existing?.keys ?? CurveKeyPair()
      if existing?.registry != registries || existing?.registryKey != registry.publicKey {
        try save(
          ServiceCredential(
            service: service, keys: keys, registry: registries, registryKey: registry.publicKey))
      }
      if isCore { try allowedKeys.allow(keys.publicKey, for: service) }
    }
    return BusConfiguration(registry: registries, registryKey: registry.publicKey, web: web)
  }

  func credential(of service: String) throws -> ServiceCredential? {
    let file = credentialFile(of: service)
    return Files.exists(file) ? try JSON.decode(ServiceCredential.self, fromFile: file) : nil
  }

  func requireCredential(of service: String) throws -> ServiceCredential {
    guard let credential = try credential(of: service) else {
      throw ServiceError(.notFound, "\(path) is not a room's folder. Name one with --data DIR.")
    }
    return credential
  }

  /// A client with a service's own key, which only the host has.
  func client(as service: String, in context: CommandContext) throws -> ServiceClient {
    let credential = try requireCredential(of: service)
    let bus = BusConfiguration(registry: credential.registry, registryKey: credential.registryKey)
    return ServiceClient(
      transport: try context.transport(bus, credential.keys),
      headers: [Keyring.claimHeader: service])
  }

  func save(_ credential: ServiceCredential) throws {
    try Files.makeDirectory(folder(of: credential.service))
    try JSON.write(credential, toFile: credentialFile(of: credential.service), isSecret: true)
  }

  /// Keeps a second `gear up` out until this process ends.
  func lock() throws {
    try Files.makeDirectory(path)
    let descriptor = open(path + "/up.lock", O_CREAT | O_RDWR | O_CLOEXEC, 0o600)
    guard descriptor >= 0 else {
      throw ServiceError(.invalid, "Cannot write in \(path): \(String(cString: strerror(errno))).")
    }
    guard lockf(descriptor, F_TLOCK, 0) == 0 else {
      throw ServiceError(.conflict, "Another `gear up` is running the room in \(path).")
    }
  }
}
