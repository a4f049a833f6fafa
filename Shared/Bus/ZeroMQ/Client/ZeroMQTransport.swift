import Foundation
import GearbusBusClient

/// The bus: finds services through the registries, and calls their instances directly over CURVE.
///
/// Make one for a process and share it. It balances by calls in flight, moves calls off an
/// instance that dies, hangs or drains, and keeps working with what it knows while no registry
/// answers.
public final class ZeroMQTransport: Transport {
  // Unchecked: only the loop's leader uses it.
  private final class Pools: @unchecked Sendable {
    let registries: ServicePool
    private var others: [String: ServicePool] = [:]
    private var last: (operation: String, pool: ServicePool)?
    private var isClosed = false
    var hasZAPHandler = false

    init(registries: ServicePool) { self.registries = registries }

    func submit(_ call: PendingCall) {
      guard !isClosed else { return call.finish(.failure(ServiceError.closed)) }
      if let last, last.operation == call.request.operation { return last.pool.submit(call) }
      let service = Route.service(of: call.request.operation)
      if let pool = service == registries.service ? registries : others[service] {
        last = (call.request.operation, pool)
        return pool.submit(call)
      }
      guard Route.isServiceName(service), others.count < 1024 else {
        return call.finish(
          .failure(ServiceError(.notFound, "There is no service \(service.quoted).")))
      }
      let pool = ServicePool(
        service: service, loop: registries.loop, keys: registries.keys,
        heartbeatTimeout: registries.heartbeatTimeout, registries: registries)
      others[service] = pool
      pool.submit(call)
    }

    func close() {
      isClosed = true
      for pool in [registries] + others.values { pool.close() }
    }
  }

  private let loop: EventLoop
  private let keys: CurveKeyPair
  private let pools: Pools

  /// Starts to connect to the registries that `configuration` names, without waiting for them.
  /// `keys` is a service's credential. A client needs none, and gets a new pair.
  public convenience init(configuration: BusConfiguration, keys: CurveKeyPair? = nil) throws {
    try self.init(configuration: configuration, keys: keys, heartbeatTimeout: .milliseconds(900))
  }

  init(configuration: BusConfiguration, keys: CurveKeyPair?, heartbeatTimeout: Duration) throws {
    guard CurveKeyPair.isKey(configuration.registryKey) else {
      throw ServiceError.invalid(field: "registryKey", "must be a CURVE key: 40 characters of Z85")
    }
    self.keys = try keys ?? CurveKeyPair()
    loop = try EventLoop()
    pools = Pools(
      registries: ServicePool(
        service: "registry", loop: loop, keys: self.keys, heartbeatTimeout: heartbeatTimeout,
        registries: nil))
    let done = DispatchSemaphore(value: 0)
    let failure = Locked<(any Error)?>(nil)
    loop.perform { [pools] in
      do {
        for endpoint in configuration.registry {
          try pools.registries.add(endpoint: endpoint, publicKey: configuration.registryKey)
        }
      } catch {
        failure.withLock { $0 = error }
      }
      done.signal()
    }
    done.wait()
    if let error = failure.value { throw error }
  }

  deinit { stop() }

  package var publicKey: String { keys.publicKey }

  /// The thread that polls the sockets. A task that prefers it makes calls without a hop between
  /// threads: `withTaskExecutorPreference(transport.executor) { ... }`.
  public var executor: any TaskExecutor { loop }

  /// Sends a request to an instance of its service. It goes on to another instance if the first
  /// did not start it, or if it is repeatable and the first was lost or unavailable.
  public func send(_ request: RequestMessage, _ delivery: Delivery) async throws -> ReplyMessage {
    let call = PendingCall(request, delivery)
    return try await withTaskCancellationHandler {
      try await withUnsafeThrowingContinuation { continuation in
        let isAccepted = loop.perform { [pools] in
          guard !call.isCancelled else { return continuation.resume(throwing: CancellationError()) }
          call.completion = { continuation.resume(with: $0) }
          pools.submit(call)
        }
        if !isAccepted { continuation.resume(throwing: ServiceError.closed) }
      }
    } onCancel: {
      loop.perform {
        call.isCancelled = true
        call.abandon(CancellationError())
      }
    }
  }

  /// Fails the calls in flight with `unavailable`, and frees the sockets and threads. Letting go
  /// of the transport does the same.
  public func close() async {
    stop()
    await loop.waitUntilEnded()
  }

  /// Starts to accept calls on this transport's thread, under its keys.
  package func listen(on endpoint: String, handler: @escaping BusServer.Handler) async throws
    -> BusServer
  {
    try await loop.ask { [loop, keys, pools] in
      // One serves all of a context's listeners.
      if !pools.hasZAPHandler { try ZAPHandler.start(on: loop) }
      pools.hasZAPHandler = true
      return try BusServer(loop: loop, endpoint: endpoint, keys: keys, handler: handler)
    }
  }

  private func stop() {
    loop.perform { [pools] in pools.close() }
    loop.stop()
  }
}
