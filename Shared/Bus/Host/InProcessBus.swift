import GearbusBusClient
import GearbusBusZeroMQ
import GearbusCrypto

/// Runs services inside this process, with no socket. Every call is still encoded, checked and
/// decoded as it is on the real bus.
///
///     let bus = InProcessBus()
///     try await bus.start(notes)
///     let note = try await bus.client(as: .staff).call(AddNote(text: "Lens cap missing"))
///     await bus.stop()
public final class InProcessBus: Sendable {
  private struct State {
    var instances: [String: Instance] = [:]
    var tokens: [String: TokenClaims] = [:]
    var names: [String: String] = [:]
    var log: [String] = []
  }

  /// One caller's connection.
  private struct Connection: Transport {
    let bus: InProcessBus
    let key: String

    func send(_ request: RequestMessage, _ delivery: Delivery) async throws -> ReplyMessage {
      try await bus.deliver(request, delivery, key: key)
    }
  }

  private let state = Locked(State())
  private let fallback: (any Transport)?

  /// Makes an empty bus. `fallback`, such as `StubServices`, takes the calls to services that were
  /// not started here.
  public init(fallback: (any Transport)? = nil) { self.fallback = fallback }

  /// The last 10,000 lines that the services logged.
  public var logLines: [String] { state.withLock { Array($0.log.suffix(10_000)) } }

  /// Starts a service, in place of any that has its name.
  public func start(_ definition: ServiceDefinition, environment: ServiceEnvironment = .init())
    async throws
  {
    await stop(definition.name)
    let instance = try await Instance(
      definition, environment: environment, transport: client(asService: definition.name).transport,
      logOutput: { [state] line in
        state.withLock { state in
          if state.log.count >= 20_000 { state.log.removeFirst(10_000) }
          state.log.append(String(decoding: line, as: UTF8.self))
        }
      },
      granted: { [state] token in state.withLock { $0.tokens[token] } })
    state.withLock { state in
      instance.keyring.replace(with: state.names)
      state.instances[definition.name] = instance
    }
  }

  /// Stops one service, or with nil all of them.
  public func stop(_ name: String? = nil) async {
    let stopped = state.withLock { state in
      state.instances.keys.filter { $0 == name ?? $0 }.compactMap {
        state.instances.removeValue(forKey: $0)
      }
    }
    for instance in stopped { await instance.stop() }
  }

  /// A client that has not signed in.
  public func client() -> ServiceClient {
    ServiceClient(transport: Connection(bus: self, key: "stranger"))
  }

  /// A client that every service here accepts as this user, with no need for the auth service.
  public func client(as user: Identity) -> ServiceClient {
    let token = [UInt8].random(count: 16).hex
    let claims = TokenClaims(
      user: user, signIn: token, expiresAt: Timestamp(millisecondsSince1970: .max))
    state.withLock { $0.tokens[token] = claims }
    return client().withToken(token)
  }

  /// A client for the user whose id and name are this role's name.
  public func client(as role: Role) -> ServiceClient {
    client(as: Identity(id: Identity.ID(role.name), username: role.name, role: role))
  }

  /// A client that has a service's credential.
  public func client(asService name: String) -> ServiceClient {
    let key = "key of \(name)"
    state.withLock { state in
      state.names[key] = name
      for instance in state.instances.values { instance.keyring.replace(with: state.names) }
    }
    return ServiceClient(transport: Connection(bus: self, key: key))
  }

  private func deliver(_ request: RequestMessage, _ delivery: Delivery, key: String) async throws
    -> ReplyMessage
  {
    let service = Route.service(of: request.operation)
    var instance = state.withLock { $0.instances[service] }
    // The calls that every service makes to check tokens never go to a test's fallback.
    let isHousekeeping =
      key != "stranger" && ["auth.changes", GetTokenRules.route.name].contains(request.operation)
    if instance == nil, let fallback, !isHousekeeping {
      return try await fallback.send(request, delivery)
    }
    while instance == nil, delivery.waitsForService, .now < delivery.deadline {
      try await Task.sleep(for: .milliseconds(20))
      instance = state.withLock { $0.instances[service] }
    }
    guard let router = instance?.router else {
      guard !delivery.waitsForService else { throw ServiceError.timedOut(request.operation) }
      throw ServiceError(
        .unavailable, "No instance of the \(service) service is running.",
        details: ["service": .string(service)])
    }
    var message = request
    message.headers =
      HeaderFrame(
        parsing: HeaderFrame(subject: request.operation, headers: request.headers).encoded
      ).headers
    let incoming = IncomingRequest(message: message, deadline: delivery.deadline, peerKey: key)
    // Detached, so that as on the bus a handler that ignores cancellation cannot keep its caller.
    let reply = Latch<ReplyMessage>()
    let serving = Task.detached { reply.open(await router.respond(to: incoming)) }
    defer { serving.cancel() }
    guard let reply = try await withTimeLimit(delivery.deadline - .now, { try await reply.wait() })
    else {
      throw ServiceError.timedOut(request.operation)
    }
    return reply
  }
}
