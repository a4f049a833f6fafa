import GearbusServiceHost
import GearbusTestSupport
import Testing

/// What is said before anybody signs, and gear that goes out in place of other gear.
@Suite struct PreviewTests {
  @Test func anExtraOnADiscountedBookingHasOneTotalAndThePreviewChangesNothing() async throws {
    let cage = try await Cage()
    var booking = try await cage.book(cage.model(dayRate: 6000), 1..<3)
    _ = try await cage.model("LENS", dayRate: 1500)
    booking = try await cage.staff.call(PriceBooking(id: booking.id, discountPercent: 10))
    let history = try await cage.staff.call(ListHistory()).items
    let asked = try await cage.staff.call(PreviewCheckOut(id: booking.id, tags: ["CAM1", "LENS1"]))
    #expect(asked.total == 13_500 && asked.problems.map(\.tag) == ["LENS1"])
    #expect(asked.problems.map(\.unbooked) == [true] && asked.unscanned == [])
    let added = try await cage.staff.call(
      PreviewCheckOut(id: booking.id, tags: ["CAM1", "LENS1"], add: true))
    #expect(added.total == 13_500 && added.problems == [])
    #expect(try await cage.reload(booking) == booking)
    #expect(try await cage.staff.call(ListHistory()).items == history)
    let out = try await cage.staff.call(
      CheckOut(id: booking.id, tags: ["CAM1", "LENS1"], signature: Cage.signature, add: true))
    #expect(out.total == 13_500)
  }

