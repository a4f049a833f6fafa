import GearbusMessaging

/// One timer that stands for the nearest of many deadlines. For the loop's leader.
final class DeadlineTimer {
  private var due: MonotonicTime?

  /// Does nothing if it will fire by then already.
  func set(by time: MonotonicTime, on loop: EventLoop, action: @escaping () -> Void) {
    if let due, due <= time { return }
    due = time
    loop.schedule(at: time) { [self] in
      guard due == time else { return }
      due = nil
      action()
    }
  }
}
