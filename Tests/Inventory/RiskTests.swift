import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct RiskTests {
  private let cage: Cage

  init() async throws { cage = try await Cage() }

  @Test func lateGearFlagsTheBookingsOfTheNextSevenDays() async throws {
    let camera = try await cage.model()
    try await cage.lend(camera, until: 2, "CAM1")
    for day in [4, 20] { try await cage.book(camera, day..<day + 1, for: cage.b) }
    cage.clock.advance(by: .hours(25))
    #expect(try await cage.numbers(ListBookings(atRisk: true)) == [])
    cage.clock.advance(by: .hours(23))
    #expect(
      try await [
        cage.numbers(ListBookings(atRisk: true)), cage.numbers(ListBookings(overdue: true)),
      ] == [[2], [1]])
    #expect(try await cage.staff.call(ListBookings()).items.map(\.atRisk) == [false, true, false])
    try await cage.checkIn("CAM1")
    #expect(try await cage.numbers(ListBookings(atRisk: false)) == [1, 2, 3])
  }

  @Test func aRepairTakesAUnitOutForItsPeriodOnly() async throws {
    let camera = try await cage.model()
    let repair = try await cage.staff.call(
      CreateRepair(tag: "CAM1", from: Cage.day(5), to: .at(Cage.day(8))))
    #expect(
      try await [cage.free(camera, 3..<5), cage.free(camera, 7..<9), cage.free(camera, 8..<9)] == [
        1, 0, 1,
      ])
    let refusal = await failure { try await cage.book(camera, 4..<6) }?.message
    #expect(
      refusal?.hasSuffix(
        "CAM1 is in repair from 2031-03-05 12:00 to 2031-03-08 12:00. The next time that fits is from 2031-03-08 12:00 to 2031-03-10 12:00."
      ) == true)
    #expect(
      await failure { try await cage.staff.call(CreateRepair(tag: "CAM1")) }?.status == .conflict)
    let booking = try await cage.book(camera, 9..<10)
    try await cage.staff.call(UpdateRepair(id: repair.id, to: .open))
    #expect(try await cage.reload(booking).atRisk)
    try await cage.staff.call(DeleteRepair(id: repair.id))
    #expect(try await !cage.reload(booking).atRisk)
  }

  @Test func aUnitInRepairCannotBeHandedOverAndCountsOnceIfItIsOut() async throws {
    let camera = try await cage.model(units: 3)
    try await cage.lend(camera, until: 5, "CAM1")
    for tag in ["CAM1", "CAM2"] { try await cage.staff.call(CreateRepair(tag: tag)) }
    let booking = try await cage.book(camera, 1..<3)
    #expect(
      await failure { try await cage.checkOut(booking, "CAM2") }?.message.contains(
        "CAM2 is in repair") == true)
    #expect(try await cage.checkOut(booking, "CAM3").status == .out)
  }

  @Test func aCaseGoesOutWithoutItsUnitThatIsInRepair() async throws {
    let microphone = try await cage.model("MIC", units: 2)
    try await cage.staff.call(
      CreateModel(name: "Kit", tags: ["KIT1"], contents: [.init(model: microphone, quantity: 1)]))
    try await cage.staff.call(UpdateUnit(id: cage.unit("MIC1").id, packedIn: cage.unit("KIT1").id))
    try await cage.staff.call(CreateRepair(tag: "MIC1"))
    let loan = try await cage.staff.call(
      WalkUp(person: cage.a, to: .at(Cage.day(2)), tags: ["KIT1"], signature: Cage.signature))
    #expect(loan.lines.flatMap(\.pieces).filter { $0.stage == .out }.map(\.tag) == ["KIT1"])
  }

  @Test func aPinOnABrokenUnitIsFlaggedAndTakesAnotherFromThePool() async throws {
    let camera = try await cage.model(units: 3)
    let pinned = try await cage.book(camera, 3..<5, pin: "CAM1")
    let other = try await cage.book(camera, 3..<5)
    try await cage.set("CAM1", to: .broken)
    #expect(try await [cage.reload(pinned).atRisk, cage.reload(other).atRisk] == [true, false])
    #expect(try await cage.free(camera, 3..<5) == 0)
    #expect(
      try await !cage.staff.call(SwapUnit(booking: pinned.id, tag: "CAM1", newTag: "CAM3")).atRisk)
  }

  @Test func theTimelineShowsLoansRepairsAndWhatIsNotChosen() async throws {
    let camera = try await cage.model(units: 2)
    try await cage.staff.call(UpdatePerson(id: cage.a, renterType: "faculty"))
    try await cage.lend(camera, until: 2, "CAM1")
    try await cage.book(camera, 12..<13, quantity: 2)
    try await cage.staff.call(CancelBooking(id: cage.book(camera, 5..<6).id))
    try await cage.staff.call(CreateRepair(tag: "CAM2", to: .at(Cage.day(4))))
    cage.clock.advance(by: .days(2))
    let row = try #require(
      await cage.staff.call(ListTimeline(from: Cage.day(3, hour: 0), to: Cage.day(14))).items.first)
    #expect(
      row.units.map {
        $0.spans.map {
          "\($0.number ?? 0) \($0.overdue) \($0.renterType ?? "-") \($0.to?.day.day ?? 0)"
        }
      } == [["1 true faculty 3"], ["0 false - 4"]])
    #expect(row.unassigned.map(\.quantity) == [2])
  }
}
