import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct LateFeeTests {
  private let cage: Cage
  private let camera: GearModel.ID

  init() async throws {
    cage = try await Cage()
    camera = try await cage.staff.call(
      CreateModel(
        name: "CAM", tags: ["CAM1", "CAM2"], dayRate: 500, lateFee: 1000, replacementValue: 5000)
    ).id
  }

  private func wait(until day: Int, hour: Int = 12) {
    cage.clock.advance(by: .days(day - 1) + .hours(hour - 12))
  }

  /// It is due on Friday the 7th, and back on Monday, an hour before that time of day.
  @Test(arguments: [(false, 3000), (true, 1000)] as [(Bool, Money)])
  func aRoomSaysWhetherDaysWhenItIsClosedCount(skips: Bool, fee: Money) async throws {
    try await cage.lend(camera, until: 7, "CAM1")
    let open = [Weekday.monday, .tuesday, .wednesday, .thursday, .friday]
    try await cage.staff.call(
      UpdateRoom(
        openingHours: open.map {
          .init(day: $0, from: try TimeOfDay(parsing: "09:00"), to: try TimeOfDay(parsing: "17:00"))
        }, lateFeeSkipsClosedDays: skips))
    wait(until: 10, hour: 11)
    #expect(try await cage.checkIn("CAM1").bookings[0].fees == fee)
  }

  @Test(
    arguments: [
      (UpdateRoom(), 54_000), (UpdateRoom(lateFeeCap: 8000), 8000),
      (UpdateRoom(lateFeeCapPercent: 100), 5000),
      (UpdateRoom(lateFeeCap: 3000, lateFeeCapPercent: 100), 3000),
    ] as [(UpdateRoom, Money)])
  func aRoomCanCapTheFeeForEachPiece(rules: UpdateRoom, fee: Money) async throws {
    let loan = try await cage.lend(camera, until: 2, "CAM1", "CAM2")
    try await cage.staff.call(rules)
    cage.clock.advance(by: .days(55))
    #expect(try await cage.reload(loan).accruingFee == fee + fee)
    #expect(try await cage.checkIn("CAM1").bookings[0].fees == fee)
  }

  @Test func extendingAnOverdueLoanChargesItsFeeSoFar() async throws {
    let loan = try await cage.lend(camera, until: 2, "CAM1")
    wait(until: 6)
    let extended = try await cage.staff.call(ChangeBooking(id: loan.id, to: .at(Cage.day(8))))
    #expect(extended.fees == 4000 && extended.accruingFee == 0)
    #expect(try await cage.checkIn("CAM1").bookings[0].fees == 4000)
  }

  @Test(arguments: [2, 4]) func takingAnExtensionBackChargesNoDayTwice(end: Int) async throws {
    let loan = try await cage.lend(camera, until: 2, "CAM1")
    wait(until: 6)
    for day in [8, end] {
      try await cage.staff.call(ChangeBooking(id: loan.id, to: .at(Cage.day(day))))
    }
    #expect(try await cage.checkIn("CAM1").bookings[0].fees == 4000)
  }

  @Test(arguments: [true, false]) func aKitIsLateWhileAPartIsWhicheverComesFirst(countsFirst: Bool)
    async throws
  {
    let cable = try await cage.stock(5)
    let parts: [GearModel.Content] = [
      .init(model: camera, quantity: 1), .init(model: cable, quantity: 3),
    ]
    let kit = try await cage.staff.call(CreateModel(name: "Kit", contents: parts, lateFee: 700)).id
    let loan = try await cage.checkOut(cage.book(kit, 1..<2), "CAM1")
    wait(until: 3)
    let steps = [
      CheckIn(booking: loan.id, stock: [StockCount(model: cable, quantity: 2)]),
      CheckIn(tags: ["CAM1"]),
    ]
    for step in countsFirst ? steps : steps.reversed() { try await cage.staff.call(step) }
    cage.clock.advance(by: .days(2))
    #expect(try await cage.staff.call(CheckIn(booking: loan.id)).bookings[0].fees == 2100)
  }

  @Test func anExtensionIsNotChargedForWhatIsBackAlready() async throws {
    let loan = try await cage.lend(camera, until: 2, "CAM1", "CAM2")
    try await cage.checkIn("CAM1")
    var totals: [Money] = []
    for day in [5, 9, 2] {
      totals.append(
        try await cage.staff.call(ChangeBooking(id: loan.id, to: .at(Cage.day(day)))).total)
    }
    #expect(totals == [500 + 2000, 500 + 4000, 1000])
    try await cage.staff.call(ChangeBooking(id: loan.id, to: .at(Cage.day(5))))
    #expect(try await cage.staff.call(UndoScan(tag: "CAM1")).total == 4000)
  }

  @Test func staffCanWaiveItAndTheLedgerSaysWhy() async throws {
    let loan = try await cage.lend(camera, until: 2, "CAM1")
    wait(until: 6)
    let request = ChangeBooking(id: loan.id, to: .at(Cage.day(8)), waiveLateFee: "They were ill")
    #expect(
      await failure { try await cage.bus.client(as: .desk).call(request) }?.status == .forbidden)
    #expect(try await cage.staff.call(request).fees == 0)
    let entries = try await cage.staff.call(ListEntries(booking: loan.id)).items
    #expect(
      entries.map(\.amount) == [4000, -4000] && entries.last?.note == "Waived: They were ill")
  }

  @Test func theFeeFollowsTheTimeThatStaffGiveAReturn() async throws {
    let loan = try await cage.lend(camera, until: 2, "CAM1", "CAM2")
    wait(until: 6)
    let dropped = CheckIn(tags: ["CAM1"], at: Cage.day(3))
    #expect(
      await failure { try await cage.bus.client(as: .desk).call(dropped) }?.status == .forbidden)
    for time in [Cage.day(7), "2031-02-20T12:00"] {
      #expect(await failure { try await cage.staff.call(CheckIn(tags: ["CAM1"], at: time)) } != nil)
    }
    #expect(try await cage.staff.call(dropped).bookings[0].fees == 1000)
    let history = try await cage.staff.call(ListHistory(booking: loan.id)).items
    #expect(history.first { $0.action == .in }?.at.dayAndMinute == "2031-03-03 12:00")
    #expect(history.first { $0.action == .backdated }?.at == cage.clock.now())
  }

  @Test func aLoanFromThePaperListIsPricedFromItsTrueTime() async throws {
    wait(until: 4)
    let out = try await cage.staff.call(
      WalkUp(
        person: cage.a, to: .at(Cage.day(3)), tags: ["CAM1"], signature: Signature(witnessed: true),
        at: Cage.day(1)))
    #expect(out.total == 1000 && out.overdue && out.accruingFee == 1000)
    let signed = try await cage.staff.call(ListHandOvers(booking: out.id)).items[0]
    #expect(signed.at.dayAndMinute == "2031-03-01 12:00" && signed.enteredAt == cage.clock.now())
  }
}
