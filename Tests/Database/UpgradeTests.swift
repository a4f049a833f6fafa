import Foundation
import GearbusTestSupport
import Testing

@testable import GearbusBusDatabase

@Suite struct UpgradeTests {
  private static let first = [Migration("1", sql: "CREATE TABLE notes (text TEXT NOT NULL)")]
  private static let second = first + [Migration("2", sql: "DELETE FROM notes")]

  private func storage(_ place: TestStorage) throws -> Storage {
    try Storage(service: "notes", environment: .init(place, clock: TestClock()))
  }

  @Test func anUpgradeFirstKeepsACopyThatTheOldReleaseLoads() async throws {
    let place = try TestStorage(lasting: true)
    let other = try TestStorage(lasting: true)
    let folder = try TemporaryFolder()
    let copies = UpgradeSnapshots(serviceFolder: folder.path)
    let kept = folder.path + "/before-upgrade"
    try await Database(storage(place), migrations: Self.first, upgrades: copies).write {
      try $0.run("INSERT INTO notes VALUES ('old')")
    }
    _ = try await Database(storage(place), migrations: Self.first, upgrades: copies)
    #expect(WaitingSnapshot.names(in: kept) == [])
    let target = try storage(place)
    async let replica = Database(target, migrations: Self.second, upgrades: copies)
    _ = try await (Database(target, migrations: Self.second, upgrades: copies), replica)
    #expect(WaitingSnapshot.names(in: kept).count == 1)
    let old = try await Database(
      storage(other), migrations: Self.first, restoring: Snapshot(waitingIn: kept))
    #expect(
      try await old.read { try $0.rows("SELECT text FROM notes") { try $0["text"] as String } } == [
        "old"
      ])
    withExtendedLifetime((place, other, folder)) {}
  }

  @Test func nothingIsMigratedWhenTheCopyCannotBeMade() async throws {
    let place = try TestStorage(lasting: true)
    let folder = try TemporaryFolder()
    _ = try await Database(storage(place), migrations: Self.first)
    _ = try folder.write("before-upgrade", [])
    let copies = UpgradeSnapshots(serviceFolder: folder.path)
    #expect(
      await failure {
        try await Database(storage(place), migrations: Self.second, upgrades: copies)
      } != nil)
    _ = try await Database(storage(place), migrations: Self.first)
    #expect(try storage(place).inspect().problems == [])
    withExtendedLifetime((place, folder)) {}
  }
}
