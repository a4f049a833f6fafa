import Foundation
import GearbusTestSupport
import Testing

@testable import GearbusBusDatabase

@Suite struct SharedCommitTests {
  private let storage: TestStorage
  private let database: Database

  init() async throws {
    storage = try TestStorage(lasting: true)
    database = try await Database(
      Storage(service: "notes", environment: .init(storage)), migrations: notesSchema)
  }

  private func notes() async throws -> [String] {
    try await database.read { try $0.rows("SELECT id FROM notes ORDER BY id") { try $0["id"] } }
  }

  /// Has the writes wait, in this order, behind one that shares no commit. Gives how each ended.
  private func together(_ bodies: [@Sendable (Transaction) throws -> Void]) async -> [Bool] {
    let gate = DispatchSemaphore(value: 0)
    let writer = database.writer
    let hasBegun = Latch<Void>()
    let first = Task {
      try await writer.write(Turn(isLong: true)) { _ in
        hasBegun.open(())
        gate.wait()
      }
    }
    try? await hasBegun.wait()
    var writes = [Task<Bool, Never>]()
    for body in bodies {
      writes.append(Task { [database] in (try? await database.write(body)) != nil })
      #expect(await eventually { writer.waitingCount == writes.count })
    }
    gate.signal()
    _ = try? await first.value
    var outcomes = [Bool]()
    for write in writes { outcomes.append(await write.value) }
    return outcomes
  }

  private func add(
    _ id: String, then more: @escaping @Sendable (Transaction) throws -> Void = { _ in }
  )
    -> @Sendable (Transaction) throws -> Void
  {
    {
      try $0.send("INSERT INTO notes VALUES (\(id), '')")
      $0.recordChange("note", id: id)
      try more($0)
    }
  }

  @Test func aWriteThatFailsTakesNoOtherWithIt() async throws {
    let outcomes = await together([
      add("a"), add("b") { _ in throw ServiceError(.conflict, "Refused.") }, add("c"), add("a"),
      add("d") { try $0.run("SELECT nothing FROM nowhere") }, add("e"),
    ])
    #expect(outcomes == [true, false, true, false, false, true])
    #expect(try await notes() == ["a", "c", "e"])
    let feed = try await database.read {
      try ChangeLog($0).read(after: ReadChanges.beginning, limit: 10).reply.items.map(\.id)
    }
    #expect(feed == ["a", "c", "e"])
  }

  @Test func noneIsAnsweredAsDoneWhenTheirCommitIsLost() async throws {
    let commits = Locked([Int]())
    let outcomes = await together([
      add("a") { commit in commits.withLock { $0.append(commit.changeCount) } },
      add("b") { transaction in
        commits.withLock { $0.append(transaction.changeCount) }
        try transaction.connection.runScript("ROLLBACK")
        throw ServiceError(.unavailable, "The disk is full.")
      },
    ])
    // On a slow machine the first may have been committed alone.
    let wasShared = commits.value == [1, 2]
    #expect(outcomes == [!wasShared, false])
    #expect(try await notes() == (wasShared ? [] : ["a"]))
  }

  @Test func aKeptValueLearnsOfEachChangeAndOfNoneThatWasUndone() async throws {
    let cache = FeedCache<Int, Set<String>>(keeping: 1...1000) { _ in 100 }
    let loads = Locked(0)
    let kept: @Sendable (Transaction) throws -> Set<String> = { transaction in
      try cache.value(for: 0, inRoom: "room", in: transaction) { old, news in
        if let old { return old.union(news.ids["note"] ?? []) }
        loads.withLock { $0 += 1 }
        return Set(try transaction.rows("SELECT id FROM notes") { try $0["id"] })
      }
    }
    func note(_ id: String, fails: Bool = false) -> @Sendable (Transaction) throws -> Void {
      add(id) {
        $0.recordChange("note", id: id, inRoom: "room")
        #expect(try kept($0).contains(id))
        if fails { throw ServiceError(.conflict, "Refused.") }
      }
    }
    try await database.write(add("a"))
    #expect(try await database.read(kept) == ["a"])
    _ = await together([note("b"), note("c", fails: true), note("d")])
    _ = await together([note("e", fails: true)])
    #expect(try await database.read(kept) == ["a", "b", "d"] && loads.value == 1)

    // A standby that takes over may lack the last commit.
    _ = await together([note("f")])
    try await database.write { transaction in
      try transaction.run("DELETE FROM notes WHERE id = 'f'")
      try transaction.run("DELETE FROM gearbus_changes WHERE id = 'f'")
    }
    #expect(try await database.read(kept) == ["a", "b", "d"])

    // A database that has gone back in time gives its positions to other changes.
    try await database.write { transaction in
      try transaction.run("DELETE FROM notes WHERE id = 'd'")
      try transaction.run("UPDATE gearbus_changes SET id = 'other'")
    }
    #expect(try await database.read(kept) == ["a", "b"])
  }
}
