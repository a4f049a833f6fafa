import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct SpreadsheetTests {
  @Test func aDryRunShowsHowEachColumnIsReadAndChangesNothing() async throws {
    try await withRoom { _, admin in
      let file = "Nr=Old,Model,Purchase Date\nC1,Camera,03/04/2023\n"
      let line = "import - --map Nr=Old=tag --date-order dmy"
      try await admin.gear(
        line + " --dry-run", input: file,
        shows: "The file: 1 row of gear.", "HEADING FIELD FIRST VALUE\nNr=Old tag C1\n",
        "Dry run, nothing was changed. Rows that would be: 1 created, 0 updated, 0 unchanged.")
      #expect(try await admin.json("unit list") == [])
      try await admin.gear(line, input: file, shows: "Rows: 1 created, 0 updated, 0 unchanged.")
      #expect(try await admin.column("purchaseDate", of: "unit list") == ["2023-04-03"])
    }
  }

  @Test func aBadRowIsNamedAndNothingIsImported() async throws {
    try await withRoom { _, admin in
      let file = "Tag,Model,Purchase Cost\nC1,Camera,10\nC2,Camera,much\n"
      try await admin.gear(
        "import -", input: file, status: 3,
        shows: #"error: row 3, column "Purchase Cost": "#,
        "Nothing was imported, because of 1 error.")
      let report = try await admin.run("import - --json", input: file)
      #expect(try report.status == 3 && report.json["errors"]?.array?.first?["row"] == 3)
      #expect(try await admin.json("unit list") == [])
      try await admin.gear("import ~/absent.csv", status: 3, shows: "Cannot read ~/absent.csv")
    }
  }

  @Test func whatIsExportedImportsBackUnchanged() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      let units = try await admin.gear("export units")
      try await admin.gear("import -", input: units, shows: "0 created, 0 updated, 3 unchanged.")
      try await admin.gear("export all --output ~/all.xlsx")
      try await admin.gear(
        "import ~/all.xlsx", shows: #"Tab "Units": 3 rows"#, "0 created, 0 updated")
      try await admin.gear("export people --output ~/people.XLSX")
      #expect(try admin.read("people.XLSX").hasPrefix("PK"))
      try await admin.atTerminal().gear("export all", status: 2, shows: "not for the terminal")
      try await admin.gear("export unit", status: 2, shows: "Did you mean units?")
    }
  }

  @Test func aReportIsATableWithTotalsOrASpreadsheet() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("report overdue", shows: "Nothing to report.")
      for tag in ["C1", "C2"] {
        try await admin.gear("lend S1 \(tag) --to +1d --signature ~/ink.json")
      }
      room.clock.advance(by: .days(2))
      try await admin.gear("report overdue", shows: "2031-03-02 12:00", "\nTotal")
      try await admin.gear(
        "report use --from 2031-03-01 --to 2031-03-02", shows: ", 2031-03-01 to 2031-03-02\n",
        "Camera", "%")
      try await admin.gear("pay 1 12.34")
      try await admin.gear("report revenue", shows: "12.34")
      try await admin.gear("report use --format csv", shows: "Camera,")
    }
  }
}
