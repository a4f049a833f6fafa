import GearbusServiceHost
import Testing

@Suite struct WaitlistTests {
  @Test func aMemberWaitsIsOfferedTheGearAndAcceptsIt() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      let member = try await room.borrower("Sample Member", number: "M1")
      let period = "--from 2031-03-10T10:00 --to +2d"
      try await admin.gear("room set --offer-hours 3 --auto-confirm yes", shows: "held for 3 hours")
      try await admin.gear("book S1 '3x Camera' \(period)")
      try await member.gear("book M1 Camera \(period)", status: 7, shows: "gear waitlist join")
      try await member.gear(
        "waitlist join M1 Camera \(period)", shows: "1 waiting Sample Member Camera")
      try await admin.gear("booking cancel 1")
      try await member.gear(
        "waitlist list", shows: "offered until 2031-03-01 15:00 2 Sample Member")
      try await member.gear("booking show 2", shows: "to be accepted", "gear waitlist accept 2")
      try await member.gear("waitlist accept 2", shows: "Member: confirmed\n")
      try await admin.gear("waitlist list", prints: "Nobody is waiting.")
      #expect(try await admin.column("status", of: "waitlist list Camera --all") == ["booked"])
    }
  }

  @Test func freeGearIsBookedAtOnceAndAnEntryIsLeftByItsGear() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      let member = try await room.borrower("Sample Member", number: "M1")
      try await admin.gear(
        "waitlist join S1 '3x Camera' --from +1d --to +1d", shows: "is free", "Booking 1")
      try await member.gear("waitlist join M1 Camera --from +1d --to +1d")
      try await member.gear("waitlist leave Cam", status: 2, shows: "whole name")
      try await member.gear("waitlist leave Camera", shows: "no longer waits for Camera")
      #expect(try await admin.column("status", of: "waitlist list --person M1 --all") == ["left"])
    }
  }
}
