import CGearbusZMQ

/// Answers libzmq's authentication requests. It admits every CURVE client, and makes the client's
/// public key the connection's `User-Id`, from which each call learns who is at the other end.
enum ZAPHandler {
  static func start(on loop: EventLoop) throws {
    let socket = try Socket(ZMQ_REP, in: loop.context)
    try socket.bind("inproc://zeromq.zap.01")
    loop.watch(socket) {
      while let request = socket.receive()?.frames {
        // Version, request id, domain, address, routing id, mechanism, key.
        let key =
          request.count == 7 && request[5] == Array("CURVE".utf8)
          ? CurveKeyPair.z85(request[6]) : nil
        socket.send([
          Array("1.0".utf8), request.dropFirst().first ?? [],
          Array((key == nil ? "400" : "200").utf8),
          [], Array((key ?? "").utf8), [],
        ])
      }
    }
  }
}
