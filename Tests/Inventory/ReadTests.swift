import Foundation
import GearbusDatabase
import GearbusTestSupport
import Testing

@testable import GearbusInventory

@Suite struct ReadTests {
  /// Runs the work while another replica is in the middle of a write.
  private func whileLocked<Value>(_ storage: TestStorage, _ work: () async throws -> Value)
    async throws -> Value
  {
    let other = try await Database(
      Storage(service: "inventory", environment: .init(storage)), migrations: .inventory)
    let hasLock = Latch<Void>()
    let isDone = Locked(false)
    let holder = Task {
      try await other.write { transaction in
        hasLock.open(())
        // PostgreSQL ends a transaction that stands idle.
        while !isDone.value {
          try transaction.run("SELECT 1")
          usleep(20_000)
        }
      }
    }
    defer { isDone.withLock { $0 = true } }
    try await hasLock.wait()
    let value = try await work()
    isDone.withLock { $0 = true }
    try await holder.value
    return value
  }

  @Test func aDryRunNeedsNoLockAndReportsWhatTheImportThenDoes() async throws {
    let storage = try TestStorage(lasting: true)
    let cage = try await Cage(storage: storage)
    let camera = try await cage.model(units: 2)
    try await cage.lend(camera, until: 2, "CAM1")
    try await cage.staff.call(DeclareLost(tags: ["CAM1"]))
    cage.clock.advance(by: .days(9))
    let file = "Tag,Model,Status,Notes\nCAM1,CAM,ok,\nCAM2,CAM,,Scuffed\nL1,Light,,\n".utf8
    let dry = try await whileLocked(storage) {
      try await cage.importing(file, ImportFile(dryRun: true))
    }
    #expect(try await cage.units().count == 2)
    #expect(dry.created == 1 && dry.warnings.contains { $0.message.contains("not taken over") })
    let real = try await cage.importing(file)
    #expect(
      (dry.created, dry.updated, dry.unchanged) == (real.created, real.updated, real.unchanged))
    #expect(dry.warnings.map(\.message) == real.warnings.map(\.message))
  }

  /// The replies to every kind of read that an expiry bears on.
  private func everything(in cage: Cage, about model: GearModel.ID) async throws -> [String:
    JSONValue]
  {
    let days = #""from": "2031-03-01T00:00", "to": "2031-03-20T00:00""#
    let reads: [(String, [String])] = [
      (
        "listBookings",
        ["requested", "confirmed", "out", "returned", "cancelled"].map { #""status": "\#($0)""# }
          + [
            "", days, #""owing": true"#, #""owing": false"#, #""atRisk": true"#,
            #""goingOn": "2031-03-10""#, #""dueOn": "2031-03-12""#, #""model": "\#(model)""#,
          ]
      ),
      ("availability", [days, #"\#(days), "model": "\#(model)""#]), ("listTimeline", [days]),
      ("listUnits", [""]), ("lookUp", [#""code": "CAM1""#, #""code": "CAM2""#]),
      (
        "report",
        Report.Kind.known.map { #""kind": "\#($0)", "from": "2031-03-01", "to": "2031-03-20""# }
      ),
      ("export", [#""kind": "bookings""#]),
    ]
    var replies: [String: JSONValue] = [:]
    for (operation, bodies) in reads {
      for body in bodies {
        let reply = try await cage.staff.exchange(
          RequestMessage(operation: "inventory.\(operation)", body: Array("{\(body)}".utf8)))
        replies["\(operation) \(body)"] = .array([
          try JSON.decode(JSONValue.self, from: reply.body),
          .string(String(decoding: reply.attachments.joined(), as: UTF8.self)),
        ])
      }
    }
    return replies
  }

  @Test func readsShowWhatHasExpiredWhileNothingCanBeWritten() async throws {
    let storage = try TestStorage(lasting: true)
    let cage = try await Cage(storage: storage)
    try await cage.staff.call(UpdateRoom(noShowMinutes: 60))
    let camera = try await cage.model(units: 4, dayRate: 1000)
    let studio = try await cage.staff.call(
      CreateModel(name: "Studio", kind: .space, stock: 1, dayRate: 500))
    try await cage.member.call(cage.request(camera, 10..<12, for: cage.b))
    try await cage.book(camera, 2..<12, pin: "CAM1")
    try await cage.book(studio.id, 2..<3)
    try await cage.checkOut(cage.book(camera, 1..<3, quantity: 2), "CAM2")
    try await cage.checkIn("CAM2")
    try await cage.book(camera, 10..<12)

    let derived = try await whileLocked(storage) {
      cage.clock.advance(by: .days(4))
      let bookings = try await cage.staff.call(ListBookings(sort: "number")).items
      #expect(bookings.map(\.status) == [.cancelled, .cancelled, .returned, .returned, .confirmed])
      #expect(bookings.map(\.statusReason) == ["expired", "no-show", nil, nil, nil])
      #expect(try await cage.free(camera, 10..<12) == 3)
      #expect(try await !cage.staff.call(ListHistory()).items.map(\.action).contains(.cancelled))
      return try await everything(in: cage, about: camera)
    }

    try await cage.staff.call(CreateGroup(kind: .priceClass, name: "Any write"))
    #expect(try await cage.staff.call(ListHistory()).items.count { $0.action == .cancelled } == 2)
    for (read, recorded) in try await everything(in: cage, about: camera) {
      #expect(derived[read] == recorded, "\(read)")
    }
  }
}
