import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct WaitlistTests {
  private let cage: Cage
  private let camera: GearModel.ID
  private let c: Person.ID

  init() async throws {
    cage = try await Cage()
    camera = try await cage.model()
    c = try await cage.person("Borrower C")
  }

  enum Cause: CaseIterable {
    case cancellation, shorter, otherGear, expiry, earlyReturn, repair, mended, newUnit, found
  }

  @Test(arguments: Cause.allCases) func freedGearGoesToTheFirstInLineAndToNoNewcomer(cause: Cause)
    async throws
  {
    let staff = cage.staff
    let free: () async throws -> Void
    switch cause {
    case .repair:
      let repair = try await staff.call(CreateRepair(tag: "CAM1"))
      free = { try await staff.call(FinishRepair(id: repair.id)) }
    case .mended:
      try await cage.set("CAM1", to: .broken)
      free = { try await cage.set("CAM1", to: .ok) }
    case .earlyReturn, .found:
      try await cage.lend(camera, until: 20, "CAM1")
      if cause == .found { try await staff.call(DeclareLost(tags: ["CAM1"])) }
      free = {
        if cause == .found {
          try await staff.call(DeclareFound(tags: ["CAM1"]))
        } else {
          try await cage.checkIn("CAM1")
        }
      }
    default:
      try await staff.call(UpdateRoom(noShowMinutes: 60))
      let id = try await cage.book(camera, 2..<20).id
      let cable = try await cage.stock(1)
      free = {
        switch cause {
        case .cancellation: try await staff.call(CancelBooking(id: id))
        case .shorter: try await staff.call(ChangeBooking(id: id, to: .at(Cage.day(10))))
        case .otherGear:
          try await staff.call(ChangeBooking(id: id, lines: [.init(model: cable, quantity: 1)]))
        case .newUnit: try await staff.call(CreateUnit(model: camera, tag: "CAM2"))
        default: cage.clock.advance(by: .hours(26))
        }
      }
    }
    #expect(try await cage.wait(for: camera, 10..<12, as: cage.b).position == 1)
    #expect(try await cage.wait(for: camera, 11..<13, as: c).position == 2)
    try await free()
    #expect(await failure { try await cage.book(camera, 11..<12) }?.details["clashes"] != nil)
    if cause == .expiry { try await cage.pass(.zero) }
    #expect(try await cage.waitlist() == ["offered", "1"])
    let offer = try #require(await cage.member.call(ListBookings()).items.first)
    #expect(offer.status == .requested && offer.offeredUntil == cage.clock.now() + .hours(24))
  }

  @Test func whoeverDoesNotFitOrMayNotKeepsTheirPlace() async throws {
    let taken = try await cage.book(camera, 10..<12)
    try await cage.book(camera, 12..<14)
    try await cage.wait(for: camera, 10..<13, as: c)
    try await cage.wait(for: camera, 10..<11, as: cage.b)
    try await cage.wait(for: camera, 11..<12, as: c)
    try await cage.staff.call(UpdatePerson(id: cage.b, block: "Owes a lens"))
    try await cage.staff.call(CancelBooking(id: taken.id))
    #expect(try await cage.waitlist() == ["1", "2", "offered"])
    #expect(
      try await cage.member.call(ListWaitlist()).items.map(\.reason) == [
        "Borrower B may not borrow: Owes a lens"
      ])
    try await cage.staff.call(UpdatePerson(id: cage.b, block: ""))
    #expect(try await cage.waitlist() == ["1", "offered", "offered"])
  }

  @Test func aLimitIsJudgedAtJoiningAndAgainAtTheTurn() async throws {
    try await cage.staff.call(CreateUnit(model: camera, tag: "CAM2"))
    try await cage.staff.call(CreateRule(model: camera, mostAtOnce: 1, noticeMinutes: 10_000))
    let taken = try await [cage.book(camera, 10..<14), cage.book(camera, 10..<14, for: c)]
    #expect(
      await failure { try await cage.wait(for: camera, 10..<12, quantity: 2, as: cage.b) }?.details[
        "rule"] == "most-at-once")
    try await cage.wait(for: camera, 10..<12, as: cage.b)
    try await cage.wait(for: camera, 11..<13, as: cage.b)
    #expect(
      await failure { try await cage.wait(for: camera, 11..<13, as: cage.b) }?.message.contains(
        "already") == true)
    cage.clock.advance(by: .days(8))
    for booking in taken { try await cage.staff.call(CancelBooking(id: booking.id)) }
    #expect(try await cage.waitlist() == ["offered", "1"])
    try await cage.member.call(LeaveWaitlist(id: cage.member.call(ListWaitlist()).items[0].id))
    #expect(try await cage.waitlist() == ["left", "offered"])
  }

  @Test func anOfferThatLapsesGoesToTheNextAndOneThatIsAcceptedStays() async throws {
    try await cage.staff.call(UpdateRoom(offerHours: 5))
    let taken = try await cage.book(camera, 10..<12)
    for person in [cage.b, c] { try await cage.wait(for: camera, 10..<12, as: person) }
    try await cage.staff.call(CancelBooking(id: taken.id))
    let first = try #require(await cage.member.call(ListWaitlist(open: true)).items.first?.booking)
    try await cage.staff.call(ConfirmBooking(id: first))
    try await cage.pass(.hours(5))
    #expect(try await cage.waitlist() == ["lapsed", "offered"])
    #expect(
      await failure { try await cage.member.call(AcceptOffer(booking: first)) }?.message.contains(
        "offer lapsed") == true)
    let second = try #require(await cage.staff.call(ListWaitlist(open: true)).items.first)
    #expect(
      try await cage.staff.call(AcceptOffer(booking: #require(second.booking))).status == .confirmed
    )
    try await cage.pass(.days(2))
    #expect(try await cage.waitlist() == ["lapsed", "booked"])
    #expect(
      await failure { try await cage.staff.call(LeaveWaitlist(id: second.id)) }?.status == .conflict
    )
  }

  @Test func anEntryWhoseStartHasPassedGetsTheRestOrExpires() async throws {
    try await cage.staff.call(CreateRepair(tag: "CAM1", to: .at(Cage.day(6))))
    try await cage.wait(for: camera, 3..<5, as: c)
    try await cage.wait(for: camera, 4..<9, as: cage.b)
    try await cage.pass(.days(5) - .minutes(2))
    #expect(try await cage.waitlist() == ["expired", "1"])
    try await cage.pass(.minutes(2))
    let offer = try #require(await cage.member.call(ListBookings()).items.first)
    #expect(offer.from == cage.clock.now() && offer.offeredUntil == offer.from + .hours(1))
    try await cage.staff.call(ConfirmBooking(id: offer.id))
    #expect(try await cage.checkOut(offer, "CAM1").offeredUntil == nil)
    #expect(try await cage.waitlist() == ["expired", "booked"])
  }

  @Test func aKitWaitsForAllItsPartsAndFreeGearIsBookedAtOnce() async throws {
    let cable = try await cage.stock(2)
    let kit = try await cage.staff.call(
      CreateModel(
        name: "Kit",
        contents: [.init(model: camera, quantity: 1), .init(model: cable, quantity: 2)])
    ).id
    #expect(try await cage.wait(for: camera, 10..<12, as: cage.a).status == .booked)
    try await cage.book(cable, 10..<12)
    try await cage.wait(for: kit, 10..<12, as: c)
    #expect(try await cage.wait(for: camera, 11..<12, quantity: 2, as: cage.b).position == 2)
    try await cage.staff.call(
      CancelBooking(id: cage.staff.call(ListBookings(model: camera)).items[0].id))
    #expect(
      try await cage.staff.call(ListWaitlist(model: cable)).items.map {
        $0.reason?.contains("Cable")
      } == [true])
    try await cage.staff.call(UpdateModel(id: kit, contents: [.init(model: camera, quantity: 1)]))
    #expect(try await cage.waitlist() == ["left", "offered", "1"])
  }

  @Test func anErasedPersonLeavesTheLine() async throws {
    try await cage.book(camera, 10..<12)
    for person in [c, cage.b] { try await cage.wait(for: camera, 10..<12, as: person) }
    try await cage.staff.call(GrantTraining(person: c, training: "Basics"))
    try await cage.bus.client(as: .admin).call(ErasePerson(id: c))
    #expect(try await cage.waitlist() == ["1"])
    #expect(try await cage.staff.call(ListTrainingRecords()).items == [])
  }

  /// Whatever happens, nobody is left waiting whom the room would take as a newcomer.
  @Test(arguments: UInt64(1)...4) func nobodyWhoFitsIsLeftWaiting(seed: UInt64) async throws {
    var random = SeededGenerator(seed: seed)
    func number(_ range: Range<Int>) -> Int { .random(in: range, using: &random) }
    try await cage.staff.call(UpdateModel(id: camera, tags: ["CAM2", "CAM3"]))
    try await cage.staff.call(UpdateRoom(bufferMinutes: Int(seed % 2) * 90, noShowMinutes: 600))
    try await cage.staff.call(CreateRule(model: camera, mostAtOnce: 2, longestLoanHours: 120))
    let people = [
      cage.a, c, try await cage.person("Borrower D"), try await cage.person("Borrower E"),
    ]
    var waited = 0
    for _ in 0..<70 {
      let open = try await cage.staff.call(ListBookings(status: .confirmed)).items
      let start = cage.clock.now().day.day + number(1..<6)
      let (days, person, quantity) = (
        start..<start + number(1..<4), people[number(0..<4)], number(1..<3)
      )
      let (act, booking) = (number(0..<10), open.isEmpty ? nil : open[number(0..<open.count)])
      let refusal = await failure {
        switch (act, booking) {
        case (0...1, let booking?): try await cage.staff.call(CancelBooking(id: booking.id))
        case (2, let booking?): try await cage.staff.call(AcceptOffer(booking: booking.id))
        case (3, _): try await cage.pass(.hours(start + 5))
        case (4, _): try await cage.set("CAM3", to: quantity == 1 ? .broken : .ok)
        default: try await cage.wait(for: camera, days, quantity: quantity, as: person)
        }
      }
      #expect(refusal?.status ?? .conflict == .conflict)
      for entry in try await cage.staff.call(ListWaitlist(open: true)).items
      where entry.status == .waiting {
        waited += 1
        let newcomer = CreateBooking(
          person: entry.person, from: RoomTime(max(entry.from, cage.clock.now())),
          to: .at(RoomTime(try #require(entry.to))),
          lines: [.init(model: camera, quantity: entry.lines[0].quantity)])
        #expect(await cage.rule(against: newcomer) != "none", "seed \(seed): \(entry)")
      }
    }
    #expect(waited > 50)
    #expect(
      try await cage.staff.call(ListHistory(action: .waitlist)).items.count {
        $0.note?.hasPrefix("Offered") == true
      } > 2)
  }
}
