import GearbusServiceHost

/// Waits as long as a busy room asks, says so, and tries again.
struct BusyInterceptor: ClientInterceptor {
  /// The most that one call waits in all.
  private static let patience = Duration.seconds(120)

  let warn: @Sendable (String) -> Void

  func intercept(
    _ request: RequestMessage, _ delivery: Delivery,
    next: @Sendable (RequestMessage, Delivery) async throws -> ReplyMessage
  ) async throws -> ReplyMessage {
    let timeout = delivery.deadline - .now
    var request = request
    var delivery = delivery
    var waited = Duration.zero
    while true {
      let reply = try await next(request, delivery)
      guard let wait = reply.error?.retryAfter, waited + wait <= Self.patience else { return reply }
      let seconds = Int((wait.wholeMilliseconds + 999) / 1000)
      warn("The room is busy. Trying again in \(counted(seconds, "second")).")
      try await Task.sleep(for: wait)
      waited += max(wait, .seconds(1))
      delivery.deadline = .now + timeout
      // The transport may have tried another instance before the one that was busy.
      request.headers.isRepeat = true
    }
  }
}
