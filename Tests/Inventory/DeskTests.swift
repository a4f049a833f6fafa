import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct DeskTests {
  private let cage: Cage

  init() async throws { cage = try await Cage() }

  private func checkIn(_ tags: String..., stock: [StockCount]? = nil) async throws -> Booking? {
    try await cage.staff.call(CheckIn(tags: tags, stock: stock)).bookings.first
  }

  @Test func whatIsNotCollectedStaysHeld() async throws {
    let camera = try await cage.model(units: 3)
    let booking = try await cage.book(camera, 1..<5, quantity: 2)
    #expect(
      try await cage.checkOut(booking, "cam3").lines.map { [$0.quantity(at: .out), $0.quantity] }
        == [[1, 2]])
    #expect(try await cage.free(camera, 2..<3) == 1)
    #expect(try await cage.units().map(\.booking) == [nil, nil, booking.id])
    try await cage.checkOut(booking, "CAM1")
    #expect(try await checkIn("CAM3")?.status == .out)
    #expect(try await checkIn("CAM1")?.status == .returned)
    #expect(try await cage.free(camera, 2..<3) == 3)
    #expect(
      try await cage.staff.call(ListHandOvers(booking: booking.id)).items.map(\.tags) == [
        ["CAM3"], ["CAM1"],
      ])
  }

  @Test func oneBadTagLeavesEverythingAsItWas() async throws {
    let camera = try await cage.model(units: 3)
    _ = try await cage.model("MIC")
    try await cage.checkOut(cage.book(camera, 1..<5), "CAM3")
    let booking = try await cage.book(camera, 1..<5)
    for (tag, cause) in [
      ("NONE", "not the tag of any unit"), ("CAM3", "already out, on booking 1"),
      ("MIC1", "not on booking 2"), ("CAM2", "one too many"), ("cam1", "repeats"),
    ] {
      let error = await failure { try await cage.checkOut(booking, "CAM1", tag) }
      #expect(error?.field == "tags[1]" && error?.message.contains(cause) == true)
    }
    #expect(
      await failure {
        try await cage.staff.call(
          CheckOut(id: booking.id, tags: ["CAM1"], signature: Signature(strokes: [])))
      }?.field == "signature.strokes")
    #expect(
      await failure { try await checkIn("CAM3", "CAM1") }?.message == "`tags[1]` CAM1 is not out.")
    #expect(try await cage.staff.call(ListUnits(out: true)).items.map(\.tag) == ["CAM3"])
    #expect(try await cage.staff.call(ListHandOvers(booking: booking.id)).items.isEmpty)
  }

  @Test func checkOutPressedTenTimesIsOneLoan() async throws {
    let request = CheckOut(
      id: try await cage.book(cage.model(), 1..<5).id, tags: ["CAM1"], signature: Cage.signature)
    let replies = try await concurrently(10) { [cage] _ in
      try await cage.staff.call(request, options: CallOptions(idempotencyKey: "press"))
    }
    #expect(Set(replies).count == 1 && replies[0].status == .out)
    #expect(try await cage.staff.call(ListHandOvers(booking: request.id)).items.count == 1)
  }

  @Test func aScanGetsTheSameCheckAsABooking() async throws {
    let camera = try await cage.model(units: 2)
    let booking = try await cage.book(camera, 1..<8)
    try await cage.book(camera, 5..<6, pin: "CAM1")
    #expect(await failure { try await cage.checkOut(booking, "CAM1") }?.status == .conflict)
    #expect(try await cage.checkOut(booking, "CAM2").status == .out)
  }

  @Test func anEarlyPickUpMustFitAndThenCounts() async throws {
    let camera = try await cage.model()
    let sooner = try await cage.book(camera, 3..<5)
    let later = try await cage.book(camera, 10..<12)
    #expect(await failure { try await cage.checkOut(later, "CAM1") }?.status == .conflict)
    try await cage.checkOut(sooner, "CAM1")
    #expect(try await cage.free(camera, 2..<3) == 0)
  }

  @Test func lateGearBlocksOnlyNowAtFirstAndThenAWeek() async throws {
    let camera = try await cage.model()
    let booking = try await cage.checkOut(cage.book(camera, 1..<2), "CAM1")
    cage.clock.advance(by: .days(1) + .minutes(10))
    #expect(try await [cage.free(camera, 2..<3), cage.free(camera, 3..<4)] == [0, 1])
    cage.clock.advance(by: .days(1))
    #expect(try await [cage.free(camera, 4..<5), cage.free(camera, 11..<12)] == [0, 1])
    #expect(
      await failure { try await cage.book(camera, 4..<5) }?.message.contains("and is overdue.")
        == true)
    #expect(try await cage.staff.call(ListBookings(id: booking.id)).items.first?.overdue == true)
    #expect(try await !cage.staff.call(ChangeBooking(id: booking.id, to: .at(Cage.day(6)))).overdue)
  }

  @Test func whoeverComesFirstGetsWhatIsLeftOfAnOverBookedPool() async throws {
    let camera = try await cage.model(units: 2)
    let first = try await cage.book(camera, 1..<3)
    let second = try await cage.book(camera, 1..<3)
    try await cage.importing("Tag,Model,Status\nCAM2,CAM,Broken".utf8)
    #expect(try await cage.checkOut(second, "CAM1").status == .out)
    #expect(
      await failure { try await cage.checkOut(first, "CAM2") }?.message
        == "`tags[0]` CAM2 cannot be lent: it is broken.")
  }

  @Test func anExtensionCountsOnlyWhatIsStillOut() async throws {
    let camera = try await cage.model()
    let tripod = try await cage.model("TRI")
    var request = cage.request(camera, 1..<3)
    request.lines.append(LineRequest(model: tripod, quantity: 1))
    let booking = try await cage.checkOut(cage.staff.call(request), "CAM1", "TRI1")
    _ = try await checkIn("TRI1")
    try await cage.book(tripod, 3..<5, for: cage.b)
    #expect(
      try await cage.staff.call(ChangeBooking(id: booking.id, to: .at(Cage.day(5)))).status == .out)
    #expect(
      await failure {
        try await cage.staff.call(ChangeBooking(id: booking.id, lines: [request.lines[1]]))
      }?.field == "lines")
    #expect(
      await failure { try await cage.staff.call(CancelBooking(id: booking.id)) }?.status
        == .conflict)
  }

  @Test func countedStockTravelsWithTheTagsUnlessItIsCounted() async throws {
    let camera = try await cage.model()
    let cable = try await cage.stock(10)
    var request = cage.request(camera, 1..<3)
    request.lines.append(LineRequest(model: cable, quantity: 4))
    #expect(
      try await cage.checkOut(cage.staff.call(request), "CAM1").lines.map { $0.quantity(at: .out) }
        == [1, 4])
    #expect(try await checkIn("CAM1")?.status == .returned)

    let booking = try await cage.checkOut(cage.staff.call(request), "CAM1")
    #expect(
      await failure { try await checkIn("CAM1", stock: [StockCount(model: cable, quantity: 5)]) }?
        .field == "stock[0].quantity")
    #expect(
      try await checkIn("CAM1", stock: [StockCount(model: cable, quantity: 3)])?.lines.map {
        $0.quantity(at: .out)
      }
        == [0, 1])
    #expect(try await cage.free(cable, 2..<3) == 9)
    #expect(
      try await cage.staff.call(CheckIn(booking: booking.id)).bookings.first?.status == .returned)
  }

  @Test func aHandOverKeepsWhatWasSigned() async throws {
    let camera = try await cage.model(dayRate: 100)
    try await cage.staff.call(UpdateRoom(terms: "Old terms"))
    let booking = try await cage.checkOut(cage.book(camera, 1..<3), "CAM1")
    try await cage.staff.call(UpdateRoom(terms: "New terms"))
    try await cage.staff.call(UpdateModel(id: camera, name: "Renamed"))
    try await cage.staff.call(ChangeBooking(id: booking.id, to: .at(Cage.day(9))))
    let id = try await cage.staff.call(ListHandOvers(booking: booking.id)).items.first?.id
    let signed = try #require(
      await cage.staff.call(ListHandOvers(booking: booking.id, id: id)).items.first)
    #expect(
      (signed.room.terms, signed.booking, signed.signature, signed.staff) == (
        "Old terms", booking, Cage.signature, "staff"
      ))
  }

  @Test func everyWriteReachesTheFeed() async throws {
    let start = try await cage.staff.call(ReadChanges(service: "inventory")).next
    try await cage.checkOut(cage.book(cage.model(), 1..<3), "CAM1")
    let changes = try await cage.staff.call(ReadChanges(service: "inventory", cursor: start)).items
    #expect(
      changes.map { "\($0.kind) \($0.version)" } == [
        "model 1", "unit 1", "booking 1", "unit 2", "booking 2", "handOver 1",
      ])
  }
}
