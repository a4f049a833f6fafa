import GearbusServiceHost
import Testing

@Suite struct DrawTests {
  private static let announce =
    "draw add Finals Camera --from 2031-05-05T09:00 --to +7d --closes 2031-04-25T17:00 --seed sample"

  @Test func aDrawRunsFromItsWishesToItsBookings() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      let member = try await room.borrower("Sample Member", number: "M1")
      try await admin.gear(Self.announce, shows: "Finals: open", "Gear: Camera")
      try await admin.gear(
        "draw enter Finals S1 --wish '3x Camera @ 2031-05-05T10:00 +2d' --wish Camera",
        shows: "Wish 2: Camera, 2031-05-05 09:00 to 2031-05-12 09:00")
      try await member.gear(
        "draw enter Finals M1 --wish 'Camera @ 2031-05-05T10:00 +1d | Camera + 2x Cable @ 2031-05-08T10:00 +4h'",
        shows: "or Camera + 2x Cable, 2031-05-08 10:00 to 2031-05-08 14:00")
      try await admin.gear("draw close Finals", shows: "Seed: sample")
      try await admin.gear("inbox", shows: "Closed draws", "Finals closed")
      let stale = try #require(await admin.json("draw preview Finals")["digest"]?.string)
      try await admin.gear("draw adjust Finals S1 1 --first Thesis", shows: "put it first: Thesis")
      try await admin.gear("draw adjust Finals S1 2 --refuse Enough")
      try await admin.gear(
        "draw confirm Finals --digest \(stale)", status: 7, shows: "Preview it again")
      try await admin.gear(
        "draw preview Finals", shows: "14:00 => granted",
        "It would book 2 of 3 wishes, for 2 of 2 people.")
      try await admin.atTerminal().gear(
        "draw confirm Finals", input: "n\n", status: 2, shows: "=> granted")
      #expect(try await admin.column("number", of: "booking list") == [])
      try await admin.gear(
        "draw confirm Finals", shows: "=> booking 1", "=> not granted", "Booked 2 of 3")
      let own = try await member.gear("draw show Finals", shows: "=> booking 2", "Not enough")
      #expect(!own.contains("Sample Student"))
    }
  }

  @Test func anEntryIsWithdrawnAndANameIsUsedAgain() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear(Self.announce)
      try await admin.gear("draw enter Finals S1", status: 2, shows: "--wish, --withdraw")
      try await admin.gear(
        "draw enter Finals S1 --wish 'Camera @ +2d'", status: 2, shows: "must look like")
      try await admin.gear("draw adjust Finals S1 0 --undo", status: 2, shows: "from 1 to 5")
      try await admin.gear("draw enter Finals S1 --wish Camera")
      try await admin.gear(
        "draw enter Finals S1 --withdraw", prints: "Sample Student is not in Finals.")
      try await admin.gear("draw cancel Finals", shows: "called off")
      try await admin.gear("draw list", prints: "No draws.")
      try await admin.gear(Self.announce)
      try await admin.gear("draw show Finals", shows: "Finals: open")
      #expect(try await admin.column("name", of: "draw list --all") == ["Finals", "Finals"])
    }
  }
}
