import Foundation
import GearbusTestSupport
import Testing

@testable import GearbusBusDatabase

/// What both engines have to do alike.
@Suite struct EngineTests {
  private let schema = [
    Migration(
      "things",
      sql: "CREATE TABLE things (n BIGINT, x DOUBLE PRECISION, t TEXT, b BLOB) -- it's a TEXT?")
  ]

  private func open(_ storage: TestStorage) async throws -> Database {
    try await Database(Storage(service: "things", environment: .init(storage)), migrations: schema)
  }

  @Test func everyKindOfValueComesBackAsItWent() async throws {
    let database = try await open(TestStorage())
    let rows: [(Int64?, Double?, String?, Data?)] = [
      (nil, nil, nil, nil), (0, 0, "", Data()), (.max, -1.5e300, "Ж?'\"$1 😀", Data([0, 255, 0])),
      (.min, 0.1, "\\", Data([92])),
    ]
    for row in rows {
      let read = try await database.write { transaction in
        try transaction.first(
          "INSERT INTO things VALUES (\(row.0), \(row.1), \(row.2), \(row.3)) RETURNING *"
        ) {
          try ($0["n"] as Int64?, $0["x"] as Double?, $0["t"] as String?, $0["b"] as Data?)
        }
      }
      #expect(try #require(read) == row)
    }
  }

  @Test(
    arguments: [[0], [7, 3], [-20_000], [99_999_999, 1], [-5, 2], [9_007_199_254_740_993, 2]]
      as [[Int64]])
  func aSumIsAnExactInteger(numbers: [Int64]) async throws {
    let sum = try await open(TestStorage()).write { transaction in
      for number in numbers { try transaction.run("INSERT INTO things (n) VALUES (\(number))") }
      return try transaction.first("SELECT SUM(n) AS total FROM things") {
        try $0["total"] as Int64
      }
    }
    #expect(sum == numbers.reduce(0, +))
  }

  @Test func textSortsByBytesAndAQuotedQuestionMarkIsNoParameter() async throws {
    let texts = try await open(TestStorage()).write { transaction in
      for text in ["b", "a c", "B", "ab", "?"] {
        try transaction.run("INSERT INTO things (t) VALUES (\(text))")
      }
      return try transaction.rows(
        "SELECT t FROM things WHERE t <> '?' AND t <> \("a\0") ORDER BY t"
      ) { try $0["t"] as String }
    }
    #expect(texts == ["B", "a c", "ab", "b"])
  }

  @Test func moreStatementsThanAreKeptStillRun() async throws {
    let count = try await open(TestStorage()).write { transaction in
      for length in 1...300 {
        try transaction.run(
          "INSERT INTO things (n) SELECT 1 WHERE 1 IN (\(.list((1...length).map { "\($0)" })))")
      }
      return try transaction.rows("SELECT n FROM things") { _ in }.count
    }
    #expect(count == 300)
  }

  @Test func replicasThatStartTogetherMigrateOnceAndNeverLoseAnUpdate() async throws {
    let storage = try TestStorage(lasting: true)
    let replicas = try await concurrently(4) { _ in try await open(storage) }
    try await replicas[0].write { try $0.run("INSERT INTO things (n) VALUES (0)") }
    _ = try await concurrently(40) { index in
      try await replicas[index % 4].write { transaction in
        let old = try transaction.first("SELECT n FROM things") { try $0["n"] as Int } ?? 0
        try transaction.run("UPDATE things SET n = \(old + 1)")
      }
    }
    #expect(
      try await replicas[1].read { try $0.rows("SELECT n FROM things") { try $0["n"] as Int } } == [
        40
      ])
    withExtendedLifetime(storage) {}
  }

  /// A write that began first but is slow must not land behind a reader's cursor.
  @Test func theFeedSkipsNoRowWhenWritersOvertakeEachOther() async throws {
    let storage = try TestStorage(lasting: true)
    let replicas = try await concurrently(4) { _ in try await open(storage) }
    async let writing: [Void] = concurrently(60) { index in
      try await replicas[index % 3].write { transaction in
        transaction.recordChange("thing", id: index)
        usleep(index % 3 == 0 ? 3000 : 0)
      }
    }
    var seen = [Int]()
    var cursor = ReadChanges.beginning
    _ = try await eventually {
      let reply = try await replicas[3].read { [cursor] in
        try ChangeLog($0).read(after: cursor, limit: 100).reply
      }
      seen = seen + reply.items.compactMap { Int($0.id) }
      cursor = reply.next
      return seen.count >= 60
    }
    _ = try await writing
    #expect(seen.sorted() == Array(0..<60))
    withExtendedLifetime(storage) {}
  }

  @Test(.enabled(if: TestStorage.postgres != nil)) func aLostConnectionIsMadeAgain() async throws {
    let database = try await open(TestStorage())
    let cut = await failure {
      try await database.write { transaction in
        try transaction.run("INSERT INTO things (n) VALUES (1)")
        try transaction.run("SELECT pg_terminate_backend(pg_backend_pid())")
      }
    }
    #expect(cut?.status == .unavailable)
    let reader = try await database.read {
      try $0.first("SELECT pg_backend_pid() AS p") { try $0["p"] as Int }
    }
    try await database.write {
      try $0.run("SELECT pg_terminate_backend(CAST(\(reader) AS INTEGER), 5000)")
    }
    #expect(try await database.read { try $0.rows("SELECT n FROM things") { _ in }.count } == 0)
  }

  @Test(arguments: [
    "postgresql://user:sec%ret@/x", "mysql://user:secret@/x",
    "postgresql://user:secret@/x?host=/no/such/folder",
  ])
  func aBadURLIsRefusedWithoutItsPassword(url: String) async throws {
    let error = try #require(
      await failure { try await Database(.postgres(url: url, schema: "gear_x"), migrations: []) })
    #expect(
      error.message.hasPrefix("Cannot open the PostgreSQL schema gear_x.")
        && !error.message.contains("sec"))
  }
}
