import GearbusServiceHost
import Testing

@Suite struct RuleTests {
  @Test func aRuleIsAddedShownChangedAndDeletedByItsName() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      let member = try await room.borrower("Sample Member", number: "M1")
      try await admin.gear("rule add --most-at-once 1", status: 2, shows: "MODEL or --category")
      try await admin.gear(
        "rule add Camera --most-at-once 1 --longest-loan-hours 72 --approval staff",
        shows: "Camera at most 1 at once, for up to 3 days, needs approval by staff")
      try await admin.gear("class add Film --enrol S1")
      try await admin.gear(
        "rule add Camera --class Film --kept 1 --kept-until +9d", shows: "Camera (Film) 1 kept")
      try await member.gear("model show Camera", shows: "at most 1 at once")
      try await member.gear(
        "book M1 '2x Camera' --from +1d --to +1d", status: 7, shows: "The rule for")
      try await admin.gear(
        "rule set Camera --most-at-once 2 --longest-loan-hours none --approval none",
        shows: "Camera at most 2 at once rul_")
      try await admin.gear("rule delete Film", status: 2, shows: "Camera (Film)")
      try await admin.gear("rule delete 'Camera (Film)'")
      #expect(try await member.column("mostAtOnce", of: "rule list") == [2])
      #expect(try await admin.column("mostAtOnce", of: "rule list Cable --person M1") == [])
    }
  }

  @Test func aTrainingIsGrantedListedAndRevoked() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      let member = try await room.borrower("Sample Member", number: "M1")
      try await admin.gear("class add Film --enrol S1")
      try await admin.gear("training grant Basics M1 Nobody", status: 6)
      try await admin.gear("training list", prints: "No training records.")
      try await admin.gear("training grant Basics M1 --until soon", status: 2, shows: "+365d")
      try await admin.gear("training grant Basics M1 --until 2031-03-10", shows: "admin 2031-03-10")
      try await admin.gear(
        "training grant Basics --class Film --by 'Sample Instructor'",
        shows: "Sample Student 2031-03-01 Sample Instructor for good")
      #expect(
        try await admin.column("personName", of: "training list --lapsing 30") == ["Sample Member"])
      #expect(try await member.column("personName", of: "training list") == ["Sample Member"])
      try await member.gear("person show M1", shows: "Basics Sample Member")
      try await admin.gear("training revoke Basics M1", shows: "no longer has")
      try await admin.gear("person show M1", shows: "No training records.")
    }
  }

  @Test func anInstructorSeesApprovesAndBooksForTheirClass() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      let student = try await room.borrower("Sample Member", number: "M1")
      let instructor = try await room.borrower("Sample Instructor", number: "I1")
      try await admin.gear("class add Film --section A --enrol M1 --enrol S1 --instructor I1")
      try await admin.gear("rule add Camera --approval instructor --most-at-once 1")
      try await student.gear("book M1 Camera --from +1d --to +2h", shows: "An instructor of theirs")
      try await instructor.gear("booking list --class 'Film A'", shows: "1 requested Sample Member")
      try await instructor.gear("booking confirm 1", shows: "Member: confirmed")
      try await instructor.gear(
        "book I1 '2x Camera' --from +2d --to +2h --lesson 'Film A'", shows: "for a lesson")
    }
  }

  @Test func theRefusedWeeksOfASeriesAreNamedAndCanBeSkipped() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("room set --close 2031-03-10 --close 2031-03-25")
      let line = "book S1 Camera --from 2031-03-03T10:00 --to +2h --weeks 4"
      try await admin.gear(line, status: 7, shows: "With --skip-refused")
      try await admin.gear(
        line + " --skip-refused", shows: "up to booking 3.\nSkipped 2031-03-10: ")
      let change = "booking change 2 --from 2031-03-18T10:00 --to +2h"
      try await admin.gear(change + " --skip-refused", status: 2, shows: "--and-later")
      try await admin.gear(change + " --and-later", status: 7, shows: "With --skip-refused")
      try await admin.gear(
        change + " --and-later --skip-refused", shows: "2031-03-18 10:00", "Skipped 2031-03-24: ")
    }
  }
}
