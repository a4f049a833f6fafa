import Foundation
import GearbusBusClient
import GearbusContracts

/// Keeps a counter working while the room cannot be reached: a copy of the catalogue, people and
/// open bookings, and a queue of steps, both in a folder.
///
///     let desk = OfflineDesk(folder: path, client: client)
///     try await desk.sync()
///     let inventory: any InventoryService = desk.client()
///     try await inventory.call(CheckIn(tags: ["CAM-001"]))
///
/// A `QueueableRequest` is on disk before it is sent. If the room does not answer, it stays there,
/// and its reply is what the copy expects; a walk-up loan then has the number 0. A loan that goes
/// against a room rule by the copy is refused at once, as `PreviewCheckOut` says it will be.
public final class OfflineDesk: Sendable {
  /// What sending the queue came to.
  public struct Report: Codable, Sendable {
    /// How many steps the room has taken.
    public var sent = 0
    /// Those that the room has refused, now or before, and that wait for staff.
    public var refused: [QueuedStep] = []
    /// What staff should know of steps that were taken, such as another total than was signed for.
    public var remarks: [String] = []
  }

  private let remote: ServiceClient
  private let folder: String
  private let queue: StepQueue
  private let clock: @Sendable () -> Timestamp
  private let loaded = Locked<Replica?>(nil)

  /// The steps that were settled here, until the room's inbox has heard so.
  private var unreported: StepQueue { StepQueue(folder: "\(folder)/unreported") }
  private var copyPath: String { "\(folder)/copy.json" }

  /// Keeps its files in `folder`, and reaches the room through `client`. `clock` is this machine's.
  public init(
    folder: String, client: ServiceClient, clock: @escaping @Sendable () -> Timestamp = { .now }
  ) {
    self.folder = folder
    remote = client
    queue = StepQueue(folder: "\(folder)/queue")
    self.clock = clock
  }

  /// A client that tries the room first and falls back on the copy and the queue, or with `offline`
  /// uses only those. Steps are the `author`'s, or else theirs who last refreshed the copy.
  public func client(offline: Bool = false, author: Occasion.Author? = nil) -> ServiceClient {
    var client = remote
    client.interceptors.insert(
      OfflineInterceptor(desk: self, isOffline: offline, author: author), at: 0)
    return client
  }

  /// Sends the queue in order, and then refreshes the copy. It throws when the room cannot be
  /// reached, or the sign-in has ended; what was not sent stays.
  @discardableResult
  public func sync() async throws -> Report {
    try await reportSettled()
    try await dropSettled()
    let report = try await sendQueue()
    let replica = try await Replica.refreshed(copy(), through: remote, clock: clock)
    try keep(replica)
    return report
  }

  /// Syncs whenever the room changes or comes back, until its task is cancelled. It throws what
  /// waiting would not mend, such as a sign-in that has ended.
  public func keepFresh(reporting: (Report) -> Void = { _ in }) async throws {
    while !Task.isCancelled {
      do {
        reporting(try await sync())
        try await remote.call(
          ReadChanges(service: "inventory", cursor: copy()?.cursor, limit: 1, waitMs: 25_000),
          options: CallOptions(timeout: .seconds(30)))
      } catch let error as ServiceError
        where error.status.isInDoubt || [.rateLimited, .conflict].contains(error.status)
      {
        try? await Task.sleep(for: .seconds(1))
      } catch is CancellationError {}
    }
  }

  /// Those that wait for the network, and those that wait for staff, oldest first.
  public func steps() throws -> [QueuedStep] { try queue.all() }

  /// Lets a refused step be sent again, with a reason if it is to go against a room rule.
  public func retry(_ step: QueuedStep, override: String? = nil) throws {
    var step = step
    step.refusal = nil
    step.fields["override"] = override.map(JSONValue.string) ?? step.fields["override"]
    try queue.save(step)
  }

  /// Takes a refused step off the list once staff have put the books right. Its file is kept, in
  /// the folder `settled`. The next sync by staff takes it out of the room's inbox too.
  public func settle(_ step: QueuedStep) throws {
    guard step.refusal != nil else {
      throw ServiceError(
        .conflict, "Step \(step.number) has not been refused. It waits to be sent.")
    }
    var pending = step
    try unreported.append(&pending)
    try archive(step)
  }

