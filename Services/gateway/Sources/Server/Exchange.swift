import CGearbusMicroHTTPD
import Foundation
import GearbusServiceHost

/// One request, from its first line to the end of its response. libmicrohttpd's thread and the
/// application's task meet here, and whichever has to wait for the other is suspended.
// Unchecked: `connection` is used by other threads only to resume it, under the lock, while it is suspended.
final class Exchange: @unchecked Sendable {
  private enum Phase { case new, askingForBody, reading, answering, sending, over }

  private struct State {
    var phase = Phase.new
    var isSuspended = false
    var request: HTTPRequest?
    var task: Task<Void, Never>?
    var response: HTTPResponse?
    /// A body's bytes on their way in, and later on their way out.
    var incoming: [UInt8] = []
    var outgoing: ArraySlice<UInt8> = []
    var streamsBody = false
    var bodyBytes = 0
    var reservedBytes = 0
    /// How the response's stream ended, as the library wants to be told.
    var streamEnd: Int?
    /// The task, while it waits for a part or for room.
    var waiter: Latch<Void>?
  }

  private static let bufferBytes = StoredFile.chunkBytes

  private let target: String
  private let connection: OpaquePointer
  private let client: ConnectionLimits.Client
  private let server: HTTPServer
  private let state = Locked(State())

  init(
    target: String, on connection: OpaquePointer, client: ConnectionLimits.Client,
    server: HTTPServer
  ) {
    self.target = target
    self.connection = connection
    self.client = client
    self.server = server
  }

  /// Whether a call is under way whose reply is worth waiting for.
  var isAnswering: Bool {
    state.withLock {
      $0.phase == .answering || ($0.phase == .sending && $0.response?.stream == nil)
    }
  }

  /// Called once with the header, then for each part of the body, at its end, and on resuming.
  /// False closes the connection.
  func advance(
    method: UnsafePointer<CChar>, path: UnsafePointer<CChar>, part: UnsafePointer<CChar>?,
    count: UnsafeMutablePointer<Int>
  ) -> Bool {
    state.withLock { state in
      switch state.phase {
      case .new:
        return begin(
          HTTPRequest(
            method: String(cString: method), path: String(cString: path), peer: client.peer,
            isSecure: server.isSecure), &state)
      case .askingForBody:
        guard state.response == nil else { return send(&state) }
        state.phase = .reading
        return true
      case .reading where count.pointee > 0:
        defer { count.pointee = 0 }
        return take(UnsafeRawBufferPointer(start: part, count: count.pointee), &state)
      case .reading:
        state.phase = .answering
        client.deadline.withLock { $0 = nil }
        if state.response != nil { return send(&state) }
        if state.streamsBody { wakeTask(&state) } else { start(&state) }
        return suspend(&state)
      case .answering: return send(&state)
      case .sending, .over: return false
      }
    }
  }

  /// The connection is done with it, whether or not it was answered.
  func end() {
    abandon()
    client.deadline.withLock { $0 = .now + server.limits.readTimeout }
  }

  func abandon() {
    let task = state.withLock { state in
      if state.reservedBytes > 0 { server.limits.reserve(bytes: -state.reservedBytes) }
      state.phase = .over
      state.reservedBytes = 0
      state.streamEnd = -2
      resume(&state)
      defer {
        state.task = nil
        state.response = nil
        state.request = nil
      }
      return state.task
    }
    task?.cancel()
  }

  // MARK: The request

  private func begin(_ given: HTTPRequest, _ state: inout State) -> Bool {
    var request = given
    if let mark = target.utf8.firstIndex(of: UInt8(ascii: "?")) {
      request.query = String(target[mark...].dropFirst())
    }
    withUnsafeMutablePointer(to: &request.headers) { headers in
      gearbus_each_header(
        connection,
        { headers, _, name, value in
          guard let headers = headers?.assumingMemoryBound(to: [String: String].self), let name,
            let value
          else { return gearbus_result(1) }
          let key = String(cString: name).matchKey
          let text = String(cString: value)
          if let earlier = headers.pointee.updateValue(text, forKey: key) {
            headers.pointee[key] = earlier + (key == "cookie" ? "; " : ", ") + text
          }
          return gearbus_result(1)
        }, headers)
    }
    state.request = request
    state.streamsBody = server.application.streamsBody(of: request)
    state.phase = .reading
    client.deadline.withLock { $0 = .now + server.limits.readTimeout }
    guard request.headers["content-length"].flatMap({ Int($0) }) ?? 0 <= limit(state) else {
      state.response = HTTPResponse(tooLarge(state))
      return send(&state)
    }
    guard state.streamsBody else { return true }
    // The application may refuse before any of the body is sent.
    state.phase = .askingForBody
    start(&state)
    return suspend(&state)
  }

  private func limit(_ state: State) -> Int {
    state.streamsBody ? Int(StoredFile.sizeLimit) : Limits.messageBytes
  }
  private func tooLarge(_ state: State) -> ServiceError {
    ServiceError(.tooLarge, "The request's body may be \(limit(state)) bytes.")
  }

