import Foundation
import GearbusTestSupport

@testable import GearbusBusZeroMQ

/// Longer than any test takes on a busy machine.
let ampleTime = Duration.seconds(240)

/// A real server on a loopback port, which keeps the requests that it is sent.
final class TestServer: Sendable {
  typealias Handler = @Sendable (IncomingRequest) async throws -> ReplyMessage

  let name: String
  let transport: ZeroMQTransport
  let server: BusServer
  private let log = Locked<[IncomingRequest]>([])

  /// It answers `SERVICE.name` itself, so that a test can connect without reaching the handler.
  init(_ name: String, keys: CurveKeyPair? = nil, handler: @escaping Handler) async throws {
    let keys = try keys ?? CurveKeyPair()
    self.name = name
    transport = try ZeroMQTransport(
      configuration: BusConfiguration(registry: [], registryKey: keys.publicKey), keys: keys)
    server = try await transport.listen(on: "tcp://127.0.0.1:*") { [log] request in
      guard !request.message.operation.hasSuffix(".name") else { return .text(name) }
      log.withLock { $0.append(request) }
      do {
        return try await handler(request)
      } catch {
        return ReplyMessage(error as? ServiceError ?? ServiceError(.internal, "\(error)"))
      }
    }
  }

  var requests: [IncomingRequest] { log.value }
  var endpoint: String { server.endpoint }

  func listing(as service: String = "notes") -> ServiceInstance {
    ServiceInstance(
      id: name, service: service, endpoint: endpoint, publicKey: transport.publicKey, version: "1")
  }
}

/// A registry that lists whatever the test says.
final class FakeRegistry: Sendable {
  let server: TestServer
  let reply = Locked(Resolve.Reply(instances: [], complete: true))

  init(keys: CurveKeyPair? = nil, listing instances: [ServiceInstance] = []) async throws {
    reply.withLock { $0.instances = instances }
    server = try await TestServer("registry", keys: keys) { [reply] request in
      guard request.message.operation == Resolve.route.name else { return .text("registry") }
      let service = try JSON.decode(Resolve.self, from: request.message.body).service
      var found = reply.value
      found.instances.removeAll { $0.service != service }
      return ReplyMessage(status: .ok, body: try JSON.encode(found))
    }
  }

  var configuration: BusConfiguration {
    BusConfiguration(registry: [server.endpoint], registryKey: server.transport.publicKey)
  }
}

/// A registry, instances of a service `notes`, and a client that is connected to each.
struct LoopbackBus: Sendable {
  let registry: FakeRegistry
  let servers: [TestServer]
  let client: ZeroMQTransport
}

/// The handler is also given the name of its instance. The client waits so long for a heartbeat
/// that a busy machine cannot make an instance count as hung.
func withBus(
  of names: [String] = ["a"],
  serving handler: @escaping @Sendable (String, IncomingRequest) async throws -> ReplyMessage = {
    name, _ in .text(name)
  },
  test: (LoopbackBus) async throws -> Void
) async throws {
  var servers: [TestServer] = []
  for name in names { servers.append(try await TestServer(name) { try await handler(name, $0) }) }
  let registry = try await FakeRegistry(listing: servers.map { $0.listing() })
  let client = try ZeroMQTransport(
    configuration: registry.configuration, keys: nil, heartbeatTimeout: ampleTime)
  let bus = LoopbackBus(registry: registry, servers: servers, client: client)
  defer { withExtendedLifetime(bus) {} }
  // On the client's thread a test does not queue behind all the others.
  try await withTaskExecutorPreference(client.executor) {
    for server in servers { try await client.call("notes.name", at: server.endpoint) }
    try await test(bus)
  }
}

func waitUntil(_ condition: () async throws -> Bool) async rethrows -> Bool {
  try await eventually(within: ampleTime / 4, condition)
}

extension ReplyMessage {
  static func text(_ text: String) -> ReplyMessage {
    ReplyMessage(status: .ok, body: Array(text.utf8))
  }
}

extension IncomingRequest {
  var text: String { String(decoding: message.body, as: UTF8.self) }
}

extension ZeroMQTransport {
  /// Gives the reply's body, or throws its error.
  @discardableResult
  func call(
    _ operation: String = "notes.work", _ body: String = "{}", headers: Headers = [:],
    at endpoint: String? = nil, timeout: Duration = ampleTime, waits: Bool = true,
    isRepeatable: Bool = false
  ) async throws -> String {
    let reply = try await send(
      RequestMessage(operation: operation, headers: headers, body: Array(body.utf8)),
      Delivery(
        deadline: .now + timeout, waitsForService: waits, isRepeatable: isRepeatable,
        endpoint: endpoint))
    if let error = reply.error { throw error }
    return String(decoding: reply.body, as: UTF8.self)
  }
}

/// Holds handlers until the test lets them go, and counts them.
final class Barrier: Sendable {
  private let opened = Latch<Void>()
  private let counts = Locked((arrived: 0, cancelled: 0))

  var arrived: Int { counts.value.arrived }
  var cancelled: Int { counts.value.cancelled }

  func wait() async throws {
    counts.withLock { $0.arrived += 1 }
    do {
      try await opened.wait()
    } catch {
      counts.withLock { $0.cancelled += 1 }
      throw error
    }
  }

  func open() { opened.open(()) }

  /// A handler that waits here with a request whose body is `hold`, and gives its instance's name.
  @Sendable func serve(_ name: String, _ request: IncomingRequest) async throws -> ReplyMessage {
    if request.text == "hold" { try await wait() }
    return .text(name)
  }
}
