import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct PeopleTests {
  @Test func aPersonIsStoredWithEveryDetailAndFoundByAnyName() async throws {
    try await withRoom { _, admin in
      try await admin.gear("group add price-class Alumni")
      let person = try await admin.json(
        "person add 'Sample Student' --number S1 --username sample --email s@example.edu --phone 555-0100 --address Street --renter-type student --price-class alumni --block Unpaid --notes Quiet --account admin"
      )
      let expected: [String: JSONValue] = [
        "name": "Sample Student", "number": "S1", "username": "sample", "email": "s@example.edu",
        "phone": "555-0100", "address": "Street", "renterType": "student", "priceClass": "Alumni",
        "block": "Unpaid", "notes": "Quiet",
      ]
      #expect(expected.filter { person[$0.key] != $0.value } == [:])
      try await admin.gear(
        "person list",
        shows: "Sample Student S1 student Alumni s@example.edu 555-0100 linked Unpaid")
      for name in ["S1", "stud", "s@example.edu", person["id"]?.string ?? ""] {
        #expect(try await admin.json("person set \(name) --block ''")["id"] == person["id"])
      }
      let changed = try await admin.json("person set S1 --name Renamed --account '' --archived yes")
      #expect(
        [changed["block"], changed["account"], changed["name"]] == [.null, .null, "Renamed"])
      try await admin.gear("person list", shows: "No people.")
      try await admin.gear("person list --archived", shows: "Renamed")
    }
  }

  @Test func aNameThatFitsTwoPeopleChangesNeither() async throws {
    try await withRoom { _, admin in
      try await admin.gear("person add 'Sample Student' --number S1")
      try await admin.gear("person add 'Sample Visitor' --phone 555-0100")
      try await admin.gear(
        "person set Sample --block Late", status: 3,
        shows: "fits more than one person", "Sample Student S1 per_", "Sample Visitor per_")
      #expect(try await admin.column("block", of: "person list") == [.null, .null])
      try await admin.gear("person set 'Sampel Student'", status: 6, shows: "mean Sample Student?")
      try await admin.gear("person merge Visitor S1", shows: "Sample Student S1", "555-0100")
      try await admin.gear("person delete Student", status: 2, shows: "whole name")
      try await admin.gear("person delete S1", prints: "Deleted Sample Student.")
      #expect(try await admin.json("person list") == [])
    }
  }

  @Test func aClassOpensItsGearToItsStudentsAlone() async throws {
    try await withRoom { room, admin in
      try await room.stock()
      try await admin.gear("person add 'Sample Visitor' --number V1")
      try await admin.gear(
        "class add Film --section A --term Spring --first-day 2031-01-10 --last-day 2031-06-01 --model Camera --enrol S1",
        prints: """
          CLASS SECTION TERM FIRST DAY LAST DAY STUDENTS MODELS
          Film A Spring 2031-01-10 2031-06-01 1 1
          """)
      try await admin.gear(
        "book V1 Camera --to +1d", status: 7,
        shows: "not open to Sample Visitor",
        "\nStaff can go against this rule with --override REASON.")
      try await admin.gear("book V1 Camera --to +1d --override Guest", shows: "confirmed")
      try await admin.gear("class delete 'Film A Spring'", status: 7, shows: "has students")
      try await admin.gear("class set film --enrol V1 --withdraw S1 --name Video")
      #expect(try await admin.column("number", of: "person list --class Video") == ["V1"])
      try await admin.gear("class set Video --withdraw V1 --last-day none --archived yes")
      #expect(try await admin.column("lastDay", of: "class list --archived") == [.null])
      try await admin.gear("class list", shows: "No classes.")
      try await admin.gear("class delete 'Video A Spring'", prints: "Deleted Video.")
    }
  }
}
