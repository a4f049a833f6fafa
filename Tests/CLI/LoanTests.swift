import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct LoanTests {
  @Test(arguments: ["", " --offline"])
  func aProblemIsSaidAtTheScanAndStaffCanOverrideItThere(offline: String) async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("room set --longest-loan-hours 24")
      try await admin.gear("sync")
      try await admin.gear(
        "lend S1 C1 --to +2d --preview\(offline)", status: 7,
        shows: "Total for 2 days: 80.00 USD", "Problem:", "Staff can override this.")
      try await admin.atTerminal().gear(
        "scan out --to +2d --witnessed\(offline)", input: "S1\nC1\noverride Night shoot\ndone\n",
        shows: "PROBLEM:", "`override REASON`", "out C1 Camera · total 80.00 USD")
      try await admin.gear("sync")
      try await admin.gear("history --booking 1", shows: "Night shoot")
    }
  }

  @Test(arguments: ["", " --offline"], [("instead", 5000), ("also", 13_000)])
  func theWorkerIsAskedWhetherAnotherModelGoesInsteadOrAsWell(
    offline: String, choice: (answer: String, total: Int64)
  ) async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("model add Camcorder --tag V1 --day-rate 25")
      try await admin.gear("book S1 Camera --to +2d")
      try await admin.gear("sync")
      try await admin.gear(
        "checkout 1 V1 --witnessed\(offline)", status: 7, shows: "--instead", "--add")
      try await admin.gear(
        "scan out 1 --typed-name 'Sample Student'\(offline)", input: "V1\n\(choice.answer)\n",
        shows: "`instead` to lend it in place of Camera, or `also`")
      try await admin.gear("sync")
      #expect(try await admin.column("total", of: "booking list") == [.integer(choice.total)])
      #expect(try await !admin.gear("inbox").contains("Offline steps"))
    }
  }

  @Test(arguments: ["", " --offline"], [true, false])
  func aCountStandsBeforeOrAfterTheLastUnit(offline: String, comesFirst: Bool) async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("lend S1 C1 --stock '3x Cable' --to +2d --witnessed")
      try await admin.gear("sync")
      let steps = ["checkin --booking 1 --stock '2x Cable'", "checkin C1"]
      for step in comesFirst ? steps : steps.reversed() {
        try await admin.gear(step + offline)
        if step == "checkin C1", !comesFirst { try await admin.gear("sync") }
      }
      try await admin.gear("booking show 1\(offline)", shows: "OUT IN", "3 Cable 1 2")
      try await admin.gear("sync")
      #expect(try await admin.column("status", of: "booking list") == ["out"])
    }
  }

  @Test func aSubstituteStandsUntilEveryPlaceOfItsModelIsTaken() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("model add Camcorder --tag V1 --day-rate 25")
      try await admin.gear("book S1 '2x Camera' --to +2d")
      try await admin.gear(
        "scan out 1 --witnessed", input: "V1\ninstead\nC1\nC2\nundo\n",
        shows: "out C1 Camera\nout C2 Camera\nV1 now goes as well", "Total for 2 days: 130.00 USD")
    }
  }

  @Test func aTypedOverrideDoesNotCoverALaterProblem() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("room set --longest-loan-hours 24 --pieces-per-person 1")
      try await admin.gear(
        "scan out --to +2d --witnessed", input: "S1\nC1\noverride Night shoot\nC2\n", status: 7,
        shows: "PROBLEM: Sample Student would have 2 pieces", "Nothing was handed over")
    }
  }

  @Test func aStepThatIsSettledWithNoConnectionLeavesTheInboxAtTheNextSync() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("sync")
      try await admin.gear("checkin C1 --offline")
      try await admin.gear("sync", status: 7)
      room.setNetwork(isUp: false)
      try await admin.gear("queue settle 1", shows: "It stays in the room's inbox")
      room.setNetwork(isUp: true)
      try await admin.gear("inbox", shows: "C1 is not out")
      try await admin.gear("sync")
      #expect(try await !admin.gear("inbox").contains("C1"))
    }
  }

  @Test func theReturnOfARefusedOfflineLoanDoesNotEndSomebodyElses() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("person add 'Sample Other' --number S2")
      try await admin.gear("sync")
      try await admin.gear("lend S1 C1 --to +1d --witnessed --offline")
      try await admin.gear("checkin C1 --offline")
      try await admin.gear("lend S2 C1 --to +1d --witnessed")
      try await admin.gear("sync", status: 7, shows: "already out", "Deal with that step first")
      #expect(try await admin.column("status", of: "booking list") == ["out"])
      try await admin.gear("checkin C1")
      for step in [1, 2] { _ = try await admin.run("queue retry \(step)") }
      #expect(try await admin.column("status", of: "booking list") == ["returned", "returned"])
    }
  }

  @Test func aCardShowsWhatIsOwedWhichIsPaidInOneGoAndHasAStatement() async throws {
    try await withRoom(.sharing) { room, admin in
      try await room.stock()
      try await admin.gear("model set Camera --late-fee 10")
      try await admin.gear("person set S1 --desk-note 'Ask for their new card'")
      for tag in ["C1", "C2"] { try await admin.gear("lend S1 \(tag) --to +1d --witnessed") }
      try await admin.gear("book S1 Camera --from +9d --to +1d")
      room.clock.advance(by: .days(4))
      try await admin.gear("login", input: TestRoom.password)
      try await admin.gear("checkin C1 --at 2031-03-03T11:00")
      try await admin.gear(
        "scan in", input: "S1\n", shows: "owes 90.00 USD", "booking 2 is overdue",
        "Ask for their new card")
      #expect(try await admin.column("number", of: "booking list --owing") == [1, 2])
      try await admin.gear("booking change 2 --to 2031-03-07T12:00 --waive-late-fee Ill")
      try await admin.gear("pay-balance S1 60 --method card", shows: "paid 60.00 USD")
      try await admin.gear("balance S1", shows: "To pay: 230.00 USD")
      try await admin.gear("statement S1 --output ~/statement.pdf")
      let text = try await execute(["pdftotext", "-layout", admin.expand("~/statement.pdf"), "-"])
        .output
      for part in ["Sample Student", "Booking 1", "Waived: Ill", "-50.00 USD", "230.00 USD"] {
        #expect(text.contains(part), "\(text)")
      }
    }
  }

  @Test func whatCannotBeLentSaysWhyAndWhatToDo() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("repair add C1 --to 2031-03-08T10:00")
      try await admin.gear("unit show C1", shows: "in repair until 2031-03-08 10:00")
      try await admin.gear("person set S1 --archived yes")
      try await admin.gear(
        "scan out --to +1d --witnessed", input: "S1\nC1\n", status: 7,
        shows: "Sample Student is archived", "gear person set S1 --archived no",
        "It is in repair until")
    }
  }

  @Test func stockIsAddedDeliveredReturnedAndWrittenOff() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("model add Tape --kind consumable --stock 4 --price 5 --reorder-level 6")
      try await admin.gear("model set Tape --stock +5")
      try await admin.gear("lend S1 --stock '3x Tape' --to +1d --witnessed")
      try await admin.gear("inbox", shows: "To reorder", "Tape 6 6")
      try await admin.gear("stock return 1 '2x Tape' --reason Unopened", shows: "5.00 USD")
      try await admin.gear("stock deliver Tape 12 --reason 'Order 17'")
      try await admin.gear("stock write-off Tape 1 --reason 'Dried out'", shows: "19")
      try await admin.gear("history --model Tape", shows: "Unopened", "Order 17", "Dried out")
    }
  }

  @Test func aLoanIsPassedOnAndAUnitMoved() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("person add 'Sample Other' --number S2")
      try await admin.gear("lend S1 C1 --to +2d --witnessed")
      try await admin.gear(
        "pass 1 S2 --signature ~/ink.json", shows: "Booking 2 for Sample Other: out")
      try await admin.gear("unit set C2 --serial 77")
      try await admin.gear("unit set C3 --serial 77", shows: "is also on C2")
      try await admin.gear("room add Annex")
      try await admin.gear("unit move C3 Annex")
      #expect(try await admin.column("tag", of: "unit list --room Annex") == ["C3"])
    }
  }

  @Test func staffSayWhetherComingBookingsFollowAKit() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("model add Kit --holds Camera")
      try await admin.gear("model list", shows: "Kit kit 40.00 USD")
      try await admin.gear("book S1 Kit --to +2d")
      try await admin.gear("model set Kit --holds Camera --holds Cable", shows: "gear model follow")
      #expect(try await !admin.gear("booking show 1").contains("Cable"))
      try await admin.gear("model follow Kit")
      try await admin.gear("booking show 1", shows: "Cable")
    }
  }

  @Test func aRefusedOfflineStepIsInEverybodysInboxUntilItIsTaken() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      let desk = try await room.user("worker", role: "desk")
      try await desk.gear("sync")
      try await desk.gear("lend S1 C1 --to +1d --signature ~/ink.json --offline")
      try await admin.gear("person set S1 --block 'Unpaid repair'")
      try await desk.gear("sync", status: 7)
      try await admin.gear("inbox", shows: "worker walkUp Sample Student C1", "Unpaid repair")
      let id = try await room.bus.client(as: .admin).call(ListStepProblems()).items[0].id
      try await admin.gear("step retry \(id) --override 'It has left'", shows: "Booking 1")
      try await desk.gear("sync")
      try await desk.gear("queue list", prints: "Nothing is waiting.")
    }
  }
}
