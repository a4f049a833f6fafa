import GearbusDatabase

/// Runs the queue's jobs, and shows how they went.
struct Courier: Sendable {
  enum Ending: Sendable {
    case done
    case delivered(QueuedDelivery.State)
    case again(Timestamp)
  }

  /// What a job writes once its slow part is over. It commits with the job's end, so it happens once.
  typealias Step = @Sendable (Transaction) throws -> Ending

  let office: Office

  @Sendable func run() async throws {
    let busy = Locked<Set<String>>([])
    try await withThrowingDiscardingTaskGroup { group in
      while true {
        // The bell rings before its transaction commits, and a write waits for that.
        let hasRung = try await office.bell.wait(upTo: .seconds(1))
        let lanes = busy.value
        if !hasRung,
          try await !office.database.read({ try office.queue($0).hasDue(outside: lanes) })
        {
          continue
        }
        for held in try await office.database.write({ try office.queue($0).take(outside: lanes) }) {
          busy.withLock { _ = $0.insert(held.job.lane) }
          group.addTask {
            await attempt(held)
            busy.withLock { _ = $0.remove(held.job.lane) }
            office.bell.ring()
          }
        }
      }
    }
  }

  func list(_ request: ListDeliveries, _ call: Call) async throws -> Page<QueuedDelivery> {
    let failing: SQL = "status IN ('retrying', 'failed')"
    let filter = SQL.all(
      Self.visible(to: call), request.status.map { "status = \($0.name)" },
      request.failing.map { $0 ? failing : "NOT \(failing)" })
    return try await office.database.read {
      try $0.page(
        request, of: "SELECT *, created_at AS sort_key FROM jobs WHERE \(filter)", descending: true,
        Self.present)
    }
  }

  func retry(_ request: RetryDelivery, _ call: Call) async throws -> QueuedDelivery {
    try await office.database.write(for: call) { transaction in
      guard try find(request.id, for: call, in: transaction).status != .sent else {
        throw ServiceError(.conflict, "It has been sent.")
      }
      try transaction.run(
        "UPDATE jobs SET status = 'waiting', attempts = 0, due_at = \(transaction.now), started_at = \(transaction.now) WHERE id = \(request.id) AND lease IS NULL"
      )
      office.bell.ring()
      return try find(request.id, for: call, in: transaction)
    }
  }

  func drop(_ request: DropDelivery, _ call: Call) async throws -> NoReply {
    try await office.database.write(for: call) { transaction in
      try office.queue(transaction).delete(
        where: "id = \(find(request.id, for: call, in: transaction).id)")
      return NoReply()
    }
  }

  private func attempt(_ held: JobQueue.Held) async {
    do {
      let step = try await start(held)
      // Unstructured, so that a mail which has gone is noted even while the service stops.
      try await Task { try await finish(held, with: step) }.value
    } catch {
      // If even this cannot be written, the lease runs out.
      try? await Task { [isCancelled = Task.isCancelled] in
        try await fail(held, isCancelled ? nil : error)
      }.value
    }
  }

  private func start(_ held: JobQueue.Held) async throws -> Step {
    switch held.job {
    case .mail(let letter):
      let status = try await Mailer(office: office).send(letter, written: held.createdAt)
      return { _ in .delivered(status) }
    case .webhook(let id, let body):
      try await Webhooks(office: office).call(id, body: body, messageID: held.id)
      return { _ in .delivered(.sent) }
    case .agreement(let id): return try await Agreements(office: office).drawAndMail(id)
    case .examine(let id): return try await Notices(office: office).examine(id)
    case .accountLink(let id):
      let mail = try await Mailer(office: office).address(accountLink: id)
      return { transaction in
        if let (job, label) = mail { try office.queue(transaction).add(job, label) }
        return .done
      }
    case .erasePerson(let id): return try await Erasure(office: office).erase(person: id)
    case .eraseAccount(let id): return try await Erasure(office: office).erase(account: id)
    }
  }

  private func finish(_ held: JobQueue.Held, with step: @escaping Step) async throws {
    try await office.database.write { transaction in
      let queue = office.queue(transaction)
      guard try queue.isStillHeld(held) else { return }
      switch try step(transaction) {
      case .done: try queue.delete(where: "id = \(held.id)")
      case .delivered(let status): try queue.settle(held, as: status)
      case .again(let time): try queue.settle(held, as: .waiting, next: time)
      }
    }
  }

  /// With no error, the attempt was cut short by the service's stopping.
  private func fail(_ held: JobQueue.Held, _ error: (any Error)?) async throws {
    let refusal = error as? ServiceError
    let failure = error as? DeliveryFailure
    let reason = failure?.reason ?? refusal?.message ?? error.map { "\($0)" }
    try await office.database.write { transaction in
      let queue = office.queue(transaction)
      let now = transaction.now
      let isOutward = held.job.isOutward
      guard try queue.isStillHeld(held) else { return }
      // What it was about is gone: erased, or a link that has been used.
      let isMoot = refusal?.status == .notFound
      if isMoot, !isOutward { return try queue.delete(where: "id = \(held.id)") }
      guard !isMoot, failure?.isFinal != true,
        !isOutward || now < held.startedAt + JobQueue.patience
      else {
        office.log.warning("A delivery has failed for good.", ["id": .string(held.id)])
        return try queue.settle(held, as: .failed, error: reason)
      }
      let pause =
        error == nil ? .zero : JobQueue.pause(afterAttempt: held.attempts, isOutward: isOutward)
      try queue.settle(
        held, as: error == nil ? .waiting : .retrying, next: now + pause, error: reason)
    }
  }

  private func find(_ id: QueuedDelivery.ID, for call: Call, in transaction: Transaction) throws
    -> QueuedDelivery
  {
    try transaction.first(
      "SELECT * FROM jobs WHERE id = \(id) AND \(Self.visible(to: call))", Self.present
    ).orNotFound("id", "names no delivery")
  }

  private static func visible(to call: Call) -> SQL {
    .all(
      "subject IS NOT NULL", call.caller.isAdmin ? nil : "room IS NOT NULL",
      call.caller.rooms("room", whereAtLeast: .staff))
  }

  private static func present(_ row: Row) throws -> QueuedDelivery {
    let lane: String = try row["lane"]
    return try QueuedDelivery(
      id: row["id"], room: row["room"], kind: lane.hasPrefix("whk_") ? "webhook" : lane,
      to: row["recipient"], subject: row["subject"],
      status: .init(name: row["status"]), attempts: row["attempts"], createdAt: row["created_at"],
      nextAttemptAt: row["due_at"], error: row["error"])
  }
}
