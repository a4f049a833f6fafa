import CGearbusMicroHTTPD
import Foundation
import GearbusServiceHost

struct HTTPRequest: Sendable {
  var method: String
  var path: String
}

struct HTTPResponse: Sendable {
  var status: Int
  var headers: [String: String] = [:]
  /// JSON.
  var body: [UInt8]
}

/// libmicrohttpd, with an asynchronous handler: a connection is suspended while its task runs.
// Unchecked: `daemon` is set once before any request, and libmicrohttpd's calls are thread-safe.
final class HTTPServer: @unchecked Sendable {
  typealias Handler = @Sendable (HTTPRequest) async -> HTTPResponse

  private static let connectionLimit: UInt32 = 1000
  private static let idleSeconds: UInt32 = 30

  /// One request, from its header to its response.
  // Unchecked: other threads only set `response` and call `MHD_resume_connection`, which is safe.
  private final class Exchange: @unchecked Sendable {
    let connection: OpaquePointer
    let response = Locked<HTTPResponse?>(nil)
    var bodyBytes = 0

    init(connection: OpaquePointer) { self.connection = connection }
  }

  private let handler: Handler
  private var daemon: OpaquePointer?
  /// libmicrohttpd must not be stopped while a connection is suspended.
  private let state = Locked((suspended: 0, isStopping: false))

  /// `address` is `HOST:PORT` with an IPv4 host. With `sharesPort`, replicas can listen there too.
  init(address: String, sharesPort: Bool, handler: @escaping Handler) throws {
    self.handler = handler
    var socketAddress = sockaddr_in()
    let parts = address.split(separator: ":").map(String.init)
    guard parts.count == 2, let port = UInt16(parts[1]),
      inet_pton(AF_INET, parts[0], &socketAddress.sin_addr) == 1
    else {
      throw ServiceError(
        .invalid, "GEAR_HTTP must look like 127.0.0.1:7410, not \(address.quoted).")
    }
    (socketAddress.sin_family, socketAddress.sin_port) = (sa_family_t(AF_INET), port.bigEndian)
    daemon = withUnsafeBytes(of: socketAddress) { bytes in
      gearbus_start_daemon(
        bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self), sharesPort ? 1 : 0,
        Self.connectionLimit, Self.idleSeconds,
        { context, connection, path, method, _, _, uploadSize, slot in
          guard let context, let connection, let path, let method, let uploadSize, let slot else {
            return .hangUp
          }
          let request = HTTPRequest(method: String(cString: method), path: String(cString: path))
          return Unmanaged<HTTPServer>.fromOpaque(context).takeUnretainedValue()
            .advance(request, on: connection, bodyPart: uploadSize, slot: slot)
        },
        { _, _, slot, _ in
          if let exchange = slot?.pointee { Unmanaged<Exchange>.fromOpaque(exchange).release() }
        }, Unmanaged.passUnretained(self).toOpaque())
    }
    guard daemon != nil else {
      throw ServiceError(
        .unavailable, "Cannot listen on \(address): \(String(cString: strerror(errno))).")
    }
  }

  /// Answers the requests that have begun, and closes.
  func stop() async {
    state.withLock { $0.isStopping = true }
    while state.withLock({ $0.suspended > 0 }) {
      guard (try? await Task.sleep(for: .milliseconds(10))) != nil else { return }
    }
    MHD_stop_daemon(daemon)
  }

  /// Called once with the header, then for each part of a body, at the end, and on resuming.
  private func advance(
    _ request: HTTPRequest, on connection: OpaquePointer, bodyPart: UnsafeMutablePointer<Int>,
    slot: UnsafeMutablePointer<UnsafeMutableRawPointer?>
  ) -> MHD_Result {
    guard let stored = slot.pointee else {
      slot.pointee = Unmanaged.passRetained(Exchange(connection: connection)).toOpaque()
      return .goOn
    }
    let exchange = Unmanaged<Exchange>.fromOpaque(stored).takeUnretainedValue()
    if let response = exchange.response.value { return queue(response, on: connection) }
    // No route takes a body, so one is dropped as it comes.
    guard bodyPart.pointee == 0 else {
      exchange.bodyBytes += bodyPart.pointee
      bodyPart.pointee = 0
      return exchange.bodyBytes <= Limits.messageBytes ? .goOn : .hangUp
    }
    let isAccepted = state.withLock { state in
      if !state.isStopping { state.suspended += 1 }
      return !state.isStopping
    }
    guard isAccepted else { return .hangUp }
    MHD_suspend_connection(connection)
    Task {
      let response = await handler(request)
      exchange.response.withLock { $0 = response }
      MHD_resume_connection(exchange.connection)
      state.withLock { $0.suspended -= 1 }
    }
    return .goOn
  }

  private func queue(_ response: HTTPResponse, on connection: OpaquePointer) -> MHD_Result {
    guard let reply = gearbus_response(response.body, response.body.count) else { return .hangUp }
    defer { MHD_destroy_response(reply) }
    let standard = [
      "Content-Type": "application/json", "Cache-Control": "no-store",
      "X-Content-Type-Options": "nosniff",
    ]
    for (name, value) in standard.merging(response.headers, uniquingKeysWith: { $1 }) {
      MHD_add_response_header(reply, name, value)
    }
    return MHD_queue_response(connection, UInt32(response.status), reply)
  }
}

extension MHD_Result {
  fileprivate static var goOn: MHD_Result { gearbus_result(1) }
  fileprivate static var hangUp: MHD_Result { gearbus_result(0) }
}
