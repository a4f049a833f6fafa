import GearbusDatabase
import GearbusTestSupport
import Testing

@Suite struct FeedTests {
  private let bus = InProcessBus()
  private var staff: ServiceClient { bus.client(as: .staff) }

  @Test(arguments: [false, true]) func aWaitingPollWakesForAWrite(onAnotherReplica: Bool)
    async throws
  {
    let storage = try TestStorage(lasting: true)
    let other = InProcessBus()
    for replica in [bus, other] {
      try await startNotes(on: replica, .init(storage))
    }
    let start = try await staff.call(ReadChanges(service: "notes")).next
    async let waiting = staff.call(
      ReadChanges(service: "notes", cursor: start, waitMs: 25_000),
      options: CallOptions(timeout: .seconds(60)))
    #expect(
      try await staff.call(ReadChanges(service: "notes", cursor: start, waitMs: 100)).items.isEmpty)
    let written = MonotonicTime.now
    try await (onAnotherReplica ? other : bus).client(as: .member).call(AddNote.example)
    #expect(try await waiting.items.map(\.id) == ["1"])
    #expect(.now - written < .seconds(20), "The poll ran out instead of waking.")
  }

  @Test func anExpiredOrForeignCursorIsAConflict() async throws {
    let clock = TestClock()
    let database = try await startNotes(on: bus, .init(now: clock.now))
    let start = try await staff.call(ReadChanges(service: "notes")).next
    try await staff.call(AddNote.example)
    let current = try await staff.call(ReadChanges(service: "notes")).next
    clock.advance(by: .days(31))
    try await staff.call(AddNote.example)
    try await database.prune()
    #expect(
      await failure { try await staff.call(ReadChanges(service: "notes", cursor: start)) }?.status
        == .conflict)
    #expect(
      try await staff.call(ReadChanges(service: "notes", cursor: current)).items.map(\.id) == ["2"])
    try await startNotes(on: bus)
    #expect(
      await failure { try await staff.call(ReadChanges(service: "notes", cursor: start)) }?.status
        == .conflict)
  }

  @Test func aSequenceRidesOutARestart() async throws {
    let storage = try TestStorage(lasting: true)
    try await startNotes(on: bus, .init(storage))
    try await staff.call(AddNote.example)
    var changes = staff.changes(of: "notes", after: ReadChanges.beginning).makeAsyncIterator()
    #expect(try await changes.next()?.id == "1")
    await bus.stop("notes")
    let restart = Task {
      try await startNotes(on: bus, .init(storage))
      try await staff.call(AddNote.example)
    }
    #expect(try await changes.next()?.id == "2")
    try await restart.value
  }

  @Test func aConsumerAppliesEachChangeOnceAcrossReplicasAndResyncsAfterARestore() async throws {
    let storage = try TestStorage(lasting: true)
    let opened = Latch<Database>()
    let resyncs = Locked(0)
    let consumer = ServiceDefinition("mirror") { service in
      let database = try await service.openDatabase(migrations: [
        Migration("seen", sql: "CREATE TABLE seen (id TEXT)")
      ])
      opened.open(database)
      for _ in 1...2 {
        service.follow("notes", in: database, resync: { resyncs.withLock { $0 += 1 } }) {
          change, transaction in
          try transaction.run("INSERT INTO seen VALUES (\(change.id))")
        }
      }
    }
    func seen() async throws -> [String] {
      try await opened.wait().read { try $0.rows("SELECT id FROM seen") { try $0["id"] } }
    }
    try await startNotes(on: bus)
    for round in 1...2 {
      try await staff.call(AddNote.example)
      try await bus.start(consumer, environment: .init(storage))
      try await staff.call(AddNote.example)
      #expect(try await eventually { try await seen().count >= round * 2 })
      await bus.stop("mirror")
    }
    #expect(try await seen() == ["1", "2", "3", "4"] && resyncs.value == 0)

    try await startNotes(on: bus)
    try await bus.start(consumer, environment: .init(storage))
    #expect(await eventually { resyncs.value > 0 })
    await bus.stop()
  }
}
