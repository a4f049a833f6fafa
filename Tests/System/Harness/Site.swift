import Foundation
import GearbusTestSupport
import GearbusZeroMQ
import Testing

@testable import GearbusCLI

/// A folder, twenty free ports on loopback, and the real processes that a test starts in them.
final class Site: @unchecked Sendable {
  static let binaries = Project.root + "/.build/debug"
  static let password = "a long password"

  let folder: TemporaryFolder
  let port: Int
  private var children: [ChildProcess] = []

  var data: String { folder.path + "/room" }
  var configurationFile: String { data + "/client.json" }

  var environment: [String: String] {
    [
      "PATH": "\(Self.binaries):/usr/bin:/bin", "HOME": folder.path,
      "GEAR_CONFIG": configurationFile, "GEAR_ADMIN_PASSWORD": Self.password,
      "TEST_PORT": String(port),
    ]
  }

  /// Scripts also need the toolchain, and the tests' PostgreSQL.
  var scriptEnvironment: [String: String] {
    let own = ProcessInfo.processInfo.environment
    let path = ["PATH": "\(Self.binaries):/usr/bin:/bin:\(own["PATH"] ?? "")"]
    return own.filter { $0.key.hasPrefix("GEAR_TEST_") }.merging(environment) { $1 }.merging(path) {
      $1
    }
  }

  init() throws {
    folder = try TemporaryFolder()
    // Below the range from which the system gives out ports of its own.
    port = try #require(
      (0..<100).lazy.map { _ in 10_000 + 20 * Int.random(in: 0..<1000) }.first {
        ($0..<$0 + 20).allSatisfy(Self.isFree)
      })
  }

  deinit {
    for child in children {
      child.send(SIGKILL)
      while child.ending == nil { usleep(1000) }
    }
  }

  func endpoint(_ offset: Int) -> String { "tcp://127.0.0.1:\(port + offset)" }

  @discardableResult
  func gear(_ words: String..., input: String = "") async throws -> Outcome {
    try await execute(["gear"] + words, input: input, environment: environment)
  }

  /// Runs `gear` for its JSON, and fails the test if it fails.
  @discardableResult
  func json(
    _ words: String..., input: String = "", sourceLocation: SourceLocation = #_sourceLocation
  ) async throws -> JSONValue {
    let outcome = try await execute(
      ["gear"] + words + ["--json"], input: input, environment: environment)
    try #require(outcome.status == 0, "\(outcome.errors)", sourceLocation: sourceLocation)
    return try outcome.json
  }

  /// Starts `gear up`, and signs in as admin.
  @discardableResult
  func up(_ options: String...) async throws -> ChildProcess {
    unlink(configurationFile)
    let room = try spawn(
      Self.binaries + "/gear", ["up", "--data", data, "--port", String(port)] + options, log: "up")
    try #require(
      await eventually(within: .seconds(60)) {
        Files.exists(configurationFile) || room.ending != nil
      } && room.ending == nil, "\(log("up"))")
    try await json("login", input: Self.password)
    return room
  }

  /// Makes the keys for processes that the test starts one by one.
  func initialize(registries: Int = 1) async throws {
    let endpoints = (0..<registries).map { "--registry=" + endpoint($0) }
    try #require(
      await execute(["gear", "init", "--data", data] + endpoints, environment: environment).status
        == 0)
    try await json("service", "add", "probe")
  }

  /// Starts one service, and waits until it listens.
  @discardableResult
  func start(_ service: String, executable: String? = nil, settings: [String: String] = [:])
    async throws -> ChildProcess
  {
    let name = "\(service)-\(children.count)"
    let path =
      executable ?? "\(Self.binaries)/\(service == "probe" ? "GearbusProbe" : "gear-" + service)"
    let child = try spawn(
      path, log: name,
      settings: settings.merging(["GEAR_DATA": "\(data)/\(service)", "GEAR_SUPERVISED": "1"]) {
        own, _ in own
      })
    try #require(
      await eventually { log(name).contains("Listening.") || child.ending != nil }
        && child.ending == nil, "\(log(name))")
    return child
  }

  /// Asks a process to stop, and expects it to end well.
  func stop(_ child: ChildProcess, with signal: Int32 = SIGTERM) async throws {
    child.send(signal)
    try #require(await eventually { child.ending != nil })
    #expect(child.ending == (signal == SIGKILL ? "signal 9" : "exit status 0"))
  }

  func client() throws -> ServiceClient {
    try .connect(configurationFile: configurationFile).withToken(nil)
  }

  func admin() async throws -> ServiceClient {
    let client = try client()
    return client.withToken(
      try await client.call(Login(username: "admin", password: Self.password)).token)
  }

  func log(_ name: String) -> String {
    String(decoding: (try? Files.read("\(folder.path)/\(name).log")) ?? Data(), as: UTF8.self)
  }

  /// Runs one of the scenarios in a script of `Outside`.
  func python(_ scenario: String, in name: String = "bus") async throws {
    let script = Project.root + "/Tests/System/Outside/\(name).py"
    let outcome = try await execute(
      [Project.python, "-B", script, scenario], environment: scriptEnvironment)
    #expect(outcome.output == "\(scenario): done\n", "\(outcome.errors)")
  }

  private func spawn(
    _ path: String, _ arguments: [String] = [], log: String, settings: [String: String] = [:]
  ) throws -> ChildProcess {
    let child = try ChildProcess(
      executable: path, arguments: arguments, environment: environment.merging(settings) { $1 },
      logFile: "\(folder.path)/\(log).log")
    children.append(child)
    return child
  }

  private static func isFree(_ port: Int) -> Bool {
    #if os(Linux)
      let descriptor = socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0)
    #else
      let descriptor = socket(AF_INET, SOCK_STREAM, 0)
    #endif
    defer { close(descriptor) }
    var address = sockaddr_in()
    address.sin_family = sa_family_t(AF_INET)
    address.sin_port = UInt16(port).bigEndian
    address.sin_addr.s_addr = inet_addr("127.0.0.1")
    return withUnsafeBytes(of: address) {
      bind(descriptor, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
        == 0
    }
  }
}

/// Runs a test with a site, and ends its processes afterwards.
func withSite(_ test: (Site) async throws -> Void) async throws {
  let site = try Site()
  try await test(site)
  withExtendedLifetime(site) {}
}
