import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct BookingTests {
  private let cage: Cage

  init() async throws { cage = try await Cage() }

  @Test func ofManyWhoWantTheLastCameraOneGetsIt() async throws {
    let storage = try TestStorage(lasting: true)
    let cage = try await Cage(storage: storage)
    let replica = InProcessBus()
    try await replica.start(.inventory, environment: .init(storage))
    let request = cage.request(try await cage.model(), 3..<5)
    let results = try await concurrently(12) { index in
      await failure {
        try await (index % 2 == 0 ? cage.bus : replica).client(as: .staff).call(request)
      }?.status ?? .ok
    }
    #expect(results.count { $0 == .ok } == 1 && results.count { $0 == .conflict } == 11)
  }

  @Test func aClashIsNamedAndItsBorrowerOnlyToStaff() async throws {
    let camera = try await cage.model()
    let first = try await cage.book(camera, 6..<8)
    let mine = try await cage.member.call(cage.request(camera, 3..<5, for: cage.b))
    let longer = ChangeBooking(id: mine.id, to: .at(Cage.day(7)))
    let told = try #require(await failure { try await cage.staff.call(longer) })
    #expect(
      told.message
        == "Not enough \"CAM\" from 2031-03-03 12:00 to 2031-03-07 12:00: 1 asked for, 0 of 1 free. Booking 1 (Borrower A) has 1 from 2031-03-06 12:00 to 2031-03-08 12:00. The next time that fits is from 2031-03-08 12:00 to 2031-03-12 12:00."
    )
    #expect(told.details["clashes"]?.array?.first?["booking"]?.string == first.id.description)
    let hidden = try #require(await failure { try await cage.member.call(longer) })
    #expect(
      hidden.status == .conflict && !"\(hidden.message) \(hidden.details)".contains("Borrower A"))
    #expect(try await cage.staff.call(ListBookings(id: mine.id)).items == [mine])
  }

  @Test func oneBookingMayStartAsAnotherEnds() async throws {
    let camera = try await cage.model()
    try await cage.book(camera, 3..<5)
    #expect(try await cage.book(camera, 5..<6).status == .confirmed)
  }

  @Test func whatIsFreeFollowsThePeakNotTheSum() async throws {
    let cable = try await cage.stock(10)
    for start in [3, 10, 17] { try await cage.book(cable, start..<start + 2, quantity: 7) }
    #expect(try await cage.free(cable, 2..<31) == 3)
  }

  @Test func aLineNeedsOneUnitThroughout() async throws {
    let camera = try await cage.model(units: 2)
    try await cage.book(camera, 3..<4, pin: "CAM1")
    try await cage.book(camera, 4..<5, pin: "CAM2")
    #expect(
      try await [cage.free(camera, 3..<5), cage.free(camera, 3..<4), cage.free(camera, 2..<3)] == [
        0, 1, 2,
      ])
    #expect(await failure { try await cage.book(camera, 3..<5) }?.status == .conflict)
  }

  @Test func aFittingPeakIsNotEnoughWhenNoAssignmentExists() async throws {
    let camera = try await cage.model(units: 2)
    for day in [3, 6] { try await cage.book(camera, day..<day + 1, pin: "CAM1") }
    try await cage.book(camera, 3..<5)
    #expect(await failure { try await cage.book(camera, 4..<7) }?.status == .conflict)
    #expect(await failure { try await cage.book(camera, 5..<7) } == nil)
  }

  @Test func aPinnedUnitIsNamedInItsClash() async throws {
    let camera = try await cage.model(units: 3)
    try await cage.book(camera, 3..<5, pin: "CAM2")
    #expect(
      await failure { try await cage.book(camera, 4..<6, pin: "cam2") }?.message.hasPrefix(
        "CAM2 (\"CAM\") is not free") == true)
  }

  @Test func aReductionIsAllowedInAnOverBookedPool() async throws {
    let cable = try await cage.stock(10)
    let booking = try await cage.book(cable, 3..<6, quantity: 8)
    try await cage.staff.call(UpdateModel(id: cable, stock: 2))
    let fewer = try await cage.staff.call(
      ChangeBooking(
        id: booking.id, to: .at(Cage.day(5)), lines: [LineRequest(model: cable, quantity: 6)]))
    #expect(fewer.lines.map(\.quantity) == [6])
    #expect(
      await failure {
        try await cage.staff.call(
          ChangeBooking(id: booking.id, lines: [LineRequest(model: cable, quantity: 7)]))
      }?.status == .conflict)
    #expect(try await cage.free(cable, 3..<5) == 0)
  }

  @Test func twoLinesOfOneModelCountTogetherAndARefusalWritesNothing() async throws {
    var request = cage.request(try await cage.model(), 3..<5)
    request.lines += request.lines
    #expect(await failure { try await cage.staff.call(request) }?.details["requested"] == 2)
    request.lines.removeLast()
    #expect(try await cage.staff.call(request).number == 1)
  }

  @Test func cancellingFreesTheGearAndIsFinal() async throws {
    let camera = try await cage.model()
    let booking = try await cage.book(camera, 3..<5)
    #expect(try await cage.staff.call(CancelBooking(id: booking.id)).status == .cancelled)
    #expect(try await cage.free(camera, 3..<5) == 1)
    #expect(await failure { try await cage.checkOut(booking, "CAM1") }?.status == .conflict)
  }

  @Test func anOpenEndIsNullAndHoldsForGood() async throws {
    let camera = try await cage.model()
    let reply = try await cage.staff.raw(
      "inventory.createBooking",
      #"{"person": "\#(cage.a)", "from": "2031-03-03T12:00", "to": null, "lines": [{"model": "\#(camera)", "quantity": 1}]}"#
    )
    #expect(reply["to"] == .null)
    #expect(try await [cage.free(camera, 2..<3), cage.free(camera, 30..<31)] == [1, 0])
  }

  @Test func aMemberRequestsAndSeesOnlyTheirOwn() async throws {
    let camera = try await cage.model(units: 3)
    let other = try await cage.book(camera, 3..<5)
    let mine = try await cage.member.call(cage.request(camera, 3..<5, for: cage.b))
    #expect(mine.status == .requested)
    #expect(try await cage.member.call(ListBookings()).items == [mine])
    #expect(try await cage.member.call(ListBookings(ids: [other.id, mine.id])).items == [mine])
    #expect(try await cage.staff.call(ListBookings(ids: [other.id, "bkg_0"])).items == [other])
    #expect(try await cage.member.call(ListPeople()).items.map(\.id) == [cage.b])
    #expect(
      await failure { try await cage.member.call(cage.request(camera, 3..<5, for: cage.a)) }?.field
        == "person")
    #expect(
      await failure { try await cage.member.call(CancelBooking(id: other.id)) }?.status == .notFound
    )
    #expect(
      await failure { try await cage.member.call(ListHandOvers(booking: other.id)) }?.status
        == .notFound)
    #expect(
      await failure { try await cage.member.call(ConfirmBooking(id: mine.id)) }?.status
        == .forbidden)
    #expect(await failure { try await cage.checkOut(mine, "CAM1") }?.status == .conflict)

    #expect(try await cage.staff.call(ConfirmBooking(id: mine.id)).status == .confirmed)
    #expect(
      try await cage.member.call(ChangeBooking(id: mine.id, to: .at(Cage.day(4)))).status
        == .confirmed)
    #expect(
      try await cage.member.call(ChangeBooking(id: mine.id, to: .at(Cage.day(9)))).status
        == .requested)
    #expect(try await cage.staff.call(DeclineBooking(id: mine.id)).status == .declined)
    #expect(try await cage.free(camera, 3..<5) == 2)
    cage.clock.advance(by: .days(5))
    #expect(
      await failure { try await cage.member.call(cage.request(camera, 3..<9, for: cage.b)) }?.field
        == "from")
  }

  @Test(arguments: [
    (#""from": "2031-03-05T10:00", "to": "2031-03-04T10:00""#, 1, "to"),
    (#""from": "2031-03-05T10:00", "to": "2031-03-05T10:00""#, 1, "to"),
    (#""from": "2031-03-09T02:30", "to": null"#, 1, "from"),
    (#""from": "soon", "to": null"#, 1, "from"), (#""from": "2031-03-05T10:00""#, 1, "to"),
    (#""from": "0001-01-01T00:00", "to": null"#, 1, "from"),
    (#""from": "2031-03-05T10:00", "to": null"#, 0, "lines[0].quantity"),
    (#""from": "2031-03-05T10:00", "to": null"#, Int.max, "lines[0].quantity"),
  ])
  func aBadRequestNamesItsField(period: String, quantity: Int, field: String) async throws {
    try await cage.staff.call(UpdateRoom(timeZone: "America/New_York"))
    let body =
      #"{"person": "\#(cage.a)", \#(period), "lines": [{"model": "\#(try await cage.model())", "quantity": \#(quantity)}]}"#
    let error = await failure { try await cage.staff.raw("inventory.createBooking", body) }
    #expect((error?.status, error?.field) == (.invalid, field))
  }

  @Test func aTagIsUsedOnceAndAFailedModelLeavesNoUnits() async throws {
    _ = try await cage.model()
    #expect(
      await failure {
        try await cage.staff.call(CreateModel(name: "Other", tags: ["NEW", " cam1"]))
      }?.field == "tags[1]")
    #expect(try await cage.units().map(\.tag) == ["CAM1"])
    #expect(try await cage.staff.call(ListModels()).items.count == 1)
  }

  @Test func roomsKeepTheirOwnGearPeopleAndNumbers() async throws {
    let camera = try await cage.model()
    try await cage.book(camera, 3..<5)
    let room = try await cage.bus.client(as: .admin).call(CreateRoom(name: "Second")).id
    let person = try await cage.staff.call(CreatePerson(room: room, name: "Borrower C")).id
    #expect(
      await failure { try await cage.book(camera, 6..<7, for: person) }?.field == "lines[0].model")
    let own = try await cage.staff.call(CreateModel(room: room, name: "CAM", stock: 1)).id
    #expect(try await cage.book(own, 3..<5, for: person).number == 1)
    #expect(try await cage.staff.call(ListModels()).items.map(\.id) == [camera])
  }

  @Test func searchIgnoresCaseAndAccentsAndHasNoWildcards() async throws {
    for name in ["Caméra 100%", "Tripod"] { try await cage.staff.call(CreateModel(name: name)) }
    for text in ["CAMERA", "%"] {
      #expect(
        try await cage.staff.call(ListModels(search: text)).items.map(\.name) == ["Caméra 100%"])
    }
  }
}
