import Foundation
import GearbusDatabase
import GearbusTestSupport
import Testing

@Suite struct StorageTests {
  private let bus = InProcessBus()
  private let once = CallOptions(idempotencyKey: "key")

  @Test func aFileIsInWALModeWithFullSyncAndPrivate() async throws {
    let folder = try TemporaryFolder()
    let database = try await startNotes(on: bus, .init(dataDirectory: folder.path))
    let modes = try await database.write { transaction in
      try (
        transaction.first("PRAGMA journal_mode") { try $0["journal_mode"] as String },
        transaction.first("PRAGMA synchronous") { try $0["synchronous"] as Int }
      )
    }
    #expect(modes == ("wal", 2))
    #expect(
      try FileManager.default.attributesOfItem(atPath: folder.path + "/notes.sqlite")[
        .posixPermissions] as? Int == 0o600)
  }

  @Test func migrationsRunOnceAndANewerDatabaseIsRefused() async throws {
    let storage = try TestStorage(lasting: true)
    defer { withExtendedLifetime(storage) {} }
    let place = try Storage(service: "data", environment: .init(storage))
    let newer = notesSchema + [Migration("seed", sql: "INSERT INTO notes VALUES ('1', 'kept')")]
    _ = try await Database(place, migrations: notesSchema)
    _ = try await concurrently(4) { _ in try await Database(place, migrations: newer) }
    let error = await failure { try await Database(place, migrations: notesSchema) }
    #expect(
      error?.message.contains("newer than this program: it has the migration \"seed\"") == true)
    #expect(
      try await Database(place, migrations: newer).read {
        try $0.rows("SELECT text FROM notes") { try $0["text"] as String }
      } == ["kept"])
  }

  @Test func aMigrationThatFailsLeavesNothingBehind() async throws {
    let storage = try TestStorage(lasting: true)
    defer { withExtendedLifetime(storage) {} }
    let place = try Storage(service: "data", environment: .init(storage))
    #expect(
      await failure {
        try await Database(place, migrations: notesSchema + [Migration("bad", sql: "NOT SQL")])
      } != nil)
    #expect(await failure { try await Database(place, migrations: []) } == nil)
  }

  @Test func aFileThatIsNoDatabaseIsNamedAndLeftAlone() async throws {
    let folder = try TemporaryFolder()
    let text = String(repeating: "precious ", count: 100)
    let path = folder.path + "/data.sqlite"
    try Files.write(text.utf8, to: path)
    #expect(
      await failure { try await Database(.file(path), migrations: []) }?.message.contains(path)
        == true)
    #expect(try Files.read(path) == Data(text.utf8))
  }

  @Test func aRepeatedKeyWritesOnceOnAnyReplica() async throws {
    let storage = try TestStorage(lasting: true)
    let other = InProcessBus()
    for replica in [bus, other] {
      try await startNotes(on: replica, .init(storage))
    }
    let numbers = try await concurrently(10) {
      try await ($0 % 2 == 0 ? bus : other).client(as: .member).call(AddNote.example, options: once)
    }
    #expect(numbers == Array(repeating: 1, count: 10))
    #expect(try await bus.client(as: .member).call(ListNotes()).items == ["hello"])
  }

  @Test func aKeyIsForOneCallerAndOneRequest() async throws {
    try await startNotes(on: bus)
    let member = bus.client(as: .member)
    try await member.raw("notes.add", #"{"text": "a", "fails": false}"#, options: once)
    #expect(try await member.raw("notes.add", #"{"fails":false,"text":"a"}"#, options: once) == 1)
    #expect(
      await failure { try await member.call(AddNote(text: "b"), options: once) }?.status == .invalid
    )
    #expect(try await bus.client(as: .staff).call(AddNote(text: "b"), options: once) == 2)
  }

  @Test func aFailureLeavesNoRowNoChangeAndNoKey() async throws {
    try await startNotes(on: bus)
    let staff = bus.client(as: .staff)
    #expect(
      await failure { try await staff.call(AddNote(text: "a", fails: true), options: once) }?.status
        == .conflict)
    #expect(
      try await staff.call(ReadChanges(service: "notes", cursor: ReadChanges.beginning)).items
        .isEmpty)
    #expect(try await staff.call(AddNote(text: "b"), options: once) == 1)
  }

  @Test(arguments: [false, true]) func onlyARefusedRepeatClosesItsKey(isRepeat: Bool) async throws {
    try await startNotes(on: bus)
    let member = bus.client(as: .member)
    let second = AddNote(text: "second")
    let options = CallOptions(idempotencyKey: "key", headers: isRepeat ? ["repeat": "1"] : [:])
    for _ in 0..<2 {
      #expect(
        await failure { try await member.call(second, options: options) }?.status == .notFound)
    }
    try await member.call(AddNote(text: "first"))
    let late = await failure { try await member.call(second, options: once) }
    #expect(late?.status == (isRepeat ? .conflict : nil))
    #expect(
      try await member.call(ListNotes()).items == (isRepeat ? ["first"] : ["first", "second"]))
  }

  @Test func keysAreKeptThirtyDays() async throws {
    let clock = TestClock()
    let database = try await startNotes(on: bus, .init(TestStorage(), clock: clock))
    let member = bus.client(as: .member)
    var numbers: [Int] = []
    for days in [0, 30, 1] {
      clock.advance(by: .days(days))
      try await database.prune()
      numbers.append(try await member.call(AddNote.example, options: once))
    }
    #expect(numbers == [1, 1, 2])
  }

  @Test func pagesNeitherRepeatNorSkipAroundAWrite() async throws {
    try await startNotes(on: bus)
    let member = bus.client(as: .member)
    for text in ["b", "d'; DROP TABLE notes; --", "b", "e"] {
      try await member.call(AddNote(text: text))
    }
    let first = try await member.call(ListNotes(limit: 1))
    try await member.call(AddNote(text: "a"))
    #expect(
      try await first.items + member.items(ListNotes(limit: 1, cursor: first.next)).all() == [
        "b", "b", "d'; DROP TABLE notes; --", "e",
      ])
    #expect(
      await failure { try await member.call(ListNotes(cursor: "made up")) }?.field == "cursor")
    #expect(await failure { try await member.call(ListNotes(limit: 1001)) }?.field == "limit")
  }
}
