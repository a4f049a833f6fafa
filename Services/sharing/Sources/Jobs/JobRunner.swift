import GearbusDatabase

/// Runs the jobs that are due, and decides when one that failed is tried again.
struct JobRunner: Sendable {
  /// How long a mail or a webhook call is tried for.
  static let retryPeriod = Duration.days(3)

  let database: Database
  let jobs: JobQueue
  let log: Log
  /// Does a job's slow part, outside any transaction.
  let perform: @Sendable (JobQueue.Leased) async throws -> JobCompletion

  /// The pause after a failed attempt: from 5 seconds up to an hour, or for the room's own services
  /// up to 15 seconds. It varies by a fifth, so that a backlog does not come back all at once.
  static func pause(afterAttempt attempt: Int, isExternal: Bool) -> Duration {
    let pause: Duration =
      isExternal
      ? min(.hours(1), .seconds(5 << min(attempt - 1, 12))) : min(.seconds(15), .seconds(attempt))
    return pause * Double.random(in: 0.8...1)
  }

  @Sendable func run() async throws {
    let busyLanes = Locked<Set<String>>([])
    try await withThrowingDiscardingTaskGroup { group in
      while true {
        // A signal is sent before its transaction commits, and only a write waits for that.
        let isSignalled = try await jobs.signal.wait(upTo: .seconds(1))
        let busy = busyLanes.value
        if !isSignalled, try await !database.read({ try jobs.hasDue(outside: busy, in: $0) }) {
          continue
        }
        for leased in try await database.write({ try jobs.lease(outside: busy, in: $0) }) {
          busyLanes.withLock { _ = $0.insert(leased.job.lane) }
          group.addTask {
            await attempt(leased)
            busyLanes.withLock { _ = $0.remove(leased.job.lane) }
            jobs.signal.send()
          }
        }
      }
    }
  }

  @Sendable func prune() async throws {
    while true {
      try await database.write { try jobs.prune(in: $0) }
      try await Task.sleep(for: .hours(1))
    }
  }

  private func attempt(_ leased: JobQueue.Leased) async {
    do {
      let completion = try await perform(leased)
      try await whileLeased(leased) { try finish(leased, as: completion($0), in: $0) }
    } catch {
      let isStopping = Task.isCancelled
      // If even this cannot be written, the lease runs out.
      try? await whileLeased(leased) {
        try isStopping
          ? jobs.release(leased, as: .waiting, next: $0.now, in: $0) : fail(leased, error, in: $0)
      }
    }
  }

  /// In a task of its own, so that a mail which has gone is noted even while the service stops.
  private func whileLeased(
    _ leased: JobQueue.Leased, _ write: @escaping @Sendable (Transaction) throws -> Void
  ) async throws {
    try await Task {
      try await database.write { if try jobs.isStillLeased(leased, in: $0) { try write($0) } }
    }.value
  }

  private func finish(
    _ leased: JobQueue.Leased, as outcome: JobOutcome, in transaction: Transaction
  )
    throws
  {
    switch outcome {
    case .done: try jobs.delete(where: "id = \(leased.id)", in: transaction)
    case .delivered(let status): try jobs.release(leased, as: status, in: transaction)
    case .again(let time): try jobs.release(leased, as: .waiting, next: time, in: transaction)
    }
  }

  private func fail(_ leased: JobQueue.Leased, _ error: any Error, in transaction: Transaction)
    throws
  {
    let refusal = error as? ServiceError
    let failure = error as? DeliveryFailure
    let reason = failure?.reason ?? refusal?.message ?? "\(error)"
    let isExternal = leased.job.isExternal
    // What it was about has been erased, or was a link that has been used.
    let isObsolete = refusal?.status == .notFound
    let isOutOfTime = isExternal && transaction.now >= leased.startedAt + Self.retryPeriod
    if isObsolete, !isExternal {
      try finish(leased, as: .done, in: transaction)
    } else if isObsolete || isOutOfTime || failure?.isFinal == true {
      log.warning("A delivery has failed for good.", ["id": .string(leased.id)])
      try jobs.release(leased, as: .failed, error: reason, in: transaction)
    } else {
      let next = transaction.now + Self.pause(afterAttempt: leased.attempts, isExternal: isExternal)
      try jobs.release(leased, as: .retrying, next: next, error: reason, in: transaction)
    }
  }
}
