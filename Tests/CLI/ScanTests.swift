import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct ScanTests {
  @Test func eachScanGetsOneLineAndARefusalDoesNotEndTheScanning() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("model add Recorder --tag R1")
      try await admin.gear("model add Kit --tag K1 --holds Recorder")
      try await admin.gear("unit set R1 --packed-in K1 --location Shelf")
      try await admin.gear("book S1 '2x Camera' Kit --to +2d")
      try await admin.gear(
        "scan prep 1", input: "C1\nC3\nundo\n\nC2",
        prints: "prep C1 Camera\nprep C3 Camera\nundone C3\nprep C2 Camera\n2 units scanned.")
      try await admin.gear(
        "scan out 1 --signature ~/ink.json", input: "C1\nC1\nNOPE\nS1\nC2\nC3\nK1\ndone\nC3\n",
        status: 7,
        shows: "REFUSED C1: It has been scanned already.", "REFUSED NOPE",
        "REFUSED S1: That is a person's card", "REFUSED C3: The booking has no more Camera.",
        "out K1 Kit\nBooking 1 for Sample Student: out", "Not every scan was taken.")
      #expect(try await admin.column("tag", of: "unit list --out") == ["C1", "C2", "K1", "R1"])
      try await admin.gear(
        "scan in", input: "K1\r\nR1\r\nR1\r\nC1\r\nC2\r\n", status: 7,
        shows: "Missing from K1: R1 Recorder", "REFUSED R1: R1 is not out.",
        "in C1 Camera · booking 1, Sample Student: 1 still out", "all back, 160.00 USD to pay",
        "4 units scanned.")
      try await admin.gear(
        "scan shelve", input: "R1\n", prints: "shelve R1 Recorder · Shelf\n1 unit scanned.")
      try await admin.gear("scan out 1 --signature ~/ink.json", status: 7, shows: "it is returned")
    }
  }

  @Test func aWalkUpLoanNeedsTheBorrowersCard() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("unit set C3 --condition broken")
      let line = "scan out --to +3h --signature ~/ink.json"
      try await admin.gear(
        line, input: "C1\nC2\n", status: 3,
        shows: "No borrower's card was scanned.\nNothing was handed over.", "\nC1 C2\n")
      try await admin.gear(
        line, input: "C2\nundo\nC1\nS1\n",
        shows:
          "for Sample Student\nBooking 1 for Sample Student: out\n2031-03-01 12:00 to 2031-03-01 15:00"
      )
      #expect(try await admin.column("tag", of: "unit list --out") == ["C1"])
      try await admin.atTerminal().gear(
        line, input: "undo\nC1\nC3\n", status: 7,
        shows: "Scan. `undo` takes one back", "\u{7}REFUSED undo: There is no scan to undo.",
        "C1: It is already out.", "C3: It is broken.", "0 units scanned.")
      try await admin.gear(
        "scan out --to +3h", input: "C2\n", status: 2, shows: "--signature is required")
    }
  }

  @Test(arguments: [
    ("scan sideways", "in, shelve, prep or out"), ("scan prep", "Give the BOOKING"),
    ("scan out", "or --to for a walk-up loan"), ("scan out 1 --signature -", "has to be a file"),
  ])
  func aLineThatCannotWorkIsRefusedBeforeAnyScan(line: String, advice: String) async throws {
    try await Shell().gear(line, input: "C1\n", status: 2, shows: advice)
  }
}
