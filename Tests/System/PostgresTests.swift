import Foundation
import GearbusTestSupport
import Testing

/// These need the server that `scripts/with-postgres` starts.
@Suite(.serialized, .enabled(if: TestStorage.postgres != nil)) struct PostgresTests {
  private func control(_ words: String...) async throws {
    let program = try #require(ProcessInfo.processInfo.environment["GEAR_TEST_PG_CTL"])
    #expect(try await execute([program] + words).status == 0)
  }

  @Test func replicasNeverDoubleBookAndRideOutARestartOfTheServer() async throws {
    try await withSite { site in
      let room = try await site.up(
        "--database", try #require(TestStorage.postgres), "--replicas", "inventory=3")
      let admin = try await site.admin()
      let model = try await admin.call(CreateModel(name: "Camera", tags: ["C1", "C2", "C3"])).id
      let person = try await admin.call(CreatePerson(name: "Borrower")).id
      let start = try await admin.call(ReadChanges(service: "inventory")).next
      let endpoints = try await admin.call(Resolve(service: "inventory")).instances.map(\.endpoint)
      @Sendable func request(day: Int) -> CreateBooking {
        CreateBooking(
          person: person, from: "2031-03-1\(day)T10:00", to: .at("2031-03-1\(day)T18:00"),
          lines: [LineRequest(model: model, quantity: 1)])
      }
      let statuses = try await concurrently(90) { index in
        await failure {
          try await admin.call(
            request(day: index % 5),
            options: CallOptions(waitsForService: true, endpoint: endpoints[index % 3]))
        }?.status ?? .ok
      }
      #expect(statuses.count { $0 == .ok } == 15 && statuses.count { $0 == .conflict } == 75)

      try await control("stop", "-m", "immediate")
      let outage = await failure { try await admin.call(request(day: 7)) }
      #expect(outage?.status == .unavailable && outage?.message.contains("database") == true)
      try await control("start")
      try await admin.call(request(day: 7))

      let bookings = try await admin.items(ListBookings()).all()
      #expect(bookings.map(\.number) == Array(1...16))
      #expect(
        try await admin.call(ReadChanges(service: "inventory", cursor: start)).items.map(\.id)
          == bookings.map(\.id.description))
      let first = try #require(bookings.firstIndex { $0.from.day.day == 10 })
      try await admin.call(
        CheckOut(id: bookings[first].id, tags: ["C1"], signature: CheckOut.example.signature))
      #expect(
        try await admin.send(GetAgreement(booking: bookings[first].id)).attachments.first?.starts(
          with: "%PDF".utf8) == true)
      try await site.stop(room)
      #expect(!Files.exists(site.data + "/inventory/inventory.sqlite"))
    }
  }

  @Test func aServerThatCannotBeReachedStopsTheStartWithItsCause() async throws {
    try await withSite { site in
      let outcome = try await site.gear(
        "up", "--data", site.data, "--port", String(site.port), "--database",
        "postgresql://user:secret@/x?host=\(site.folder.path)")
      #expect(
        outcome.status == 10 && outcome.errors.contains("No such file or directory")
          && !outcome.errors.contains("secret"))
    }
  }
}
