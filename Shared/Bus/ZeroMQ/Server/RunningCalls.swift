import GearbusMessaging

/// A call that a server has accepted. For the loop's leader.
// Unchecked: its task only hands it back to the leader.
final class RunningCall: @unchecked Sendable {
  let connection: ClientConnection
  let address: ReturnAddress
  let request: IncomingRequest
  let bytes: Int
  var task: Task<Void, Never>?
  /// False once a timeout or a cancellation has taken the one reply.
  private(set) var awaitsReply = true
  fileprivate var position = 0

  init(connection: ClientConnection, address: ReturnAddress, request: IncomingRequest, bytes: Int) {
    self.connection = connection
    self.address = address
    self.request = request
    self.bytes = bytes
  }

  /// The call keeps its place until its handler returns, so abandoned work cannot pile up unseen.
  func abandon() {
    awaitsReply = false
    task?.cancel()
  }
}

/// The calls whose handlers have not returned, in no order.
struct RunningCalls {
  private(set) var all: [RunningCall] = []
  /// The size of their requests together.
  private(set) var bytes = 0

  mutating func add(_ call: RunningCall) {
    call.position = all.count
    all.append(call)
    bytes += call.bytes
    call.connection.calls += 1
  }

  mutating func remove(_ call: RunningCall) {
    let last = all.removeLast()
    if last !== call {
      all[call.position] = last
      last.position = call.position
    }
    bytes -= call.bytes
    call.connection.calls -= 1
    call.task = nil
  }
}
