import Foundation
import GearbusDatabase
import GearbusRules
import GearbusTestSupport
import Testing

@testable import GearbusInventory

/// Holds the stored types to what each release wrote, so that a change to a type that they share
/// with the wire cannot change the disk unnoticed.
@Suite struct StoredRecordTests {
  private static let folder = Project.root + "/Tests/Compatibility"

  @Test(arguments: try FileManager.default.contentsOfDirectory(atPath: folder))
  func everyReleasedRecordIsReadAndWrittenBackWhole(release: String) async throws {
    let scratch = try TemporaryFolder()
    let archive = "\(Self.folder)/\(release)/sqlite.tar.gz"
    try #require(await execute(["tar", "-xf", archive, "-C", scratch.path]).status == 0)
    let database = try await Database(
      .file(scratch.path + "/inventory/inventory.sqlite"), migrations: .inventory)

    func check<Record: StoredRecord>(_ type: Record.Type, in table: SQL) async throws {
      let pairs = try await database.read { transaction in
        try transaction.rows("SELECT record FROM \(table)") { row -> [JSONValue] in
          [
            try row.json("record"),
            try JSON.decode(
              JSONValue.self, from: Array(Record.text(of: Record.value(in: row)).utf8)),
          ]
        }
      }
      #expect(!pairs.isEmpty, "\(type)")
      for pair in pairs { #expect(pair[0] == pair[1], "\(type)") }
    }
    try await check(RoomRecord.self, in: "rooms")
    try await check(GroupRecord.self, in: "room_groups")
    try await check(ModelRecord.self, in: "models")
    try await check(UnitRecord.self, in: "units")
    try await check(RepairRecord.self, in: "repairs")
    try await check(PersonRecord.self, in: "people")
    try await check(ClassRecord.self, in: "classes")
    try await check(BookingRecord.self, in: "bookings")
    try await check(HandOverRecord.self, in: "hand_overs")
    try await check(EntryRecord.self, in: "entries")
    try await check(StockTakeRecord.self, in: "stock_takes")
    withExtendedLifetime(scratch) {}
  }
}
