import GearbusMessaging

/// Messages between a client and a server that are not calls. They have a header and no body.
enum Control {
  /// Answered at once with `ok` and no id. libzmq's own heartbeat can abort the process.
  static let heartbeat = "bus.heartbeat"
  /// Stops the call with this id on this connection. It has no answer, and then nor has the call.
  static let cancel = "bus.cancel"

  /// A reply header: the instance is stopping, and should get no more calls.
  static let draining = "draining"
  /// A reply header: the call was refused before it started, so another instance may take it.
  static let notStarted = "not-started"

  static func frames(_ subject: String, id: String? = nil) -> [[UInt8]] {
    [[], HeaderFrame(subject: subject, id: id).encoded]
  }
}
