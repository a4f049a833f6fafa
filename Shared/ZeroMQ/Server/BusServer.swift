import CGearbusZMQ
import Foundation
import GearbusMessaging

/// A service's ROUTER socket: it admits requests, runs each as a task on the event loop, and
/// gives each at most one reply.
// Unchecked: all that varies is used only by the loop's leader.
package final class BusServer: @unchecked Sendable {
  package typealias Handler = @Sendable (IncomingRequest) async -> ReplyMessage

  /// Calls that have been accepted and whose handlers have not returned.
  package static let callLimit = 4096
  package static let callLimitPerConnection = 1024
  /// The size of those calls' requests together.
  package static let byteLimit = 128 << 20
  /// Replies that may wait for one connection. A client that reads none loses those beyond.
  private static let queuedReplyLimit: Int32 = 2048
  /// Messages taken in before the tasks get their turn.
  private static let messagesPerLook = 64
  private static let tick = Duration.milliseconds(20)

  private struct Running {
    let envelope: [[UInt8]]
    let id: String?
    let operation: String
    let deadline: MonotonicTime
    let bytes: Int
    let task: Task<Void, Never>
    /// False once a timeout or a cancellation has taken the one reply.
    var awaitsReply = true
  }

  private enum Phase { case serving, leaving, closed }

  /// Where it listens, with the port filled in.
  package let endpoint: String
  private let loop: EventLoop
  private let socket: Socket
  private let handler: Handler
  private var running: [Int: Running] = [:]
  private var callsByConnection: [[UInt8]: Int] = [:]
  private let backlog = ReplyBacklog()
  private var runningBytes = 0
  private var lastSerial = 0
  private var lastArrival = MonotonicTime.longAgo
  private var isTicking = false
  private var phase = Phase.serving

  /// For the loop's leader.
  init(loop: EventLoop, endpoint: String, keys: CurveKeyPair, handler: @escaping Handler) throws {
    try KeyReporter.start(on: loop)
    socket = try Socket(ZMQ_ROUTER, in: loop.context)
    socket.set(ZMQ_CURVE_SERVER, 1)
    try socket.set(ZMQ_CURVE_SECRETKEY, keys.secretKey)
    try socket.set(ZMQ_ZAP_DOMAIN, "gearbus")
    socket.set(ZMQ_ROUTER_MANDATORY, 1)
    socket.set(ZMQ_SNDHWM, Self.queuedReplyLimit)
    socket.set(ZMQ_RCVHWM, 256)
    socket.set(ZMQ_BACKLOG, 1024)
    socket.set(ZMQ_HANDSHAKE_IVL, 10_000)
    socket.set(ZMQ_TCP_KEEPALIVE, 1)
    // The last replies still have to leave when the process is stopping.
    socket.set(ZMQ_LINGER, 1000)
    (self.endpoint, self.loop, self.handler) = (try socket.bind(endpoint), loop, handler)
    loop.watch(socket) { self.takeMessages() }
  }

  /// Tells clients to go elsewhere, serves those that have not heard yet, and returns once every
  /// accepted call has been answered or `limit` has passed. `onClosed` runs when it takes no more.
  package func drain(within limit: Duration, onClosed: () -> Void) async {
    let start = MonotonicTime.now
    loop.perform { self.phase = .leaving }
    // A client that resolved this instance just before it deregistered is still on its way.
    await wait { now in
      now - max(start, self.lastArrival) > .milliseconds(150) || now - start > .seconds(1)
    }
    loop.perform { self.phase = .closed }
    onClosed()
    await wait { now in self.running.isEmpty || now - start > limit }
  }

  private func wait(until isDone: @escaping @Sendable (MonotonicTime) -> Bool) async {
    while (try? await loop.ask({ isDone(.now) })) == false {
      guard (try? await Task.sleep(for: Self.tick)) != nil else { return }
    }
  }

  private func takeMessages() {
    for _ in 0..<Self.messagesPerLook {
      guard let message = socket.receive(readsPeer: true) else { return }
      take(RoutedMessage(message))
    }
    socket.needsLook = true
  }

  private func take(_ message: RoutedMessage) {
    let (envelope, id) = (message.envelope, message.header.id)
    switch message.header.subject {
    case Control.heartbeat:
      send(ReplyMessage(status: .ok, body: Array("{}".utf8)), to: envelope, id: nil)
    case Control.cancel:
      guard let id,
        let serial = running.first(where: { $1.id == id && $1.envelope == envelope })?.key
      else { return }
      abandon(serial)
    default:
      do {
        lastArrival = .now
        let request = try message.request(at: lastArrival)
        if let refusal = refusal(for: message) {
          return send(ReplyMessage(refusal), to: envelope, id: id, wasStarted: false)
        }
        start(request, from: message)
      } catch {
        send(ReplyMessage(error), to: envelope, id: id)
      }
    }
  }

  private func refusal(for message: RoutedMessage) -> ServiceError? {
    if phase == .closed { return ServiceError(.unavailable, "This instance is stopping.") }
    if callsByConnection[message.envelope[0], default: 0] >= Self.callLimitPerConnection {
      return ServiceError(
        .rateLimited, "A connection may have \(Self.callLimitPerConnection) calls in flight.")
    }
    if backlog.isFull(for: message.envelope[0]) {
      return ServiceError(
        .rateLimited, "This connection has to read its replies before it makes more calls.")
    }
    guard running.count >= Self.callLimit || runningBytes + message.bytes > Self.byteLimit else {
      return nil
    }
    return ServiceError(.rateLimited, "The service has too many calls in flight. Try again soon.")
  }

  private func start(_ request: IncomingRequest, from message: RoutedMessage) {
    lastSerial += 1
    let serial = lastSerial
    let task = Task(executorPreference: loop) {
      let reply = await self.handler(request)
      self.loop.perform { self.finish(serial, with: reply) }
    }
    running[serial] = Running(
      envelope: message.envelope, id: message.header.id, operation: request.message.operation,
      deadline: request.deadline, bytes: message.bytes, task: task)
    callsByConnection[message.envelope[0], default: 0] += 1
    runningBytes += message.bytes
    if !isTicking { scheduleTick() }
  }

  private func finish(_ serial: Int, with reply: ReplyMessage) {
    guard let call = running.removeValue(forKey: serial) else { return }
    if call.awaitsReply { send(reply, to: call.envelope, id: call.id) }
    runningBytes -= call.bytes
    let left = callsByConnection[call.envelope[0], default: 1] - 1
    callsByConnection[call.envelope[0]] = left > 0 ? left : nil
  }

  /// The call keeps its place until its handler returns, so abandoned work cannot pile up unseen.
  private func abandon(_ serial: Int) {
    running[serial]?.awaitsReply = false
    running[serial]?.task.cancel()
  }

  private func scheduleTick() {
    isTicking = true
    let now = MonotonicTime.now
    // Long polls alone should not keep an idle service awake.
    let nearest = running.values.lazy.filter(\.awaitsReply).map(\.deadline).min() ?? now
    let isQuiet = now - lastArrival > .milliseconds(100) && nearest - now > .milliseconds(200)
    loop.schedule(at: now + (isQuiet ? .milliseconds(100) : Self.tick)) { self.expireCalls() }
  }

  private func expireCalls() {
    isTicking = false
    let now = MonotonicTime.now
    for (serial, call) in running where call.awaitsReply && call.deadline <= now {
      send(ReplyMessage(.timedOut(call.operation)), to: call.envelope, id: call.id)
      abandon(serial)
    }
    if !running.isEmpty { scheduleTick() }
  }

  private func send(
    _ reply: ReplyMessage, to envelope: [[UInt8]], id: String?, wasStarted: Bool = true
  ) {
    var header = HeaderFrame(subject: reply.status.rawValue, id: id)
    if phase != .serving { header.headers[lowerCased: Control.draining] = "1" }
    if !wasStarted { header.headers[lowerCased: Control.notStarted] = "1" }
    let bytes = reply.attachments.reduce(reply.body.count) { $0 + $1.count }
    let receipt = bytes > ReplyBacklog.uncountedBytes ? backlog.add(bytes, for: envelope[0]) : nil
    guard receipt != nil || bytes <= ReplyBacklog.uncountedBytes else {
      let error = ServiceError(
        .unavailable, "The reply was dropped: this connection has not read its earlier ones.")
      return send(ReplyMessage(error), to: envelope, id: id)
    }
    socket.send(
      envelope + [header.encoded, reply.body], attachments: reply.attachments, receipt: receipt)
  }
}
