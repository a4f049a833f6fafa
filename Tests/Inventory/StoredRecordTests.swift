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

  /// A line for each field at any depth: its path, its type, and whether it has to be there.
  private func fields(of schema: Schema, at path: String) -> [String] {
    (schema.items.map { fields(of: $0, at: path + "[]") } ?? [])
      + (schema.fields ?? []).flatMap {
        ["\(path).\($0.name) \($0.schema.type) \($0.required ? "required" : "optional")"]
          + fields(of: $0.schema, at: "\(path).\($0.name)")
      }
  }

  @Test func noStoredFieldIsLostAndNoNewOneIsRequired() throws {
    let types: [any StoredRecord.Type] = [
      RoomRecord.self, GroupRecord.self, ModelRecord.self, UnitRecord.self, RepairRecord.self,
      PersonRecord.self, ClassRecord.self, BookingRecord.self, HandOverRecord.self,
      EntryRecord.self, StockTakeRecord.self, FindingRecord.self, StepProblemRecord.self,
      RuleRecord.self, StoredTraining.self, WaitlistRecord.self, DrawRecord.self,
      DrawEntryRecord.self, ProblemRecord.self,
    ]
    let present = Set(types.flatMap { fields(of: .of($0), at: "\($0)") })
    let path = Self.folder + "/stored-fields.txt"
    if ProcessInfo.processInfo.environment["GEAR_TEST_RECORD"] != nil {
      try Files.write(Array(present.sorted().map { $0 + "\n" }.joined().utf8), to: path)
    }
    let released = Set(
      String(decoding: try Files.read(path), as: UTF8.self).split(separator: "\n").map(String.init))
    func owner(_ line: String) -> Substring {
      line[..<(line.lastIndex(of: ".") ?? line.endIndex)]
    }
    let owners = Set(released.map(owner))
    #expect(released.subtracting(present).sorted() == [])
    #expect(
      present.subtracting(released).filter {
        $0.hasSuffix("required") && owners.contains(owner($0))
      }
        == [])
  }

  @Test(
    arguments: try FileManager.default.contentsOfDirectory(atPath: folder).filter {
      Files.exists("\(folder)/\($0)/sqlite.tar.gz")
    })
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
    if release != "1.0.0" {
      try await check(RuleRecord.self, in: "rules")
      try await check(StoredTraining.self, in: "trainings")
      try await check(WaitlistRecord.self, in: "waitlist")
      try await check(DrawRecord.self, in: "draws")
      try await check(DrawEntryRecord.self, in: "draw_entries")
      try await check(ProblemRecord.self, in: "problems")
    }
    withExtendedLifetime(scratch) {}
  }
}
