import CGearbusZMQ
import GearbusTestSupport
import Testing

@testable import GearbusBusZeroMQ

/// A bare socket, which keeps none of the limits that the transport keeps.
final class RawClient {
  struct Reply {
    var envelope: [String]
    var header: HeaderFrame
    var body: String
  }

  private let context: UnsafeMutableRawPointer
  private let socket: Socket

  init(of server: TestServer) throws {
    let keys = try CurveKeyPair()
    context = try #require(zmq_ctx_new())
    socket = try Socket(ZMQ_DEALER, in: context)
    try socket.set(ZMQ_CURVE_SERVERKEY, server.transport.publicKey)
    try socket.set(ZMQ_CURVE_PUBLICKEY, keys.publicKey)
    try socket.set(ZMQ_CURVE_SECRETKEY, keys.secretKey)
    socket.set(ZMQ_SNDHWM, 0)
    socket.set(ZMQ_RCVHWM, 0)
    try socket.connect(server.endpoint)
  }

  deinit {
    socket.close()
    zmq_ctx_term(context)
  }

  func send(_ frames: [String]) { socket.send(frames.map { Array($0.utf8) }) }

  func send(id: Int, _ body: String = "{}", timeout: Duration = ampleTime) {
    send(["", "GEAR/1 notes.work\nid: \(id)\ntimeout-ms: \(timeout.wholeMilliseconds)", body])
  }

  func receive() async throws -> Reply {
    var message: Socket.Message?
    _ = await waitUntil {
      message = socket.receive()
      return message != nil
    }
    let frames = try #require(message).frames
    let delimiter = try #require(frames.firstIndex(of: []))
    return Reply(
      envelope: frames[..<delimiter].map { String(decoding: $0, as: UTF8.self) },
      header: HeaderFrame(parsing: frames[delimiter + 1]),
      body: String(decoding: frames[delimiter + 2], as: UTF8.self))
  }
}