  @Test func everyProblemOfAWalkUpIsListedWithItsTagAndRule() async throws {
    let cage = try await Cage()
    let camera = try await cage.model(units: 4, dayRate: 1000)
    try await cage.staff.call(UpdateModel(id: camera, renterTypes: ["faculty"]))
    try await cage.staff.call(UpdateRoom(longestLoanHours: 48))
    try await cage.set("CAM2", to: .broken)
    try await cage.staff.call(CreateRepair(tag: "CAM3", to: .at(Cage.day(8))))
    var request = PreviewCheckOut(
      person: cage.a, to: .at(Cage.day(5)), tags: ["CAM1", "CAM2", "CAM3", "NOPE"])
    let preview = try await cage.staff.call(request)
    #expect(
      preview.problems.map { "\($0.tag ?? "-") \($0.rule ?? "-")" }.sorted()
        == ["- longest-loan", "CAM1 access", "CAM2 -", "CAM3 -", "NOPE -"])
    #expect(preview.problems.contains { $0.message == "CAM3 is in repair until 2031-03-08 12:00." })
    #expect(preview.total == 4000)
    request.tags = ["CAM1"]
    request.override = "Their teacher asked"
    #expect(try await cage.staff.call(request).problems == [])
    #expect(
      await failure { try await cage.bus.client(as: .desk).call(request) }?.status == .forbidden)
    #expect(try await cage.numbers(ListBookings()) == [])
  }

  @Test func aClashWithSomebodyElsesBookingIsAProblemThatNobodyCanOverride() async throws {
    let cage = try await Cage()
    try await cage.book(cage.model(), 2..<4, for: cage.b)
    let preview = try await cage.staff.call(
      PreviewCheckOut(person: cage.a, to: .at(Cage.day(3)), tags: ["CAM1"]))
    #expect(preview.problems.map { [$0.tag, $0.rule] } == [["CAM1", nil]])
  }

  @Test func aSubstituteIsChargedInPlaceOfWhatWasBookedWhichIsFreeAgain() async throws {
    let cage = try await Cage()
    let camera = try await cage.model(dayRate: 4000)
    _ = try await cage.model("OLD", dayRate: 2500)
    let booking = try await cage.book(camera, 1..<3)
    #expect(
      try await cage.staff.call(PreviewCheckOut(id: booking.id, tags: ["OLD1"])).unscanned == [
        camera
      ])
    let instead = [Substitute(tag: "OLD1", insteadOf: camera)]
    let both = CheckOut(
      id: booking.id, tags: ["OLD1", "CAM1"], signature: Cage.signature, substitutes: instead)
    #expect(
      await failure { try await cage.staff.call(both) }?.field?.hasPrefix("substitutes[0]") == true)
    let out = try await cage.staff.call(
      CheckOut(id: booking.id, tags: ["OLD1"], signature: Cage.signature, substitutes: instead))
    #expect(out.total == 5000 && out.pieces == [["OLD1 out"]])
    #expect(try await cage.free(camera, 1..<3) == 1)
  }

  @Test func aWalkUpKeepsThePriceThatWasShownWhileItsBorrowerSigns() async throws {
    let cage = try await Cage()
    _ = try await cage.model(dayRate: 1000)
    let (shownAt, to) = (cage.clock.now(), PeriodEnd.at("2031-03-02T12:02"))
    let shown = try await cage.staff.call(PreviewCheckOut(person: cage.a, to: to, tags: ["CAM1"]))
      .total
    cage.clock.advance(by: .minutes(3))
    let out = try await cage.staff.call(
      WalkUp(
        person: cage.a, to: to, tags: ["CAM1"], signature: Cage.signature,
        occasion: Occasion(id: "one", total: shown, shownAt: shownAt)))
    #expect([shown, out.total] == [2000, 2000])
    #expect(try await cage.staff.call(ListStepProblems()).items == [])
  }

  @Test func aPriceThatChangesWhileTheBorrowerSignsRefusesTheLoan() async throws {
    let cage = try await Cage()
    _ = try await cage.model(dayRate: 3300)
    let loan = WalkUp(
      person: cage.a, to: .at(Cage.day(2)), tags: ["CAM1"], signature: Cage.signature,
      occasion: Occasion(id: "one", total: 990, shownAt: cage.clock.now()))
    #expect(
      await cage.rule(against: loan).contains("The total has changed from 9.90 USD to 33.00 USD"))
    #expect(try await cage.unit("CAM1").booking == nil)
  }

  @Test func aSignatureIsDrawnTypedOrWitnessedAndARoomThatTakesThemNeedsOne() async throws {
    let cage = try await Cage()
    _ = try await cage.model(units: 3)
    func lend(_ tag: String, _ signature: Signature?) async throws -> Signature? {
      let out = try await cage.staff.call(
        WalkUp(person: cage.a, to: .open, tags: [tag], signature: signature))
      let id = try await cage.staff.call(ListHandOvers(booking: out.id)).items[0].id
      return try await cage.staff.call(ListHandOvers(id: id)).items[0].signature
    }
    #expect(try await lend("CAM1", Signature(typedName: "Borrower A"))?.typedName == "Borrower A")
    #expect(try await lend("CAM2", Signature(witnessed: true))?.witnessed == true)
    for bad in [
      nil, Signature(), Signature(typedName: " "), Signature(typedName: "A", witnessed: true),
    ] {
      #expect(await failure { try await lend("CAM3", bad) }?.field?.hasPrefix("signature") == true)
    }
  }

  @Test func aLookUpSaysThatAUnitIsInRepairAndThatAPersonIsArchived() async throws {
    let cage = try await Cage()
    _ = try await cage.model()
    try await cage.staff.call(CreateRepair(tag: "CAM1", to: .at(Cage.day(8))))
    #expect(
      try await cage.staff.call(LookUp(code: "CAM1")).unit?.repair?.to?.dayAndMinute
        == "2031-03-08 12:00")
    cage.clock.advance(by: .days(8))
    #expect(try await cage.unit("CAM1").repair == nil)
    try await cage.staff.call(UpdatePerson(id: cage.a, number: "S1", archived: true))
    #expect(try await cage.staff.call(LookUp(code: "S1")).person?.archived == true)
    let refusal = await failure {
      try await cage.staff.call(
        WalkUp(person: cage.a, to: .open, tags: ["CAM1"], signature: Cage.signature))
    }
    #expect(refusal?.message.contains("is archived. Staff can restore them") == true)
  }
}
