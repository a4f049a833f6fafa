import Dispatch
import GearbusBusClient

/// A few threads and a bounded queue, for work that blocks or takes long: SQL, hashing, drawing.
/// Each kind gets a lane of its own, so that a flood of one delays no other.
public final class Lane: Sendable {
  private typealias Work = @Sendable (_ worker: Int) -> Void

  private struct State {
    var idle: [Int]
    var queue: ArraySlice<Work> = []
  }

  private let name: String
  private let queueLimit: Int
  private let workers: [DispatchQueue]
  private let state: Locked<State>

  /// Makes a lane that runs up to `width` pieces of work at once. When `queueLimit` are waiting,
  /// more is refused with `rate-limited`. That error names the lane by `name`.
  public init(_ name: String, width: Int = 1, queueLimit: Int = 256) {
    self.name = name
    self.queueLimit = queueLimit
    workers = (0..<max(1, width)).map { DispatchQueue(label: "gearbus.\(name).\($0)") }
    state = Locked(State(idle: workers.indices.reversed()))
  }

  /// Runs the work on one of the lane's threads, and returns its result. If the call is cancelled
  /// or runs out of time while it waits, the work is not started and this throws
  /// `CancellationError`.
  public func run<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws
    -> Value
  {
    try await runOnWorker { _ in try work() }
  }

  /// As `run`, and tells the work which worker it has, from 0. No two have the same at once.
  package func runOnWorker<Value: Sendable>(_ work: @escaping @Sendable (Int) throws -> Value)
    async throws -> Value
  {
    let scope = CallScope.current
    let isCancelled = Locked(false)
    return try await withTaskCancellationHandler {
      try await withCheckedThrowingContinuation { continuation in
        let isAccepted = submit { worker in
          guard !isCancelled.value, scope.map({ $0.deadline > .now }) ?? true else {
            return continuation.resume(throwing: CancellationError())
          }
          continuation.resume(
            with: Result { try CallScope.$current.withValue(scope) { try work(worker) } })
        }
        guard !isAccepted else { return }
        continuation.resume(
          throwing: ServiceError(
            .rateLimited, "Too many calls are waiting for \(name). Try again soon."))
      }
    } onCancel: {
      isCancelled.withLock { $0 = true }
    }
  }

  private func submit(_ work: @escaping Work) -> Bool {
    let (isAccepted, worker): (Bool, Int?) = state.withLock { state in
      if let worker = state.idle.popLast() { return (true, worker) }
      guard state.queue.count < queueLimit else { return (false, nil) }
      state.queue.append(work)
      return (true, nil)
    }
    if let worker {
      workers[worker].async {
        work(worker)
        while let next = self.nextWork(for: worker) { next(worker) }
      }
    }
    return isAccepted
  }

  private func nextWork(for worker: Int) -> Work? {
    state.withLock { state in
      guard let work = state.queue.first else {
        state.queue = []
        state.idle.append(worker)
        return nil
      }
      // A slice would keep what it drops, and with it the finished request.
      state.queue[state.queue.startIndex] = { _ in }
      state.queue.removeFirst()
      return work
    }
  }
}