  /// Tells the room of the steps that were settled here. False if some wait for staff to sync.
  @discardableResult
  package func reportSettled() async throws -> Bool {
    for step in try unreported.all() {
      do {
        try await remote.call(SettleStep(id: .init(step.occasion.id), note: "Settled at its desk."))
      } catch let error as ServiceError where [.notFound, .forbidden].contains(error.status) {
        if error.status == .forbidden { return false }
      }
      try unreported.remove(step)
    }
    return true
  }

  private func archive(_ step: QueuedStep) throws {
    var settled = step
    try StepQueue(folder: "\(folder)/settled").append(&settled)
    try queue.remove(step)
  }

  /// Deletes the copy, as on signing out. The queue stays.
  public func forgetCopy() {
    loaded.withLock { $0 = nil }
    unlink(copyPath)
  }

  /// The time by the room's clock, as far as it is known.
  var now: Timestamp { clock() + .milliseconds(copy()?.clockOffsetMs ?? 0) }

  /// Nil before the first sync. One that cannot be read is made again by the next.
  func copy() -> Replica? {
    loaded.withLock { replica in
      replica =
        replica
        ?? (try? JSON.decode(Replica.self, from: Array(Files.read(copyPath, limit: 1 << 30))))
      return replica
    }
  }

  /// The copy as the waiting steps leave it.
  func expected() throws -> Replica {
    guard var replica = copy() else {
      throw ServiceError(
        .unavailable, "There is no offline copy of the room yet. Sync once while it can be reached."
      )
    }
    for step in try queue.all() where step.refusal == nil {
      var next = replica
      if (try? next.take(step)) != nil { replica = next }
    }
    return replica
  }

  func append(_ step: inout QueuedStep) throws { try queue.append(&step) }
  func save(_ step: QueuedStep) throws { try queue.save(step) }

  /// Takes a step out of the queue, once the copy has what the room made of it.
  @discardableResult
  func finish(_ step: QueuedStep, reply: ReplyMessage) throws -> [Booking] {
    let bookings =
      (try? JSON.decode(DeskResult.self, from: reply.body).bookings)
      ?? (try? [JSON.decode(Booking.self, from: reply.body)]) ?? []
    loaded.withLock { replica in for booking in bookings { replica?.keep(booking) } }
    // Later steps knew the loan that this one has made only by the queue's id for it.
    let queued = JSONValue.string(Booking.ID(madeBy: step.occasion).description)
    for var later in try step.makesLoan ? queue.all() : [] {
      guard let made = bookings.first,
        let field = later.fields.first(where: { $0.value == queued })?.key
      else { continue }
      later.fields[field] = .string(made.id.description)
      try queue.save(later)
    }
    try queue.remove(step)
    return bookings
  }

  /// Takes off the list the refused steps that have been taken or settled in the room's inbox.
  private func dropSettled() async throws {
    for step in try queue.all() where step.refusal != nil {
      // The step's id says which room it is in.
      var client = remote
      client.parameters = [:]
      let problem = try await client.call(ListStepProblems(id: .init(step.occasion.id))).items.first
      if problem?.settled != nil || problem?.isTaken == true { try archive(step) }
    }
  }

  func sendQueue() async throws -> Report {
    var report = Report()
    // However far it gets, another program has to find what has left the queue in the copy.
    defer { if report.sent > 0, let replica = copy() { try? keep(replica) } }
    _ = copy()
    var rest = try queue.all()[...]
    while var step = rest.popFirst() {
      do {
        guard step.refusal == nil else {
          report.refused.append(step)
          continue
        }
        let bookings = try finish(step, reply: await remote.exchange(step.message()))
        report.sent += 1
        if step.makesLoan { rest = try queue.all().filter { $0.number > step.number }[...] }
        if let shown = step.occasion.total, let booking = bookings.first, booking.total != shown {
          let format = booking.currency.format
          report.remarks.append(
            "Booking \(booking.number) was signed for \(format(shown)), and its total is \(format(booking.total))."
          )
        }
      } catch let error as ServiceError
        where ![.unavailable, .timeout, .rateLimited, .unauthenticated].contains(error.status)
      {
        step.refusal = .init(
          status: error.status, message: error.message, rule: error.details["rule"]?.string)
        try queue.save(step)
        report.refused.append(step)
      }
    }
    return report
  }

  private func keep(_ replica: Replica) throws {
    try Files.makeDirectory(folder)
    try Files.write(JSON.encode(replica), to: copyPath, isSecret: true)
    loaded.withLock { $0 = replica }
  }
}
