import GearbusBusHost

/// Runs a database's writes one after another. Those that are waiting share one commit, each under
/// its own savepoint, so a sync serves many. None is answered before that sync.
// Unchecked: the connection is used only on the lane, which has one worker.
final class Writer: @unchecked Sendable {
  private struct Job: Sendable {
    let scope = CallScope.current
    let sharesCommit: Bool
    let isCancelled: Locked<Bool>
    /// Does the work, and gives the function that answers with its result.
    let run: @Sendable (Transaction) throws -> () -> Void
    let fail: @Sendable (any Error) -> Void

    var isWanted: Bool { !isCancelled.value && scope.map { $0.deadline > .now } ?? true }
  }

  private static let queueLimit = 2048
  /// PostgreSQL slows down for everybody past 64 savepoints in a transaction.
  private static let jobsPerCommit = 48
  /// No more are taken in once the first has waited this long for its commit.
  private static let gatheringLimit = Duration.milliseconds(20)

  private let lane: Lane
  private let connection: any Connection
  private let now: @Sendable () -> Timestamp
  private let feedSignal: FeedSignal
  private let waiting = Locked([Job]())

  init(
    on lane: Lane, connection: any Connection, now: @escaping @Sendable () -> Timestamp,
    feedSignal: FeedSignal
  ) {
    self.lane = lane
    self.connection = connection
    self.now = now
    self.feedSignal = feedSignal
  }

  var waitingCount: Int { waiting.withLock { $0.count } }

  /// Long work should not share a commit, since the others would wait for its end.
  func write<Value: Sendable>(
    sharesCommit: Bool, _ body: @escaping @Sendable (Transaction) throws -> Value
  ) async throws -> Value {
    let isCancelled = Locked(false)
    return try await withTaskCancellationHandler {
      try await withCheckedThrowingContinuation { continuation in
        let job = Job(sharesCommit: sharesCommit, isCancelled: isCancelled) {
          let value = try body($0)
          return { continuation.resume(returning: value) }
        } fail: {
          continuation.resume(throwing: $0)
        }
        let isAccepted = waiting.withLock { waiting in
          guard waiting.count < Self.queueLimit else { return false }
          waiting.append(job)
          return true
        }
        guard isAccepted else {
          return job.fail(
            ServiceError.busy("Too many calls are waiting for the database. Try again soon."))
        }
        lane.post { [self] _ in commitWaiting() }
      }
    } onCancel: {
      isCancelled.withLock { $0 = true }
    }
  }

  private func commitWaiting() {
    guard let first = nextJob(toShare: false) else { return }
    let commit = Commit()
    var jobs = [first]
    var answers = [() -> Void]()
    do {
      defer { connection.rollBack() }
      try CallScope.$current.withValue(first.scope) { try connection.begin(writes: true) }
      let end = MonotonicTime.now + Self.gatheringLimit
      answers.append(try run(first, in: commit))
      while first.sharesCommit, jobs.count < Self.jobsPerCommit, .now < end,
        let job = nextJob(toShare: true)
      {
        jobs.append(job)
        answers.append(try runUnderSavepoint(job, in: commit))
      }
      let head = try ChangeLog(Transaction(connection: connection, now: now(), sharing: commit))
        .appendRecordedChanges()
      try connection.commit()
      for draft in commit.drafts.values { draft.publish() }
      if let head { feedSignal.advance(to: head) }
    } catch {
      // A refusal may rest on a write that has now been undone, so it does not stand either.
      answers = jobs.map { job in { job.fail(error) } }
    }
    for answer in answers { answer() }
  }

  private func run(_ job: Job, in commit: Commit) throws -> () -> Void {
    try CallScope.$current.withValue(job.scope) {
      let answer = try job.run(Transaction(connection: connection, now: now(), sharing: commit))
      try connection.settle()
      return answer
    }
  }

  /// Throws only when the whole transaction is lost.
  private func runUnderSavepoint(_ job: Job, in commit: Commit) throws -> () -> Void {
    let undo = commit.savepoint()
    let answer: () -> Void
    try connection.send("SAVEPOINT gearbus_write")
    do {
      answer = try run(job, in: commit)
    } catch {
      undo()
      try? connection.settle()
      do {
        try connection.runScript("ROLLBACK TO gearbus_write")
      } catch {
        throw type(of: connection).outage("a write that shared this one's commit has failed")
      }
      answer = { job.fail(error) }
    }
    try connection.send("RELEASE gearbus_write")
    return answer
  }

  private func nextJob(toShare: Bool) -> Job? {
    while true {
      let next: Job? = waiting.withLock { waiting in
        waiting.first.map { $0.sharesCommit || !toShare } == true ? waiting.removeFirst() : nil
      }
      guard let next, !next.isWanted else { return next }
      next.fail(CancellationError())
    }
  }
}
