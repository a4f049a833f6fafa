import GearbusMessaging

/// One call on its way, through as many attempts as it takes. Only the loop's leader uses it.
// Unchecked: other threads only hand it to the leader.
final class PendingCall: @unchecked Sendable {
  static let attemptLimit = 4

  private(set) var request: RequestMessage
  let delivery: Delivery
  /// Taken by whichever comes first of reply, deadline and cancellation.
  var completion: ((Result<ReplyMessage, any Error>) -> Void)?
  var isCancelled = false
  /// The instance that has it now, and its id there.
  var assignment: (peer: Peer, id: Int)?
  var attempts = 0
  /// The instances that have refused or failed it.
  var failedAt: [ObjectIdentifier] = []
  var waitingSince = MonotonicTime.longAgo

  init(_ request: RequestMessage, _ delivery: Delivery) {
    self.request = request
    self.delivery = delivery
  }

  var isFinished: Bool { completion == nil }

  /// An attempt has ended without saying whether the write happened.
  func markAsRepeat() {
    if request.headers.idempotencyKey != nil { request.headers.isRepeat = true }
  }

  func finish(_ result: Result<ReplyMessage, any Error>) {
    let completion = completion
    self.completion = nil
    completion?(result)
  }

  /// Ends the call here, and tells the instance to stop working on it.
  func abandon(_ error: any Error) {
    if let assignment { assignment.peer.withdraw(assignment.id) }
    finish(.failure(error))
  }
}
