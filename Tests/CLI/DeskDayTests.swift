import GearbusTestSupport
import Testing

/// One booking through rates, tax, a kit, a class and a loss together.
@Suite struct DeskDayTests {
  /// Each command line, what it reads, and what its output has to hold.
  private static let script: [(command: String, input: String, expected: [String])] = [
    (
      "room set --buffer-minutes 30 --tax-percent 10 --longest-loan-hours 168", "",
      ["Turnaround: 30 minutes", "Tax: 10.0%"]
    ),
    (
      "room set --hours sat-mon=00:00-24:00 --hours tue-fri=00:00-24:00 --close 2020-01-01", "",
      ["sun 00:00-24:00", "Closed on: 2020-01-01"]
    ),
    ("group add price-class Alumni", "", ["Done."]),
    (
      "model add Camera --tag C1 --tag C2 --tag C3 --day-rate 40 --class-rate Alumni=20 --deposit 100 --replacement-value 900",
      "", ["Camera 3 40.00 USD"]
    ),
    ("model add Cable --stock 6", "", ["Cable 6"]),
    ("model add Recorder --tag R1", "", ["Recorder 1"]),
    (
      "model add 'Sound kit' --tag K1 --holds Recorder --holds '2x Cable' --day-rate 15", "",
      ["Sound kit kit 1"]
    ),
    ("unit set R1 --packed-in K1 --serial SN-77", "", ["SN-77"]),
    (
      "person add 'Sample Student' --number S1 --renter-type student --price-class alumni", "",
      ["S1 student Alumni"]
    ),
    ("person add 'Sample Visitor' --number V1", "", ["V1"]),
    ("class add Sound --section A --model 'Sound kit' --enrol S1", "", ["Sound A 1 1"]),
    ("book V1 'Sound kit' --to +1d", "", ["not open to Sample Visitor", "--override REASON"]),
    (
      "book S1 '2x Camera' 'Sound kit' text:Manual --to +2d", "",
      [
        "Booking 1 for Sample Student: confirmed", "Tax, 10%: 11.00 USD",
        "Total for 2 days: 121.00 USD",
      ]
    ),
    ("today", "", ["1 confirmed Sample Student", "Coming back"]),
    ("scan prep 1", "C1\nC3\nundo\nC2\n", ["prep C1 Camera", "undone C3", "2 units scanned."]),
    (
      "scan out 1 --signature ~/ink.json", "C1\nC1\nNOPE\nC2\nC3\nK1\ndone\n",
      [
        "REFUSED C1: It has been scanned already.", "REFUSED NOPE", "no more Camera",
        "Student: out", "Recorder R1",
      ]
    ),
    ("pay 1 --kind deposit --method card", "", ["Deposit held: 200.00 USD"]),
    (
      "scan out --to +3h --signature ~/ink.json", "C3\nV1\n",
      ["for Sample Visitor", "Booking 2 for Sample Visitor: out"]
    ),
    ("booking void 2 --reason 'Wrong camera'", "", ["Visitor: confirmed"]),
    ("booking release 2", "", ["cancelled (no-show)"]),
    ("swap C2 C3", "", ["C1, C3"]),
    ("extend 1 +30d", "", ["longer than the 7 days"]),
    ("extend 1 +1d", "", ["Total for 3 days"]),
    (
      "booking price 1 --charged-days 2 --discount-percent 50", "",
      ["Discount: -55.00 USD", "Total for 2 days: 60.50 USD"]
    ),
    ("book V1 '3x Camera' --from +5d --to +1d --weeks 2", "", ["up to booking 4"]),
    (
      "scan in", "K1\r\nR1\r\nR1\r\n",
      ["Missing from K1: R1 Recorder", "REFUSED R1: R1 is not out."]
    ),
    ("checkin C1 --fault C1='Loose cap'", "", ["Student: out"]),
    ("lost C3", "", ["Fees: 900.00 USD", "Now at risk: booking 3"]),
    ("inbox", "", ["At risk", "3 confirmed, at risk"]),
    ("timeline Camera --days 7", "", ["Camera (2)", "not chosen yet", "3×"]),
    ("found C3", "", ["C1, C3"]),
    ("checkin --booking 1", "", ["Student: returned"]),
    ("pay 1", "", ["Paid: 60.50 USD", "To pay: 0.00 USD"]),
    ("payment list 1", "", ["replacement, voided -900.00 USD", "deposit 200.00 USD card admin"]),
    ("shelve --booking 1", "", ["SHELVED"]),
    ("repair add C1 --note Cap", "", ["open-ended Cap", "Now at risk: booking 3"]),
    ("repair end C1", "", ["no longer in repair"]),
    ("search sn-7", "", ["R1 Recorder"]),
    (
      "history --unit C3", "",
      ["admin swapped 1 C3 C2 → C3", "admin lost 1 C3", "admin found 1 C3"]
    ),
    ("booking cancel 3 --and-later", "", ["cancelled"]),
    ("booking copy 1 --from +20d", "", ["Booking 5 for Sample Student"]),
    ("person merge V1 S1", "", ["Sample Student S1"]),
    ("model set Camera --deposit none --only-for faculty", "", ["faculty"]),
    (
      "model show 'Sound kit'", "",
      ["Holds: 1x Recorder, 2x Cable", "Tags: K1", "Day rate: 15.00 USD"]
    ),
    ("unit set R1 --custom Firmware=2.1", "", ["R1"]),
    ("unit show r1", "", ["Packed in: K1", "Serial: SN-77", "Firmware: 2.1"]),
    ("class delete 'Sound A'", "", ["has students"]),
    ("model delete Cam", "", ["Give the whole name"]),
  ]

  @Test func aDayAtTheDeskRunsFromTheCommandLine() async throws {
    try await withRoom { _, admin in
      for (command, input, expected) in Self.script {
        let outcome = try await admin.run(command, input: input)
        let text = (outcome.output + outcome.errors).withSingleSpaces
        for part in expected { #expect(text.contains(part), "gear \(command)") }
      }
    }
  }
}
