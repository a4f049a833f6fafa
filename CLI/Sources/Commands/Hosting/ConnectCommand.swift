import Foundation
import GearbusServiceHost

extension Command {
  static let connect = Command(
    "connect", ["URL"], summary: "Reach a room on another machine, through its gateway",
    details: """
      It asks the gateway at URL for its relay's port and key, and saves them in GEAR_CONFIG, or else
      in ~/.config/gearbus/client.json. From then on only that key is trusted. It uses curl.
      """,
    options: [
      Option("ca", "FILE", help: "the room's own authority, from its /trust page"),
      Option("key", "KEY", help: "the key that the room must have, as its operator gave it to you"),
      Option("replace", help: "take the place of a saved room that has another key"), .json,
    ],
    example: "gear connect https://gear.example.edu"
  ) { invocation in
    guard let address = WebAddress(invocation.operands[0], schemes: "http", "https") else {
      throw UsageError(
        "URL must look like https://gear.example.edu, not \(invocation.operands[0].quoted).")
    }
    try await saveConnection(to: address, fetchNotice(from: address, invocation), invocation)
  }

  /// Checks a gateway's notice against what the user gave and has saved, and tries its relay.
  static func saveConnection(
    to address: WebAddress, _ notice: RelayNotice, _ invocation: Invocation
  ) async throws {
    guard let port = notice.relayPort, let key = notice.relayKey else {
      throw ServiceError(
        .unavailable,
        "The gateway at \(address.origin) has no relay. Its operator can set GEAR_RELAY.")
    }
    guard invocation["key"] ?? key == key else {
      throw ServiceError(
        .forbidden, "The room's key is \(key), which is not the one that you gave.")
    }
    let path = invocation.environment["GEAR_CONFIG"] ?? invocation.environment.connectionFile
    if let saved = try? BusConfiguration(contentsOfFile: path), saved.registryKey != key,
      !invocation.has("replace")
    {
      throw ServiceError(
        .conflict,
        "\(path) holds a room with another key. If that room is to be forgotten, or its key was really changed, add --replace."
      )
    }
    let configuration = BusConfiguration(
      registry: ["tcp://\(address.bracketedHost):\(port)"], registryKey: key, web: address.origin)
    try await ServiceClient(transport: invocation.context.transport(configuration, nil)).call(
      Ping(service: "gateway"))
    try Files.makeDirectory(URL(filePath: path).deletingLastPathComponent().path)
    try JSON.write(configuration, toFile: path)
    if address.scheme == "http", !invocation.has("key"),
      !NetworkAddress.isLoopback(host: address.host)
    {
      invocation.terminal.warn(
        "warning: The key came over plain HTTP. Check it with the room's operator.")
    }
    try invocation.show(configuration) {
      "Connected to \(address.origin), whose key is \(key)\nSaved in \(path). Next: gear login"
    }
  }

  /// By curl, since an HTTP library linked into `gear` would slow the start of every command.
  private static func fetchNotice(from address: WebAddress, _ invocation: Invocation) throws
    -> RelayNotice
  {
    // With the key known, it is the key that proves the room.
    let trust =
      invocation["ca"].map { ["--cacert", $0] } ?? (invocation.has("key") ? ["--insecure"] : [])
    func failure(_ cause: String) -> ServiceError {
      let hint =
        cause.contains("(60)") ? " If the room makes its own certificates, give --ca or --key." : ""
      return ServiceError(
        .unavailable, "No Gearbus gateway answers at \(address.origin): \(cause).\(hint)")
    }
    let options = [
      "--disable", "--silent", "--show-error", "--fail", "--globoff", "--max-time", "20",
      "--max-filesize", "65536",
    ]
    let answer = try Program(onPath: "curl", environment: invocation.environment).run(
      options + trust + ["--url", address.origin + RelayNotice.path], failure: failure)
    guard let notice = try? JSON.decode(RelayNotice.self, from: Array(answer)) else {
      throw failure("something else does")
    }
    return notice
  }
}
