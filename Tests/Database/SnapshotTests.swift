import Foundation
import GearbusTestSupport
import Testing

@testable import GearbusBusDatabase

struct SnapshotTests {
  /// The table that refers to the other sorts before it.
  private static let schema = [
    Migration(
      "shelves",
      sql: """
        CREATE TABLE shelves (id BIGINT PRIMARY KEY);
        CREATE TABLE boxes (
          id BIGINT PRIMARY KEY, shelf BIGINT REFERENCES shelves, label TEXT,
          weight DOUBLE PRECISION, photo BLOB);
        INSERT INTO shelves VALUES (1);
        """)
  ]
  private static let boxes: [[SQLValue]] =
    [
      [.integer(.min), .null, .text(""), .real(-0.5), .blob(Data())],
      [.integer(-1), .integer(2), .text("it's \"é\"\n相机"), .null, .blob(Data([0, 255, 0]))],
    ] + (0..<1234).map { [.integer($0), .integer(1), .null, .real(0.1), .null] }
  private static let columns = ["id", "shelf", "label", "weight", "photo"]

  private let folder: TemporaryFolder
  private let original: Database
  private let bytes: Data
  private let target: TestStorage

  init() async throws {
    folder = try TemporaryFolder()
    target = try TestStorage(lasting: true)
    let storage = try Storage(
      service: "boxes",
      environment: .init(settings: TestStorage().settings, dataDirectory: folder.path))
    original = try await Database(storage, migrations: Self.schema)
    try await original.write {
      try $0.run("INSERT INTO shelves VALUES (2)")
      try $0.insert(Self.boxes, into: "boxes", columns: Self.columns)
      $0.recordChange("box", id: 1)
    }
    #expect(try Snapshot.write(storage, to: folder.path + "/snapshot"))
    bytes = try Files.read(folder.path + "/snapshot")
  }

  private func restore(
    _ bytes: Data, as name: String = "restore-0123456789ab", migrations: [Migration] = schema
  ) async throws -> Database {
    let place = try #require(target.folder).path
    try Files.write(bytes, to: "\(place)/\(name)")
    return try await Database(
      Storage(service: "boxes", environment: .init(target)), migrations: migrations,
      restoring: Snapshot(waitingIn: place))
  }

  private func boxes(in database: Database) async throws -> [[SQLValue]] {
    try await database.read {
      try $0.rows("SELECT * FROM boxes ORDER BY id") { row in
        try Self.columns.map { try row[$0] as SQLValue }
      }
    }
  }

  @Test func everyValueComesBackAndEarlierCursorsEnd() async throws {
    let restored = try await restore(bytes)
    #expect(try await boxes(in: restored) == Self.boxes)
    #expect(try await restored.read { try $0.count("shelves") } == 2)
    #expect(Snapshot(waitingIn: try #require(target.folder).path) == nil)
    let cursor = try await original.read { try ChangeLog($0).read(after: nil, limit: 1).reply.next }
    let refusal = await failure {
      try await restored.read { try ChangeLog($0).read(after: cursor, limit: 1).head }
    }
    #expect(refusal?.status == .conflict)
  }

  @Test func laterMigrationsRunOverTheRestoredRows() async throws {
    let later = Migration("drop light boxes", sql: "DELETE FROM boxes WHERE weight > 0")
    let restored = try await restore(bytes, migrations: Self.schema + [later])
    #expect(try await boxes(in: restored) == Array(Self.boxes.prefix(2)))
  }

  @Test func aSnapshotOfALaterReleaseIsRefused() async throws {
    let refusal = await failure { try await restore(bytes, migrations: []) }
    #expect(refusal?.message.contains("newer than this program") == true)
  }

  @Test func aFileThatIsCutShortLoadsNothing() async throws {
    for length in [0, 5, 40, bytes.count / 2, bytes.count - 2, bytes.count - 1] {
      let refusal = await failure { try await restore(bytes.prefix(length)) }
      #expect(refusal?.message.contains("cut short") == true)
    }
    #expect(try await boxes(in: restore(bytes)) == Self.boxes)
  }

  @Test func aLoadHappensOnceAndNeverOverOtherData() async throws {
    let restored = try await restore(bytes)
    try await restored.write { try $0.run("DELETE FROM boxes") }
    #expect(try await boxes(in: restore(bytes)) == [])
    let refusal = await failure { try await restore(bytes, as: "restore-ba9876543210") }
    #expect(refusal?.message.contains("holds data already") == true)
    #expect(try await boxes(in: restored) == [])
  }
}
