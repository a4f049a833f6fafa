import Foundation
import GearbusServiceHost
import GearbusZeroMQ

private struct AllowedService: Codable {
  var service: String
  var publicKey: String
  /// The credential's file, when it has just been made.
  var credential: String?
}

extension Command {
  static let serviceAdd = Command(
    "service add", ["NAME"], summary: "Issue a credential for a service of your own",
    details:
      "The credential lets a process register under that name alone. Run this where the registry's data is.",
    options: [
      Option("output", "FILE", help: "where to save it (default: DIR/NAME/credential.json)"),
      Option("replace", help: "issue a new one, and revoke the one that the name has"), .roomData,
      .json,
    ],
    example: "gear service add greeter"
  ) { invocation in
    let name = try ownName(invocation)
    let (folder, registry) = try room(invocation)
    guard try invocation.has("replace") || !folder.allowedKeys.read().values.contains(name) else {
      throw ServiceError(
        .conflict, "\(name) has a credential already. --replace issues a new one and revokes that.")
    }
    let credential = ServiceCredential(
      service: name, keys: try CurveKeyPair(), registry: registry.registry,
      registryKey: registry.registryKey)
    let file = invocation["output"] ?? folder.credentialFile(of: name)
    if invocation.has("output") {
      try JSON.write(credential, toFile: file, isSecret: true)
    } else {
      try folder.save(credential)
    }
    try folder.allowedKeys.allow(credential.keys.publicKey, for: name)
    try invocation.show(
      AllowedService(service: name, publicKey: credential.keys.publicKey, credential: file)
    ) {
      "Start \(name) with GEAR_CREDENTIAL=\(file)"
    }
  }

  static let serviceList = Command(
    "service list", summary: "List the services that have a credential",
    options: [.roomData, .json], example: "gear service list"
  ) { invocation in
    let services = try room(invocation).folder.allowedKeys.read().map {
      AllowedService(service: $1, publicKey: $0)
    }.sorted { $0.service < $1.service }
    try invocation.show(services) {
      Table.render(services, .text("SERVICE") { $0.service }, .text("PUBLIC KEY") { $0.publicKey })
    }
  }

  static let serviceRevoke = Command(
    "service revoke", ["NAME"], summary: "Revoke a service's credential",
    options: [.roomData, .json], example: "gear service revoke greeter"
  ) { invocation in
    let name = try ownName(invocation)
    let keys = try room(invocation).folder.allowedKeys
    let names = try keys.read().values
    guard names.contains(name) else {
      throw ServiceError(
        .notFound, "\(name) has no credential." + Spelling.hint(for: name, among: names))
    }
    try keys.revoke(name)
    try invocation.show(NoReply()) { "Revoked the credential of \(name)." }
  }

  private static func ownName(_ invocation: Invocation) throws -> String {
    let name = invocation.operands[0]
    guard Route.isServiceName(name) else {
      throw UsageError(
        "\(name.quoted) cannot name a service. Use up to 40 of a-z, 0-9 and -, with a letter first."
      )
    }
    guard !coreServices.contains(name) else {
      throw ServiceError(.conflict, "\(name) is one of the room's own services.")
    }
    return name
  }

  private static func room(_ invocation: Invocation) throws -> (
    folder: RoomFolder, registry: ServiceCredential
  ) {
    let folder = RoomFolder(hosting: invocation)
    return (folder, try folder.requireCredential(of: "registry"))
  }
}
