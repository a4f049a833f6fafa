import GearbusTestSupport
import Testing

@testable import GearbusRules

@Suite struct EligibilityTests {
  private var sample = Sample()

  private func breaches(
    _ booking: BookingRecord, changing old: BookingRecord? = nil, atDesk: Bool = false,
    others: [BookingRecord] = [], _ restrictions: RoomRules.Restrictions = .init()
  ) throws -> [String] {
    let rules = RoomRules(for: booking, changing: old, atDesk: atDesk, given: sample.facts)
    return try
      (rules.timeBreaches() + rules.demandBreaches(others: others, restrictions: restrictions))
      .map(\.rule)
  }

  @Test mutating func eachLimitAllowsItsOwnValueAndNoMore() throws {
    sample.room.horizonDays = 9
    sample.room.longestLoanHours = 48
    sample.room.noticeMinutes = 1440
    sample.room.piecesPerPerson = 3
    #expect(try breaches(sample.book(["Camera": 3], 10..<12)) == [])
    #expect(try breaches(sample.book(["Camera": 3], 2..<4)) == [])
    #expect(
      try breaches(sample.book(["Camera": 4], 11..<14)) == [
        "horizon", "longest-loan", "pieces-per-person",
      ])
    #expect(try breaches(sample.book(["Camera": 1], 1..<2)) == ["notice"])
    #expect(try breaches(sample.book(["Camera": 1], 1..<2), atDesk: true) == [])
  }

  @Test mutating func piecesCountOnlyWhileBookingsOverlapAndAKitCountsByItsParts() throws {
    sample.room.piecesPerPerson = 3
    let kit = try sample.book(["Kit": 1], 3..<5)
    #expect(try breaches(sample.book(["Camera": 1], 5..<6), others: [kit]) == [])
    #expect(try breaches(sample.book(["Camera": 1], 4..<6), others: [kit]) == ["pieces-per-person"])
  }

  @Test mutating func whatABookingHadAlreadyIsNotHeldAgainstIt() throws {
    let old = try sample.book(["Camera": 2], 3..<9)
    sample.room.longestLoanHours = 24
    let closed = RoomRules.Restrictions(closed: ["Camera"], restricted: ["Camera"])
    #expect(try breaches(sample.book(["Camera": 1], 3..<8), changing: old, closed) == [])
    #expect(
      try breaches(sample.book(["Camera": 2], 3..<10), changing: old, closed) == [
        "longest-loan", "access",
      ])
  }

  @Test func aKitThatIsKeptForSomeOpensItsPartsToThem() throws {
    let kit = try sample.book(["Kit": 1], 3..<5)
    #expect(try breaches(kit, .init(closed: ["Camera"], restricted: ["Camera"])) == ["access"])
    #expect(try breaches(kit, .init(closed: ["Camera"], restricted: ["Camera", "Kit"])) == [])
  }

  @Test mutating func aBlockOrAnOverdueLoanStopsBorrowing() throws {
    var late = try sample.book(["Camera": 1], 1..<2)
    try sample.handOver(&late, "A")
    sample.now = Sample.day(2)
    let next = try sample.book(["Cable": 1], 5..<6)
    #expect(try breaches(next, others: [late]) == [])
    sample.room.blocksOverdue = true
    sample.person.block = "Owes a lens"
    #expect(try breaches(next, others: [late]) == ["block", "overdue"])
  }

  @Test mutating func theNextOpeningSkipsWeekendsAndClosedDays() throws {
    sample.room.openingHours = [.monday, .tuesday].map {
      OpeningSpan(day: $0, from: TimeOfDay(hour: 9), to: TimeOfDay(hour: 12))
    }
    sample.room.closedDays = [Sample.day(3).day]
    #expect(sample.room.nextOpening(from: sample.now, isEnd: false) == Sample.day(4, hour: 9))
    #expect(try breaches(sample.book(["Camera": 1], 4..<10)) == [])
    #expect(try breaches(sample.book(["Camera": 1], 3..<5)) == ["closed-day", "opening-hours"])
  }

  @Test func aClassOpensItsGearOnlyForALoanThatLiesWithinItsDays() {
    let course = RoomClass(
      id: "class", room: "room", name: "Sample class", firstDay: Sample.day(3).day,
      lastDay: Sample.day(9).day, instructors: ["teacher"], exclusive: true, version: 1)
    func access(_ person: Person.ID, _ days: Range<Int>) -> ClassAccess {
      ClassAccess(
        of: person, classes: [course],
        during: Period(start: Sample.day(days.lowerBound), end: Sample.day(days.upperBound)),
        in: sample.room, at: sample.now)
    }
    #expect([2..<4, 3..<9, 8..<10].map { access("person", $0).granting } == [[], ["class"], []])
    #expect(access("person", 3..<9).isConfined && !access("teacher", 3..<9).isConfined)
  }

  @Test func peakUseIsTheMostAtAnyHour() {
    var random = SeededGenerator(seed: 1)
    for round in 0..<200 {
      var use = PeakUse()
      var levels = [Int](repeating: 0, count: 24)
      for _ in 0..<6 {
        let start = Int.random(in: 0..<23, using: &random)
        let end = Int.random(in: start + 1..<24, using: &random)
        let quantity = Int.random(in: 1...4, using: &random)
        use.add(
          quantity, during: Period(start: Sample.day(1, hour: start), end: Sample.day(1, hour: end))
        )
        for hour in start..<end { levels[hour] += quantity }
      }
      #expect(use.peak == levels.max(), "seed 1, round \(round)")
    }
  }
}
