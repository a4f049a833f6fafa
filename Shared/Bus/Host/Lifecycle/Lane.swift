import Dispatch
import GearbusBusClient

/// A few threads and a bounded queue, for work that blocks or takes long: SQL, hashing, drawing.
/// Each kind gets a lane of its own, so that a flood of one delays no other.
public final class Lane: Sendable {
  private typealias Work = @Sendable (_ worker: Int) -> Void

  private struct State {
    var idle: [Int]
    /// One for each priority, the highest first.
    var queues: [ArraySlice<Work>] = Priority.allCases.map { _ in [] }
    var backlog: Backlog
  }

  /// Which waiting work goes first.
  package enum Priority: Int, CaseIterable, Sendable { case high, raised, normal }

  private let workers: [DispatchQueue]
  private let state: Locked<State>

  /// Makes a lane that runs up to `width` pieces of work at once. When `queueLimit` are waiting,
  /// or so many that a call's deadline would pass before its turn, it is refused with
  /// `rate-limited` and a time to come back. That error names the lane by `name`.
  public init(_ name: String, width: Int = 1, queueLimit: Int = 256) {
    workers = (0..<max(1, width)).map { DispatchQueue(label: "gearbus.\(name).\($0)") }
    state = Locked(
      State(idle: workers.indices.reversed(), backlog: Backlog(for: name, limit: queueLimit)))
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
  package func runOnWorker<Value: Sendable>(
    priority: Priority = .normal, _ work: @escaping @Sendable (Int) throws -> Value
  ) async throws -> Value {
    let scope = CallScope.current
    let isCancelled = Locked(false)
    return try await withTaskCancellationHandler {
      try await withCheckedThrowingContinuation { continuation in
        let refusal = submit(priority, by: scope?.deadline) { [self] worker in
          let start = MonotonicTime.now
          guard !isCancelled.value, scope.map({ $0.deadline > start }) ?? true else {
            return continuation.resume(throwing: CancellationError())
          }
          continuation.resume(
            with: Result { try CallScope.$current.withValue(scope) { try work(worker) } })
          state.withLock { $0.backlog.note(.now - start) }
        }
        if let refusal { continuation.resume(throwing: refusal) }
      }
    } onCancel: {
      isCancelled.withLock { $0 = true }
    }
  }

  package var waitingCount: Int { state.withLock { $0.queues.reduce(0) { $0 + $1.count } } }

  /// Runs work that nobody waits for. It is never refused.
  package func post(_ work: @escaping @Sendable (Int) -> Void) {
    let worker = state.withLock { state in
      if state.idle.isEmpty { state.queues[Priority.normal.rawValue].append(work) }
      return state.idle.popLast()
    }
    if let worker { start(work, on: worker) }
  }

  /// The error for work that cannot wait its turn, if this is such work.
  private func submit(_ priority: Priority, by deadline: MonotonicTime?, _ work: @escaping Work)
    -> ServiceError?
  {
    let (worker, refusal): (Int?, ServiceError?) = state.withLock { state in
      if let worker = state.idle.popLast() { return (worker, nil) }
      let ahead = state.queues[...priority.rawValue].reduce(0) { $0 + $1.count }
      let refusal = state.backlog.refusal(behind: ahead, workers: workers.count, by: deadline)
      if refusal == nil { state.queues[priority.rawValue].append(work) }
      return (nil, refusal)
    }
    if let worker { start(work, on: worker) }
    return refusal
  }

  private func start(_ work: @escaping Work, on worker: Int) {
    workers[worker].async {
      work(worker)
      while let next = self.nextWork(for: worker) { next(worker) }
    }
  }

  private func nextWork(for worker: Int) -> Work? {
    state.withLock { state in
      guard let first = state.queues.firstIndex(where: { !$0.isEmpty }) else {
        state.idle.append(worker)
        return nil
      }
      // A slice would keep what it drops, and with it the finished request.
      let start = state.queues[first].startIndex
      let work = state.queues[first][start]
      state.queues[first][start] = { _ in }
      state.queues[first].removeFirst()
      if state.queues[first].isEmpty { state.queues[first] = [] }
      return work
    }
  }
}
