import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct BookingTests {
  @Test func aBookingHoldsItsGearAndAClashNamesTheHolder() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear(
        "book S1 Camera tag:C3 '2x Cable' text:Manual --from 2031-03-08T10:00 --to +3d --notes Shoot",
        shows:
          "Booking 1 for Sample Student: confirmed\n2031-03-08 10:00 to 2031-03-11 10:00\nShoot\n",
        "C3", "2 Cable", "1 Manual", "Total for 3 days: 240.00 USD")
      try await admin.gear(
        "available --from 2031-03-09T10:00 --to +1h", prints: "MODEL FREE OF\nCable 4 6\nCamera 1 3"
      )
      try await admin.gear("available Camera --to +1h", prints: "MODEL FREE OF\nCamera 3 3")
      let clash = try await admin.run("book S1 '2x Camera' --from 2031-03-09T10:00 --to +1h")
      #expect(clash.status == 7 && clash.output.isEmpty)
      #expect(clash.errors.contains("Booking 1 (Sample Student) has 2"))
      try await admin.gear("book S1 Camera", status: 2, shows: "--to is required.")
      try await admin.gear("book S1 Camera --to friday", status: 2, shows: "--to must be a time")
      try await admin.gear("book S1 Camrea --to +1d", status: 6, shows: "Did you mean Camera?")
      #expect(try await admin.column("number", of: "booking list") == [1])
    }
  }

  @Test func timesAreOnTheRoomsClock() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("room set --time-zone America/New_York")
      room.clock.advance(by: .seconds(59))
      let booking = try await admin.json("book S1 Camera --from now --to +90m")
      #expect(booking["from"] == "2031-03-01T07:00:00-05:00")
      #expect(booking["to"] == "2031-03-01T08:30:00-05:00")
      try await admin.gear("book S1 Cable --to open", shows: "2031-03-01 07:00 to open-ended")
      try await admin.gear("extend 2 +1d", status: 7, shows: "Booking 2 is open-ended.")
      try await admin.gear(
        "key add Late --scope 'read:*' --until 2031-03-09T02:30", status: 2,
        shows: "the clocks skip")
    }
  }

  @Test func aBookingIsChangedExtendedCopiedAndReleased() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("person add 'Sample Visitor' --number V1")
      try await admin.gear("book S1 Camera --from +1d --to +1d")
      try await admin.gear("booking change 1", status: 2, shows: "Give --from, --to, --notes")
      try await admin.gear(
        "booking change 1 '2x Camera' --to +2d",
        shows: "2031-03-02 12:00 to 2031-03-04 12:00", "Total for 2 days: 160.00 USD")
      try await admin.gear("extend '#1' +1d", shows: "to 2031-03-05 12:00", "Total for 3 days")
      try await admin.gear("extend 1 2031-03-04T12:00", status: 2, shows: "before 2031-03-05 12:00")
      try await admin.gear(
        "booking copy 1 --from +20d --person V1",
        shows: "Booking 2 for Sample Visitor", "2031-03-21 12:00 to 2031-03-24 12:00")
      try await admin.gear("booking release 1", shows: "cancelled (no-show)")
      try await admin.gear(
        "booking list --person V1 --model Camera",
        prints: """
          NO. STATUS PERSON FROM TO GEAR TOTAL
          2 confirmed Sample Visitor 2031-03-21 12:00 2031-03-24 12:00 2x Camera 240.00 USD
          """)
      #expect(try await admin.column("number", of: "booking list --status cancelled") == [1])
      #expect(try await admin.column("number", of: "booking list --from +10d") == [2])
      #expect(try await admin.column("number", of: "booking list --to +10d") == [1])
      try await admin.gear("booking show 9", status: 6, shows: #"There is no booking "9"."#)
    }
  }

  @Test func weeklyRepeatsAreCancelledFromOneOnwards() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear(
        "book S1 Camera --from +1d --to +2h --weeks 3", shows: "up to booking 3.")
      try await admin.gear(
        "booking cancel 2 --and-later --reason Holiday", shows: "cancelled (Holiday)")
      #expect(try await admin.column("number", of: "booking list --status confirmed") == [1])
    }
  }

  @Test func aMembersRequestWaitsInTheInboxUntilStaffAnswer() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      let member = try await room.user("sample.student")
      try await admin.gear("person set S1 --account sample.student")
      for _ in 1...2 {
        try await member.gear(
          "book Sample Camera --from +9d --to +1d", shows: "requested", "unless it is confirmed.")
      }
      #expect(try await admin.json("inbox")["requested"]?.array?.count == 2)
      try await member.gear("booking confirm 1", status: 5)
      try await admin.gear("booking confirm 1", shows: "Student: confirmed")
      try await admin.gear("booking decline 2 --reason Twice", shows: "declined (Twice)")
      try await admin.gear(
        "inbox", prints: "To confirm\nNothing.\n\nOverdue\nNothing.\n\nAt risk\nNothing.")
    }
  }

  @Test func theDayAndTheTimelineShowWhatGoesOutAndWhatIsLate() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("book S1 tag:C1 --to +1d")
      try await admin.gear("book S1 '2x Cable' --from +2d --to 2031-03-05T00:00")
      try await admin.gear("repair add C2 --from +1d --to +2h")
      try await admin.gear("unit set C3 --condition broken")
      try await admin.gear(
        "timeline --days 5",
        shows: "Sa Su Mo Tu We\n1 2 3 4 5\n", "Cable (6)\nbooked · · 2× 2× ·\n",
        "Camera (2)\nC1 1 1 · · ·\nC2 · r · · ·\nC3 x x x x x\n")
      try await admin.gear(
        "today", shows: "Going out on 2031-03-01\nNO.", "\n1 confirmed",
        "back on 2031-03-01\nNothing.")
      try await admin.gear("checkout 1 C1 --signature ~/ink.json")
      #expect(try await admin.json("today 2031-03-02")["returning"]?.array?.first?["number"] == 1)
      room.clock.advance(by: .hours(26))
      try await admin.gear("inbox", shows: "\n1 overdue Sample Student")
      try await admin.gear("timeline Camera --from 2031-03-01 --days 2", shows: "C1 1! 1!")
      try await admin.gear(
        "unit show C1", shows: "booking 1, Sample Student, due 2031-03-02 12:00, overdue")
    }
  }
}
