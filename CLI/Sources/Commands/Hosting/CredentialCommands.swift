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
  ) { arguments in
    let name = try ownName(arguments)
    let (folder, registry) = try room(arguments)
    guard try arguments.has("replace") || !folder.allowedKeys.read().values.contains(name) else {
      throw ServiceError(
        .conflict, "\(name) has a credential already. --replace issues a new one and revokes that.")
    }
    let credential = ServiceCredential(
      service: name, keys: try CurveKeyPair(), registry: registry.registry,
      registryKey: registry.registryKey)
    let file = arguments["output"] ?? folder.credentialFile(of: name)
    if arguments.has("output") {
      try JSON.write(credential, toFile: file, isSecret: true)
    } else {
      try folder.save(credential)
    }
    try folder.allowedKeys.allow(credential.keys.publicKey, for: name)
    try Terminal.show(
      AllowedService(service: name, publicKey: credential.keys.publicKey, credential: file),
      arguments
    ) {
      "Start \(name) with GEAR_CREDENTIAL=\(file)"
    }
  }

  static let serviceList = Command(
    "service list", summary: "List the services that have a credential",
    options: [.roomData, .json], example: "gear service list"
  ) { arguments in
    let services = try room(arguments).folder.allowedKeys.read().map {
      AllowedService(service: $1, publicKey: $0)
    }.sorted { $0.service < $1.service }
    try Terminal.show(services, arguments) {
      Table.render(services, .text("SERVICE") { $0.service }, .text("PUBLIC KEY") { $0.publicKey })
    }
  }

  static let serviceRevoke = Command(
    "service revoke", ["NAME"], summary: "Revoke a service's credential",
    options: [.roomData, .json], example: "gear service revoke greeter"
  ) { arguments in
    let name = try ownName(arguments)
    let keys = try room(arguments).folder.allowedKeys
    let names = try keys.read().values
    guard names.contains(name) else {
      throw ServiceError(
        .notFound, "\(name) has no credential." + Spelling.hint(for: name, among: names))
    }
    try keys.revoke(name)
    try Terminal.show(NoReply(), arguments) { "Revoked the credential of \(name)." }
  }

  private static func ownName(_ arguments: Arguments) throws -> String {
    let name = arguments.operands[0]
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

  private static func room(_ arguments: Arguments) throws -> (
    folder: RoomFolder, registry: ServiceCredential
  ) {
    let folder = RoomFolder(hosting: arguments)
    return (folder, try folder.requireCredential(of: "registry"))
  }
}
