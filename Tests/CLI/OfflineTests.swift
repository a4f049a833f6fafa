import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct OfflineTests {
  @Test func stepsWaitThroughAnOutageAndASignOutAndArriveOnce() async throws {
    try await withRoom { room, admin in
      let signed = "--signature ~/ink.json --offline"
      try await room.stock()
      try await admin.gear("book S1 Camera --to +2d")
      try await admin.gear("today --offline", status: 10, shows: "Sync once")
      try await admin.gear("sync", prints: "0 steps sent. The offline copy is up to date.")

      room.setNetwork(isUp: false)
      try await admin.gear(
        "today --offline", shows: "Sample Student", "Offline: this is by the copy")
      #expect(try await admin.run("today --offline --json").errors == "")
      try await admin.gear("checkout 1 C1 \(signed)", shows: "Booking 1 for Sample Student: out")
      try await admin.gear("lend S1 C2 --to +1d \(signed)", shows: "Queued loan")
      try await admin.gear("lend S1 C2 --to +1d \(signed)", status: 7, shows: "already out")
      try await admin.gear("scan in --offline", input: "C2\n", shows: "all back")
      try await admin.gear("checkin C3 --offline")
      try await admin.gear("sync", status: 10)
      try await admin.gear(
        "queue list", shows: "admin checkOut C1 waiting", "admin checkIn C3 waiting")

      room.setNetwork(isUp: true)
      try await admin.gear("logout", shows: "The queue still has 4 steps")
      try await admin.gear("today --offline", status: 10, shows: "Sync once")
      try await admin.gear("login", input: TestRoom.password)
      try await admin.gear("sync", status: 7, shows: "3 steps sent.", "The room refused 1 step.")
      try await admin.gear("queue list", shows: "C3 is not out")
      try await admin.gear("queue retry 4", status: 7, shows: "0 steps sent.")
      try await admin.gear("queue settle 9", status: 6)
      try await admin.gear("queue settle 4", prints: "Step 4 is settled.")
      try await admin.gear("queue list", prints: "Nothing is waiting.")
      #expect(try await admin.column("status", of: "booking list") == ["out", "returned"])
      #expect(try await admin.column("total", of: "booking list") == [8000, 4000])
    }
  }

  @Test func aWatchSendsTheQueueAndGoesOnUntilItIsStopped() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("sync")
      try await admin.gear("lend S1 C1 --to +1d --signature ~/ink.json --offline")
      let watch = Task { try await admin.run("sync --watch") }
      #expect(
        try await eventually { try await admin.column("tag", of: "unit list --out") == ["C1"] })
      try await admin.gear("person add 'Sample Newcomer'")
      #expect(
        try await eventually { try await admin.gear("search Newc --offline").contains("Newcomer") })
      watch.cancel()
      #expect(try await watch.value.output == "1 step sent. The offline copy is up to date.\n")
      try await room.shell().gear("sync --watch", status: 4, shows: "not signed in")
    }
  }
}
