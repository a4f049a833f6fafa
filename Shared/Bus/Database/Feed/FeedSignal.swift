import GearbusBusHost

/// Wakes long polls when the feed grows. A waiting poll holds no connection.
///
/// Users' polls are woken a few at a time, so that hundreds of them take a bounded share of the
/// machine and do not hold up the next write. Each then gets all that it has missed in one reply.
final class FeedSignal: Sendable {
  private static let wakesPerTurn = 2
  private static let turn = Duration.milliseconds(4)

  private struct Waiter {
    let beyond: Int64
    let isPaced: Bool
    let woken = Latch<Void>()
  }

  private struct State {
    var head: Int64 = 0
    /// The longest waiting first.
    var waiters: [Waiter] = []
    /// Opens when a paced waiter may be due.
    var news = Latch<Void>()

    mutating func takeDue(isPaced: Bool, most: Int = .max) -> [Waiter] {
      var due = [Waiter]()
      waiters.removeAll { [head] waiter in
        guard due.count < most, waiter.isPaced == isPaced, waiter.beyond < head else {
          return false
        }
        due.append(waiter)
        return true
      }
      return due
    }
  }

  private let state = Locked(State())

  var hasWaiters: Bool { state.withLock { !$0.waiters.isEmpty } }

  func advance(to head: Int64) { wake { $0.head = max($0.head, head) } }

  /// With -1 it only waits for its turn.
  func wait(beyond head: Int64, isPaced: Bool) async throws {
    let waiter = Waiter(beyond: head, isPaced: isPaced)
    wake { $0.waiters.append(waiter) }
    do {
      try await waiter.woken.wait()
    } catch {
      state.withLock { $0.waiters.removeAll { $0.woken === waiter.woken } }
      throw error
    }
  }

  /// Runs for the life of the instance.
  func pace() async throws {
    while true {
      let (due, news) = state.withLock { state in
        state.news = Latch()
        return (state.takeDue(isPaced: true, most: Self.wakesPerTurn), state.news)
      }
      for waiter in due { waiter.woken.open(()) }
      if due.isEmpty { try await news.wait() } else { try await Task.sleep(for: Self.turn) }
    }
  }

  private func wake(after change: (inout State) -> Void) {
    let latches = state.withLock { state in
      change(&state)
      let isAnyDue = state.waiters.contains { $0.isPaced && $0.beyond < state.head }
      return state.takeDue(isPaced: false).map(\.woken) + (isAnyDue ? [state.news] : [])
    }
    for latch in latches { latch.open(()) }
  }
}