  /// A response cannot be sent in the middle of a body, so after a refusal the rest is dropped.
  private func take(_ part: UnsafeRawBufferPointer, _ state: inout State) -> Bool {
    state.bodyBytes += part.count
    let credit = Duration.seconds(1) * part.count / ConnectionLimits.slowestBytesPerSecond
    client.deadline.withLock {
      $0 = min(($0 ?? .now + server.limits.readTimeout) + credit, .now + server.limits.readTimeout)
    }
    guard state.response == nil else {
      return state.bodyBytes <= limit(state) + Limits.messageBytes
    }
    guard state.bodyBytes <= limit(state),
      state.streamsBody || server.limits.reserve(bytes: part.count)
    else {
      let busy = ServiceError.busy("The gateway is taking too many large requests. Try again soon.")
      state.response = HTTPResponse(state.bodyBytes <= limit(state) ? busy : tooLarge(state))
      state.incoming = []
      return true
    }
    state.incoming += part
    if !state.streamsBody { state.reservedBytes += part.count }
    guard state.streamsBody, state.incoming.count >= Self.bufferBytes else { return true }
    client.deadline.withLock { $0 = nil }
    wakeTask(&state)
    return suspend(&state)
  }

  @Sendable private func nextPart() async throws -> [UInt8]? {
    try await when { state in
      defer { if state.phase != .answering { resume(&state) } }
      guard state.incoming.count >= Self.bufferBytes || state.phase == .answering else {
        return nil
      }
      let part = Array(state.incoming.prefix(Self.bufferBytes))
      state.incoming.removeFirst(part.count)
      return .some(part.isEmpty ? nil : part)
    }
  }

  private func start(_ state: inout State) {
    guard var request = state.request else { return }
    if state.streamsBody {
      request.nextPart = nextPart
    } else {
      request.body = state.incoming
      state.incoming = []
    }
    state.task = Task(executorPreference: server.application.executor) { [self, request] in
      let response = await server.application.respond(to: request)
      self.state.withLock { state in
        guard state.phase != .over else { return }
        state.response = state.response ?? response
        resume(&state)
      }
      guard let stream = response.stream, request.method != "HEAD" else { return }
      let isWhole = (try? await stream(write)) != nil
      self.state.withLock { state in
        state.streamEnd = state.streamEnd ?? (isWhole ? -1 : -2)
        resume(&state)
      }
    }
  }

  // MARK: The response

  private func send(_ state: inout State) -> Bool {
    guard let response = state.response else { return suspend(&state) }
    state.phase = .sending
    client.deadline.withLock { $0 = nil }
    let reply =
      response.stream == nil
      ? gearbus_response(response.body, response.body.count)
      : MHD_create_response_from_callback(
        .max, 1 << 16,
        { context, _, buffer, room in object(context, Exchange.self).fill(buffer, room: room) },
        Unmanaged.passRetained(self).toOpaque(),
        { context in Unmanaged.passUnretained(object(context, Exchange.self)).release() })
    guard let reply else { return false }
    defer { MHD_destroy_response(reply) }
    state.response?.body = []
    // The library refuses a value that holds a line break.
    for (name, value) in response.allHeaders { MHD_add_response_header(reply, name, value) }
    return MHD_queue_response(connection, UInt32(response.status), reply) == gearbus_result(1)
  }

  private func fill(_ buffer: UnsafeMutablePointer<CChar>?, room: Int) -> Int {
    state.withLock { state in
      guard !state.outgoing.isEmpty, state.phase != .over else {
        return state.streamEnd ?? (suspend(&state) ? 0 : -2)
      }
      let part = state.outgoing.prefix(room)
      UnsafeMutableRawBufferPointer(start: buffer, count: room).copyBytes(from: part)
      state.outgoing.removeFirst(part.count)
      if state.outgoing.isEmpty { wakeTask(&state) }
      return part.count
    }
  }

  /// Waits until the last part has left, so that a slow reader holds one part and no more.
  @Sendable private func write(_ bytes: [UInt8]) async throws {
    try await when { state -> Void? in
      guard state.outgoing.isEmpty else { return nil }
      state.outgoing = bytes[...]
      if state.phase == .sending { resume(&state) }
      return ()
    }
  }

  // MARK: Waiting

  private func when<Value>(_ attempt: (inout State) -> Value?) async throws -> Value {
    while true {
      let latch = Latch<Void>()
      let value = try state.withLock { state in
        guard state.phase != .over else { throw CancellationError() }
        state.waiter = latch
        return attempt(&state)
      }
      if let value { return value }
      try await latch.wait()
    }
  }

  private func wakeTask(_ state: inout State) { state.waiter?.open(()) }

  private func suspend(_ state: inout State) -> Bool {
    guard state.phase != .over else { return false }
    if !state.isSuspended { MHD_suspend_connection(connection) }
    state.isSuspended = true
    return true
  }

  private func resume(_ state: inout State) {
    if state.isSuspended { MHD_resume_connection(connection) }
    state.isSuspended = false
  }
}
