import Foundation
import GearbusTestSupport
import Testing

@testable import GearbusBusDatabase

/// Two replicas of one database.
@Suite(.enabled(if: TestStorage.postgres != nil)) struct TurnTests {
  private let storage: TestStorage
  private let databases: [Database]

  init() async throws {
    storage = try TestStorage(lasting: true)
    let place = try Storage(service: "notes", environment: .init(storage))
    let numbers = Migration("numbers", sql: "CREATE TABLE numbers (number BIGINT PRIMARY KEY)")
    databases = [
      try await Database(place, migrations: [numbers]),
      try await Database(place, migrations: [numbers]),
    ]
  }

  /// Whether the second write ends while the first is under way. Each takes the next three numbers.
  private func runsBeside(_ first: Turn, _ second: Turn, on replica: Int) async throws -> Bool {
    let take: @Sendable (Transaction) throws -> Void = { transaction in
      for _ in 1...3 {
        try transaction.run(
          "INSERT INTO numbers VALUES (\(transaction.nextValue(of: "number", in: "numbers")))"
        )
      }
    }
    let hasBegun = Latch<Void>()
    let hasEnded = DispatchSemaphore(value: 0)
    let isFirstOver = Locked(false)
    let isExpected = first.stripe != second.stripe && first.room != nil && second.room != nil
    async let held: Void = databases[0].write(in: first) {
      try take($0)
      hasBegun.open(())
      // One that has to wait is given a while to show that it does not.
      _ = hasEnded.wait(timeout: .now() + (isExpected && !second.isLong ? 4 : 0.2))
      isFirstOver.withLock { $0 = true }
    }
    try await hasBegun.wait()
    try await databases[replica].write(in: second, take)
    let wasBeside = !isFirstOver.value
    hasEnded.signal()
    try await held
    return wasBeside
  }

  @Test(arguments: [0, 1]) func onlyWritesToOtherRoomsRunBesideOne(replica: Int) async throws {
    let (a, b) = (Turn(room: "a"), Turn(room: "b"))
    let (longA, longB) = (Turn(room: "a", isLong: true), Turn(room: "b", isLong: true))
    var beside = [Bool]()
    for (first, second) in [(a, b), (longA, b), (a, a), (a, Turn()), (Turn(), b), (longA, longB)] {
      beside.append(try await runsBeside(first, second, on: replica))
    }
    #expect(beside == [true, true, false, false, false, false])
  }

  @Test func aWriteThatChangesAnotherRoomIsRunAgainByItself() async throws {
    let rooms = Locked([String?]())
    try await databases[0].write(in: Turn(room: "a")) { transaction in
      rooms.withLock { $0.append(transaction.room) }
      try transaction.run("INSERT INTO numbers VALUES (1)")
      transaction.recordChange("number", id: 1, inRoom: "b")
    }
    #expect(rooms.value == ["a", nil])
    #expect(try await databases[1].read { try ChangeLog($0).state().head } == 1)
  }
}
