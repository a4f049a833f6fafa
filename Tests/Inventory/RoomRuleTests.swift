import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct RoomRuleTests {
  private let cage: Cage
  private let camera: GearModel.ID

  init() async throws {
    cage = try await Cage()
    camera = try await cage.model(units: 2)
  }

  private func request(_ from: RoomTime, _ to: RoomTime, quantity: Int = 1, override: String? = nil)
    -> CreateBooking
  {
    CreateBooking(
      person: cage.a, from: from, to: .at(to),
      lines: [LineRequest(model: camera, quantity: quantity)], override: override)
  }

  private func openOnWeekdays() async throws {
    let hours = Weekday.known.prefix(5).map {
      OpeningSpan(day: $0, from: TimeOfDay(hour: 9), to: TimeOfDay(hour: 17))
    }
    try await cage.staff.call(UpdateRoom(openingHours: hours))
  }

  @Test(
    arguments: [
      ("2031-04-23T23:59", "2031-04-25T00:01", "none"),
      ("2031-04-24T00:00", "2031-04-26T10:00", "closed-day"),
      ("2031-04-22T10:00", "2031-04-24T23:59", "closed-day"),
      ("2031-04-22T10:00", "2031-04-24T00:00", "none"),
      // The 24th in Tokyo and the 23rd in Berlin; then the 24th in Chicago and the 25th in Berlin.
      ("2031-04-24T06:00:00+09:00", "2031-04-26T10:00", "none"),
      ("2031-04-24T18:00:00-05:00", "2031-04-26T10:00", "none"),
      ("2031-04-23T18:00:00-05:00", "2031-04-26T10:00", "closed-day"),
    ] as [(RoomTime, RoomTime, String)])
  func onlyTheRoomsOwnClosedDayIsRefused(from: RoomTime, to: RoomTime, rule: String) async throws {
    try await cage.staff.call(
      UpdateRoom(timeZone: "Europe/Berlin", closedDays: [CalendarDay(parsing: "2031-04-24")]))
    #expect(await cage.rule(against: request(from, to)) == rule)
  }

  @Test func gearLeavesAndReturnsWithinOpeningHours() async throws {
    try await openOnWeekdays()
    #expect(await cage.rule(against: request("2031-03-07T17:00", "2031-03-10T09:00")) == "none")
    #expect(
      await cage.rule(against: request("2031-03-07T10:00", "2031-03-08T10:00")) == "opening-hours")
    #expect(
      await failure { try await cage.staff.call(request("2031-03-07T17:01", "2031-03-10T09:00")) }?
        .message
        == "`from` is 2031-03-07 17:01, and on that day the room is open 09:00 to 17:00. It next opens 2031-03-10 09:00."
    )
  }

  @Test func aRuleIsHeldOnlyAgainstWhatChanges() async throws {
    let booking = try await cage.staff.call(
      request("2031-03-08T07:00", "2031-03-20T07:00", quantity: 2))
    try await openOnWeekdays()
    try await cage.staff.call(
      UpdateRoom(noticeMinutes: 20_000, longestLoanHours: 24, horizonDays: 1, piecesPerPerson: 1))
    #expect(
      await cage.rule(against: ChangeBooking(id: booking.id, to: .at("2031-03-19T10:00"))) == "none"
    )
    #expect(
      await cage.rule(against: ChangeBooking(id: booking.id, to: .at("2031-03-21T10:00")))
        == "longest-loan")
  }

  @Test(arguments: [
    (UpdateRoom(noticeMinutes: 2881), "notice"), (UpdateRoom(noticeMinutes: 2880), "none"),
    (UpdateRoom(longestLoanHours: 47), "longest-loan"),
    (UpdateRoom(longestLoanHours: 48), "none"), (UpdateRoom(horizonDays: 1), "horizon"),
    (UpdateRoom(horizonDays: 2), "none"),
    (UpdateRoom(bookingsPerPerson: 1), "bookings-per-person"),
    (UpdateRoom(bookingsPerPerson: 2), "none"),
    (UpdateRoom(piecesPerPerson: 1), "pieces-per-person"), (UpdateRoom(piecesPerPerson: 2), "none"),
  ])
  func eachLimitRefusesJustBeyondItself(setting: UpdateRoom, rule: String) async throws {
    try await cage.book(camera, 3..<5)
    try await cage.staff.call(setting)
    #expect(await cage.rule(against: cage.request(camera, 3..<5)) == rule)
  }

  @Test func onlyStaffOverrideAndTheReasonIsRecorded() async throws {
    try await openOnWeekdays()
    var sunday = request("2031-03-02T10:00", "2031-03-03T10:00", override: "Weekend shoot")
    let booking = try await cage.staff.call(sunday)
    let event = try await cage.staff.call(ListHistory(booking: booking.id, action: .overridden))
      .items
    #expect(event.map(\.note) == ["opening-hours: Weekend shoot"] && event.map(\.by) == ["staff"])
    sunday.person = cage.b
    #expect(await failure { try await cage.member.call(sunday) }?.status == .forbidden)
    sunday.lines[0].quantity = 2
    #expect(await failure { try await cage.staff.call(sunday) }?.details["free"] == 1)
  }

  @Test func aBufferKeepsLoansApartOnBothSidesUnlessOverridden() async throws {
    try await cage.staff.call(UpdateRoom(bufferMinutes: 60))
    try await cage.book(camera, 5..<6, quantity: 2)
    #expect(await cage.rule(against: request("2031-03-06T12:59", "2031-03-07T12:00")) == "buffer")
    #expect(await cage.rule(against: request("2031-03-04T12:00", "2031-03-05T11:01")) == "buffer")
    #expect(try await [cage.free(camera, 6..<7), cage.free(camera, 4..<5)] == [0, 0])
    #expect(await cage.rule(against: request("2031-03-06T13:00", "2031-03-07T12:00")) == "none")
    #expect(
      await cage.rule(
        against: request("2031-03-04T12:00", "2031-03-05T12:00", override: "Same crew")) == "none")
    #expect(try await cage.numbers(ListBookings(atRisk: true)) == [])
  }

  @Test func shelvingEndsATurnaround() async throws {
    try await cage.staff.call(UpdateRoom(bufferMinutes: 60))
    try await cage.lend(camera, until: 5, "CAM1")
    try await cage.checkIn("CAM1")
    #expect(try await [cage.free(camera, 1..<2), cage.free(camera, 2..<3)] == [1, 2])
    try await cage.staff.call(Shelve(tags: ["CAM1"]))
    #expect(try await cage.free(camera, 1..<2) == 2)
  }

  @Test func aRefusalOffersTheNextTimeThatFitsEverything() async throws {
    let tripod = try await cage.model("TRI")
    try await cage.book(camera, 3..<6, quantity: 2)
    try await cage.book(tripod, 6..<7)
    try await openOnWeekdays()
    var wanted = cage.request(camera, 4..<5)
    wanted.lines.append(LineRequest(model: tripod, quantity: 1))
    // The tripod is back on Friday, and a day from then the room is closed.
    let offer = await failure { try await cage.staff.call(wanted) }?.details["nextFit"]
    #expect(offer == ["from": "2031-03-10T09:00:00Z", "to": "2031-03-11T09:00:00Z"])
    wanted.from = "2031-03-10T09:00"
    wanted.to = .at("2031-03-11T09:00")
    #expect(await cage.rule(against: wanted) == "none")
    wanted.lines[0].quantity = 3
    #expect(
      try #require(await failure { try await cage.staff.call(wanted) }).details["nextFit"] == nil)
  }

  @Test func aBlockStopsBookingConfirmingAndCollecting() async throws {
    let confirmed = try await cage.book(camera, 1..<2, for: cage.b)
    let requested = try await cage.member.call(cage.request(camera, 3..<4, for: cage.b))
    try await cage.staff.call(UpdatePerson(id: cage.b, block: "Unpaid repair"))
    #expect(
      await failure { try await cage.book(camera, 5..<6, for: cage.b) }?.message
        == "Borrower B may not borrow: Unpaid repair")
    #expect(await cage.rule(against: ConfirmBooking(id: requested.id)) == "block")
    #expect(
      await cage.rule(
        against: CheckOut(id: confirmed.id, tags: ["CAM1"], signature: Cage.signature)) == "block")
    try await cage.staff.call(UpdatePerson(id: cage.b, block: ""))
    #expect(await cage.rule(against: ConfirmBooking(id: requested.id)) == "none")
  }

  @Test func overdueGearCanBlockItsBorrowerButNotItsOwnExtension() async throws {
    try await cage.staff.call(UpdateRoom(blocksOverdue: true))
    let loan = try await cage.lend(camera, until: 2, "CAM1")
    cage.clock.advance(by: .days(2))
    #expect(await cage.rule(against: cage.request(camera, 20..<21)) == "overdue")
    #expect(await cage.rule(against: ChangeBooking(id: loan.id, to: .at(Cage.day(5)))) == "none")
    #expect(await cage.rule(against: cage.request(camera, 20..<21)) == "none")
  }

  @Test func aRequestHoldsItsGearUntilItExpires() async throws {
    let request = try await cage.member.call(
      cage.request(camera, 10..<12, quantity: 2, for: cage.b))
    #expect(request.expiresAt?.description == "2031-03-04T12:00:00Z")
    cage.clock.advance(by: .hours(71))
    try await cage.member.call(ChangeBooking(id: request.id, notes: "This does not renew it"))
    #expect(try await cage.free(camera, 10..<12) == 0)
    cage.clock.advance(by: .hours(1))
    #expect(try await cage.free(camera, 10..<12) == 2)
    #expect(
      await failure { try await cage.staff.call(ConfirmBooking(id: request.id)) }?.message
        == "Booking 1 cannot be confirmed: it is cancelled (expired).")
    // Nothing has been written since, so it is the job that records it.
    let history = ListHistory(booking: request.id, action: .cancelled)
    #expect(try await eventually { try await cage.staff.call(history).items.map(\.by) == [nil] })
  }

  @Test func aRoomCanConfirmByItselfAndReleaseNoShows() async throws {
    try await cage.staff.call(UpdateRoom(autoConfirm: true))
    let absent = try await cage.member.call(cage.request(camera, 1..<5, for: cage.b))
    let present = try await cage.lend(camera, until: 5, "CAM1")
    #expect(absent.status == .confirmed && absent.expiresAt == nil)
    try await cage.staff.call(UpdateRoom(noShowMinutes: 30))
    cage.clock.advance(by: .minutes(30))
    try await cage.book(camera, 2..<3)
    #expect(
      try await [cage.reload(absent).statusReason, cage.reload(present).status.name] == [
        "no-show", "out",
      ])
  }

  @Test func graceAndLateDaysAreSettings() async throws {
    try await cage.staff.call(UpdateRoom(graceMinutes: 0, lateDays: 2))
    try await cage.lend(camera, until: 2, "CAM1")
    cage.clock.advance(by: .days(1))
    #expect(try await [cage.free(camera, 3..<4), cage.free(camera, 4..<5)] == [1, 2])
  }

  @Test func aLimitIsRemovedByClear() async throws {
    try await cage.staff.call(UpdateRoom(horizonDays: 5, depositCap: 100))
    let room = try await cage.staff.call(UpdateRoom(clear: ["horizonDays"]))
    #expect(room.horizonDays == nil && room.depositCap == 100)
    #expect(
      await failure { try await cage.staff.call(UpdateRoom(clear: ["horizon"])) }?.field
        == "clear[0]")
    #expect(
      await failure {
        try await cage.staff.call(UpdateRoom(horizonDays: 1, clear: ["horizonDays"]))
      }?.field == "horizonDays")
  }
}
