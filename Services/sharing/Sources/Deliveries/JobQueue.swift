import GearbusDatabase

/// Work that must not be lost.
enum Job: Codable, Sendable {
  case mail(Letter)
  case webhook(id: Webhook.ID, body: String)
  case agreement(HandOver.ID)
  /// Looks at a booking for what its borrower should hear.
  case examine(Booking.ID)
  /// Finds whom one of auth's links is for.
  case accountLink(String)
  case erasePerson(Person.ID)
  case eraseAccount(Account.ID)

  static let mailLane = "email"

  /// So that a slow mail server or webhook holds up nothing else.
  var lane: String {
    switch self {
    case .mail: Self.mailLane
    case .webhook(let id, _): id.description
    case .agreement: "agreement"
    default: "notices"
    }
  }

  /// Whether it waits on the world outside, and may have to be given up.
  var isOutward: Bool { lane != "agreement" && lane != "notices" }
}

/// Wakes the courier.
final class Bell: Sendable {
  private let rung = Locked(Latch<Void>())

  func ring() { rung.value.open(()) }

  /// True if it rang, since the last wait or during this one.
  func wait(upTo limit: Duration) async throws -> Bool {
    let latch = rung.value
    if latch.value == nil, try await withTimeLimit(limit, { try await latch.wait() }) == nil {
      return false
    }
    rung.withLock { $0 = Latch() }
    return true
  }
}

/// The table of jobs. One is held under a lease while it runs, so that a killed instance's is taken
/// up again, and two replicas do not run it at once.
struct JobQueue {
  /// How a job is listed.
  struct Label: Sendable {
    var room: Room.ID?
    /// Who asked for it.
    var account: Account.ID?
    var recipient: String?
    var subject: String?
  }

  struct Held: Sendable {
    var id: String
    var job: Job
    var lease: String
    var attempts: Int
    var createdAt: Timestamp
    /// When the present run of attempts began.
    var startedAt: Timestamp
  }

  static let lease = Duration.seconds(60)
  static let patience = Duration.days(3)

  let transaction: Transaction
  let bell: Bell

  /// Adding a job under an id that is there makes that one due again, even while it runs.
  @discardableResult
  func add(
    _ job: Job, _ label: Label = Label(),
    id: String = QueuedDelivery.ID.unique(prefix: "dlv").description
  ) throws -> QueuedDelivery.ID {
    let now = transaction.now
    try transaction.upsert(
      "jobs", id: id, ["due_at": now, "lease": String?.none],
      whenNew: [
        "lane": job.lane, "room": label.room, "account": label.account,
        "recipient": label.recipient, "subject": label.subject,
        "job": JSON.text(job), "status": QueuedDelivery.State.waiting.name, "attempts": 0,
        "created_at": now, "started_at": now,
      ])
    bell.ring()
    return QueuedDelivery.ID(id)
  }

  func hasDue(outside busy: Set<String>) throws -> Bool {
    try transaction.exists("jobs WHERE \(due(outside: busy))")
  }

  /// Leases the job that has been due longest, in each lane that is free.
  func take(outside busy: Set<String>) throws -> [Held] {
    var busy = busy
    var taken = [Held]()
    while let held = try transaction.first(
      "SELECT * FROM jobs WHERE \(due(outside: busy)) ORDER BY due_at LIMIT 1", Self.hold)
    {
      try transaction.run(
        "UPDATE jobs SET lease = \(held.lease), due_at = \(transaction.now + Self.lease), attempts = \(held.attempts) WHERE id = \(held.id)"
      )
      busy.insert(held.job.lane)
      taken.append(held)
    }
    return taken
  }

  /// Whether nobody has added it again or taken it over since.
  func isStillHeld(_ held: Held) throws -> Bool {
    try transaction.exists("jobs WHERE id = \(held.id) AND lease = \(held.lease)")
  }

  func settle(
    _ held: Held, as status: QueuedDelivery.State, next: Timestamp? = nil, error: String? = nil
  ) throws {
    try transaction.run(
      """
      UPDATE jobs SET status = \(status.name), due_at = \(next), lease = NULL, error = \(error),
        attempts = \(status == .waiting ? 0 : held.attempts) WHERE id = \(held.id)
      """)
  }

  func delete(where condition: SQL) throws {
    try transaction.run("DELETE FROM jobs WHERE \(condition)")
  }

  func hurry(lane: String) throws {
    try transaction.run(
      "UPDATE jobs SET due_at = \(transaction.now) WHERE lane = \(lane) AND due_at IS NOT NULL AND lease IS NULL"
    )
    bell.ring()
  }

  func prune() throws {
    try delete(where: "due_at IS NULL AND created_at < \(transaction.now - .days(30))")
  }

  /// The pause after a failed attempt: from 5 seconds up to an hour, or for the room's own services
  /// up to 15 seconds. It varies by a fifth, so that a backlog does not come back all at once.
  static func pause(afterAttempt attempt: Int, isOutward: Bool) -> Duration {
    let pause: Duration =
      isOutward
      ? min(.hours(1), .seconds(5 << min(attempt - 1, 12))) : min(.seconds(15), .seconds(attempt))
    return pause * Double.random(in: 0.8...1)
  }

  private func due(outside busy: Set<String>) -> SQL {
    "due_at <= \(transaction.now) AND NOT (\(.oneOf("lane", busy.sorted())))"
  }

  private static func hold(_ row: Row) throws -> Held {
    try Held(
      id: row["id"], job: row.json("job"), lease: [UInt8].random(count: 8).hex,
      attempts: row["attempts"] + 1,
      createdAt: row["created_at"], startedAt: row["started_at"])
  }
}
