import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct MoneyTests {
  private let cage: Cage
  private let camera: GearModel.ID

  init() async throws {
    cage = try await Cage()
    camera = try await cage.staff.call(
      CreateModel(
        name: "CAM", tags: ["CAM1", "CAM2"], dayRate: 3333, weekRate: 12_000, deposit: 20_000,
        replacementValue: 150_000)
    ).id
  }

  @discardableResult
  private func post(_ kind: LedgerEntry.Kind, _ amount: Money, on booking: Booking) async throws
    -> LedgerEntry
  {
    try await cage.staff.call(CreateEntry(booking: booking.id, kind: kind, amount: amount))
  }

  private func ledger(of booking: Booking) async throws -> [String] {
    try await cage.staff.call(ListEntries(booking: booking.id)).items.map {
      "\($0.kind) \($0.amount.minorUnits)"
    }
  }

  @Test func aPriceClassHasItsOwnRates() async throws {
    try await cage.staff.call(CreateGroup(kind: .priceClass, name: "Alumni"))
    try await cage.staff.call(
      UpdateModel(
        id: camera, classRates: [.init(priceClass: "alumni", dayRate: 1000, weekRate: 2500)]))
    try await cage.staff.call(UpdatePerson(id: cage.b, priceClass: "ALUMNI"))
    #expect(
      try await [cage.book(camera, 3..<11, for: cage.b).total, cage.book(camera, 3..<11).total] == [
        3500, 15_333,
      ])
  }

  @Test func theTotalIsTheSumOfWhatIsPrintedAndStaysPut() async throws {
    try await cage.staff.call(UpdateRoom(taxPercent: 8.875, depositCap: 30_000))
    var request = cage.request(camera, 3..<6, quantity: 2)
    request.lines.append(LineRequest(text: "Delivery", quantity: 1, amount: 1501))
    let id = try await cage.staff.call(request).id
    let priced = try await cage.staff.call(
      PriceBooking(id: id, discountPercent: 12.5, discount: 100))
    #expect(
      [priced.subtotal, priced.discount, priced.tax, priced.total, priced.deposit] == [
        21_499, 2787, 1661, 20_373, 30_000,
      ])
    try await cage.staff.call(
      UpdateRoom(timeZone: "Asia/Tokyo", taxPercent: 20, clear: ["depositCap"]))
    try await cage.staff.call(UpdateModel(id: camera, dayRate: 1))
    let saved = try await cage.staff.call(
      ChangeBooking(id: id, lines: request.lines, notes: "Saved again"))
    #expect([saved.total, saved.deposit] == [priced.total, priced.deposit])
    #expect(try await cage.staff.call(PriceBooking(id: id, discount: 1_000_000)).total == 0)
  }

  @Test func waivedDaysStayWaivedAndALineOverrideHolds() async throws {
    let id = try await cage.book(camera, 3..<6).id
    #expect(try await cage.staff.call(PriceBooking(id: id, chargedDays: 1)).total == 3333)
    #expect(try await cage.staff.call(ChangeBooking(id: id, to: .at(Cage.day(7)))).chargedDays == 2)
    #expect(
      try await cage.staff.call(PriceBooking(id: id, lines: [.init(id: 1, amount: 50)])).total == 50
    )
    #expect(try await cage.staff.call(ChangeBooking(id: id, to: .at(Cage.day(8)))).total == 50)
    #expect(
      try await cage.staff.call(PriceBooking(id: id, lines: [.init(id: 1)], clear: ["chargedDays"]))
        .total == 12_000)
  }

  @Test func aMemberCannotSetKeepOrStrikeOutAPrice() async throws {
    var request = cage.request(camera, 3..<4, for: cage.b)
    let plain = request.lines
    request.lines = [
      LineRequest(model: camera, quantity: 1, amount: 1),
      LineRequest(text: "Cleaning", quantity: 1, amount: 700),
    ]
    #expect(await failure { try await cage.member.call(request) }?.status == .forbidden)
    let id = try await cage.staff.call(request).id
    #expect(try await cage.member.call(ChangeBooking(id: id, lines: plain)).total == 701)
    #expect(try await cage.member.call(ChangeBooking(id: id, to: .at(Cage.day(5)))).total == 7366)
  }

  @Test func paymentsAreEntriesAndAMistakeIsReversed() async throws {
    let booking = try await cage.book(camera, 3..<5)
    let payment = try await post(.payment, 5000, on: booking)
    try await post(.deposit, 20_000, on: booking)
    #expect(
      try await [cage.reload(booking).balance, cage.reload(booking).depositHeld] == [1666, 20_000])
    #expect(await failure { try await post(.refund, 5001, on: booking) }?.status == .conflict)
    #expect(
      await failure { try await post(.depositRefund, 20_001, on: booking) }?.status == .conflict)
    let reversal = try await cage.staff.call(VoidEntry(id: payment.id, reason: "Typed wrong"))
    for id in [payment.id, reversal.id] {
      #expect(
        await failure { try await cage.staff.call(VoidEntry(id: id, reason: "Again")) }?.status
          == .conflict)
    }
    try await post(.payment, 500, on: booking)
    #expect(
      try await ledger(of: booking) == [
        "payment 5000", "deposit 20000", "payment -5000", "payment 500",
      ])
    #expect(try await cage.staff.call(CancelBooking(id: booking.id)).balance == -500)
    #expect(try await cage.numbers(ListBookings(owing: true)) == [1])
    try await post(.refund, 500, on: booking)
    try await post(.depositRefund, 20_000, on: booking)
    #expect(try await cage.numbers(ListBookings(owing: true)) == [])
    #expect(try await cage.member.call(ListEntries(booking: booking.id)).items == [])
  }

  @Test func aLateFeeStartsAfterTheGraceAndIsChargedOnReturn() async throws {
    try await cage.staff.call(UpdateRoom(lateFeePercent: 150))
    let loan = try await cage.lend(camera, until: 2, "CAM1", "CAM2")
    cage.clock.advance(by: .hours(26))
    try await cage.checkIn("CAM1")
    cage.clock.advance(by: .hours(23))
    #expect(try await [cage.reload(loan).fees, cage.reload(loan).accruingFee] == [0, 10_000])
    let back = try await cage.checkIn("CAM2").bookings[0]
    #expect([back.fees, back.accruingFee, back.total, back.balance] == [10_000, 0, 6666, 16_666])
    #expect(try await cage.staff.call(UndoScan(tag: "CAM2")).fees == 0)
    #expect(try await ledger(of: loan) == ["late-fee 10000", "late-fee -10000"])
  }

  @Test func aLossStopsTheFeeChargesAndFlagsAndFindingReversesIt() async throws {
    try await cage.staff.call(UpdateModel(id: camera, lateFee: 1000))
    let loan = try await cage.lend(camera, until: 2, "CAM1")
    let later = try await cage.book(camera, 25..<26, quantity: 2, for: cage.b)
    cage.clock.advance(by: .days(3))
    #expect(
      await failure { try await cage.set("CAM1", to: .lost) }?.message.contains("declare it lost")
        == true)
    let lost = try await cage.staff.call(DeclareLost(tags: ["CAM1"]))
    #expect(lost.bookings.map(\.status) == [.returned] && lost.affected.map(\.id) == [later.id])
    cage.clock.advance(by: .days(5))
    #expect(try await [cage.reload(loan).fees, cage.reload(loan).accruingFee] == [152_000, 0])
    #expect(
      await failure { try await cage.checkIn("CAM1") }?.message.contains("declare it found") == true
    )
    #expect(await failure { try await cage.set("CAM1", to: .ok) }?.status == .conflict)
    #expect(try await cage.staff.call(DeclareFound(tags: ["CAM1"])).bookings.map(\.fees) == [2000])
    #expect(try await cage.unit("CAM1").condition == .ok)
    #expect(try await !cage.reload(later).atRisk)
  }

  @Test func countedGearCanBeLostAndFoundInPart() async throws {
    let cable = try await cage.staff.call(
      CreateModel(name: "Cable", stock: 10, replacementValue: 900)
    ).id
    let loan = try await cage.checkOut(cage.book(cable, 1..<3, quantity: 5))
    func count(_ quantity: Int) -> [StockCount] { [StockCount(model: cable, quantity: quantity)] }
    try await cage.staff.call(CheckIn(booking: loan.id, stock: count(2)))
    try await cage.staff.call(DeclareLost(booking: loan.id))
    #expect(try await cage.free(cable, 5..<6) == 7)
    #expect(
      try await cage.staff.call(DeclareFound(booking: loan.id, stock: count(1))).bookings.map(
        \.fees) == [1800])
    #expect(try await cage.staff.call(DeclareFound(booking: loan.id)).bookings.map(\.fees) == [0])
    #expect(try await cage.free(cable, 5..<6) == 10)
  }

  @Test func aWaivedChargeIsNotReversedTwice() async throws {
    let loan = try await cage.lend(camera, until: 2, "CAM1")
    try await cage.staff.call(DeclareLost(tags: ["CAM1"]))
    try await cage.staff.call(
      VoidEntry(id: cage.staff.call(ListEntries(booking: loan.id)).items[0].id, reason: "Insured"))
    #expect(try await cage.staff.call(DeclareFound(tags: ["CAM1"])).bookings.map(\.fees) == [0])
  }

  @Test func aRoomWithoutPricesShowsNoMoney() async throws {
    #expect(
      try await [
        cage.book(cage.model("TRI"), 3..<5).showsMoney, cage.book(camera, 3..<5).showsMoney,
      ] == [false, true])
  }
}
