import CGearbusMicroHTTPD
import Foundation
import GearbusServiceHost

/// libmicrohttpd, with an asynchronous application: a connection is suspended while it waits.
// Unchecked: `daemon` and `timeoutTask` are set once before any request, and the library's calls are thread-safe.
final class HTTPServer: @unchecked Sendable {
  private static let drainLimit = Duration.seconds(3)

  let application: any HTTPApplication
  let limits: ConnectionLimits
  let isSecure: Bool
  private var daemon: OpaquePointer?
  private var timeoutTask: Task<Void, any Error>?
  private let state = Locked((exchanges: [ObjectIdentifier: Exchange](), isStopping: false))

  /// `address` is `HOST:PORT` or `[HOST]:PORT`. With `sharesPort`, replicas can listen there too.
  init(
    address: String, tls: Certificates.Pair?, limits: ConnectionLimits, sharesPort: Bool,
    application: any HTTPApplication
  ) throws {
    self.application = application
    self.limits = limits
    isSecure = tls != nil
    guard let parts = WebAddress("http://" + address, schemes: "http"),
      let host = NetworkAddress(parts.host), let port = parts.port
    else {
      throw ServiceError(
        .invalid,
        "\(tls == nil ? "GEAR_HTTP" : "GEAR_HTTPS") must look like 127.0.0.1:7410, not \(address.quoted)."
      )
    }
    var place = sockaddr_storage()
    place.ss_family = sa_family_t(host.isV4 ? AF_INET : AF_INET6)
    withUnsafeMutableBytes(of: &place) { bytes in
      bytes.storeBytes(of: UInt16(port).bigEndian, toByteOffset: 2, as: UInt16.self)
      UnsafeMutableRawBufferPointer(rebasing: bytes[(host.isV4 ? 4 : 8)...]).copyBytes(
        from: host.bytes.suffix(host.isV4 ? 4 : 16))
    }
    // The library reads the two texts as it starts, and keeps its own copy.
    let pem = tls.map { [strdup($0.certificate), strdup($0.key)] }
    defer { for text in pem ?? [] { free(text) } }
    daemon = withUnsafeBytes(of: place) { place in
      gearbus_start_daemon(
        gearbus_listener(
          address: place.baseAddress?.assumingMemoryBound(to: sockaddr.self),
          shares_port: sharesPort ? 1 : 0,
          connection_limit: UInt32(ConnectionLimits.connectionLimit),
          idle_seconds: UInt32(limits.readTimeout.components.seconds) + 1,
          certificate: pem?[0], key: pem?[1],
          accept: { context, peer, _ in
            gearbus_result(
              peer.flatMap(NetworkAddress.init(socketAddress:)).map(
                object(context, HTTPServer.self).limits.admits) == true ? 1 : 0)
          },
          notify: { context, connection, slot, event in
            object(context, HTTPServer.self).note(
              connection, slot, hasOpened: gearbus_has_opened(event) != 0)
          },
          begin: { context, target, connection in
            object(context, HTTPServer.self).begin(
              target.map { String(cString: $0) } ?? "", on: connection)
          },
          advance: { _, _, path, method, _, part, count, slot in
            guard let exchange = slot?.pointee, let path, let method, let count else {
              return gearbus_result(0)
            }
            return gearbus_result(
              object(exchange, Exchange.self).advance(
                method: method, path: path, part: part, count: count) ? 1 : 0)
          },
          complete: { context, _, slot, _ in
            guard let exchange = slot?.pointee else { return }
            slot?.pointee = nil
            object(context, HTTPServer.self).end(object(exchange, Exchange.self))
          }, context: Unmanaged.passUnretained(self).toOpaque()))
    }
    guard daemon != nil else {
      let cause =
        errno == EADDRINUSE || errno == EACCES || errno == EADDRNOTAVAIL || tls == nil
        ? String(cString: strerror(errno)) : "the certificate or its key cannot be used"
      throw ServiceError(.unavailable, "Cannot listen on \(address): \(cause).")
    }
    timeoutTask = Task {
      while true {
        try await Task.sleep(for: .seconds(1))
        limits.closeLateConnections()
      }
    }
  }

  /// Answers the calls that have begun, ends the streams, and closes.
  func stop() async {
    timeoutTask?.cancel()
    state.withLock { $0.isStopping = true }
    let limit = MonotonicTime.now + Self.drainLimit
    while .now < limit, state.value.exchanges.values.contains(where: \.isAnswering) {
      try? await Task.sleep(for: .milliseconds(10))
    }
    // The library must not be stopped while a connection is suspended.
    for exchange in state.value.exchanges.values { exchange.abandon() }
    MHD_stop_daemon(daemon)
  }

  private func note(
    _ connection: OpaquePointer?, _ slot: UnsafeMutablePointer<UnsafeMutableRawPointer?>?,
    hasOpened: Bool
  ) {
    if hasOpened, let peer = NetworkAddress(socketAddress: gearbus_peer(connection)) {
      slot?.pointee = Unmanaged.passUnretained(
        limits.open(peer: peer, descriptor: gearbus_descriptor(connection))
      ).toOpaque()
    } else if let client = slot?.pointee {
      limits.close(object(client, ConnectionLimits.Client.self))
    }
  }

  /// The exchange is kept by `exchanges` until it ends.
  private func begin(_ target: String, on connection: OpaquePointer?) -> UnsafeMutableRawPointer? {
    guard let connection, let client = gearbus_connection_context(connection) else { return nil }
    let exchange = Exchange(
      target: target, on: connection, client: object(client, ConnectionLimits.Client.self),
      server: self)
    return state.withLock { state in
      guard !state.isStopping else { return nil }
      state.exchanges[ObjectIdentifier(exchange)] = exchange
      return Unmanaged.passUnretained(exchange).toOpaque()
    }
  }

  private func end(_ exchange: Exchange) {
    exchange.end()
    state.withLock { $0.exchanges[ObjectIdentifier(exchange)] = nil }
  }
}

/// The object behind a C callback's context.
func object<Object: AnyObject>(_ context: UnsafeMutableRawPointer?, _ type: Object.Type) -> Object {
  guard let context else { preconditionFailure("libmicrohttpd lost a callback's context") }
  return Unmanaged<Object>.fromOpaque(context).takeUnretainedValue()
}
