import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct DeskStepTests {
  private let cage: Cage
  private let camera: GearModel.ID
  private let cable: GearModel.ID

  init() async throws {
    cage = try await Cage()
    camera = try await cage.model(units: 3, dayRate: 1000)
    cable = try await cage.stock(4)
  }

  private func bookWithCables(_ quantity: Int = 1, pin: String? = nil) async throws -> Booking {
    var request = cage.request(camera, 1..<3, quantity: quantity, pin: pin)
    request.lines += [
      LineRequest(model: cable, quantity: 2), LineRequest(text: "Manual", quantity: 1),
    ]
    return try await cage.staff.call(request)
  }

  @Test func eachStepIsStampedAndEachCanBeUndone() async throws {
    let booking = try await bookWithCables()
    var states = [booking.pieces]
    func note(_ booking: Booking) {
      states.append(booking.pieces)
      cage.clock.advance(by: .minutes(10))
    }
    note(try await cage.staff.call(PrepBooking(id: booking.id, tags: ["CAM2"])))
    note(try await cage.checkOut(booking, "CAM2"))
    note(try await cage.checkIn("CAM2").bookings[0])
    let shelved = try await cage.bus.client(as: .admin).call(Shelve(tags: ["CAM2"])).bookings[0]
    #expect(shelved.pieces == [["CAM2 shelved"], ["2 shelved"], ["1 shelved"]])
    let piece = shelved.lines[0].pieces[0]
    #expect(
      [piece.prepped, piece.out, piece.returned, piece.shelved].map {
        "\($0?.at.dayAndMinute.suffix(5) ?? "") \($0?.by ?? "")"
      } == ["12:00 staff", "12:10 staff", "12:20 staff", "12:30 admin"])

    for state in states.reversed() {
      #expect(try await cage.staff.call(UndoScan(tag: "CAM2")).pieces == state)
    }
    #expect(await failure { try await cage.staff.call(UndoScan(tag: "CAM2")) }?.status == .conflict)
    #expect(try await cage.reload(booking).status == .confirmed)
    #expect(
      try await cage.staff.call(ListHandOvers(booking: booking.id)).items.map { $0.voidedAt != nil }
        == [true])
    let history = try await cage.staff.call(ListHistory(unit: cage.unit("CAM2").id)).items.map(
      \.action)
    #expect(
      history == [.created, .prepped, .out, .in, .shelved, .undone, .undone, .undone, .undone])
  }

  @Test func undoingOneOfTwoScansLeavesTheRest() async throws {
    try await cage.checkOut(bookWithCables(2, pin: "CAM1"), "CAM1", "CAM2")
    #expect(
      try await cage.staff.call(UndoScan(tag: "CAM1")).pieces == [
        ["CAM1 held", "CAM2 out"], ["2 out"], ["1 out"],
      ])
    #expect(try await cage.unit("CAM1").booking == nil)
  }

  @Test func aReturnCannotBeUndoneOnceTheUnitIsOutAgain() async throws {
    let first = try await cage.lend(camera, until: 3, "CAM1")
    try await cage.checkIn("CAM1")
    let second = try await cage.lend(camera, until: 3, "CAM1", to: cage.b)
    #expect(try await cage.staff.call(UndoScan(tag: "CAM1")).id == second.id)
    #expect(try await cage.reload(first).status == .returned)
  }

  @Test func aVoidedCheckOutStaysOnRecordAndFreesItsUnits() async throws {
    let booking = try await cage.checkOut(bookWithCables(2), "CAM1", "CAM2")
    let void = VoidCheckOut(id: booking.id, reason: "Wrong booking")
    let voided = try await cage.staff.call(void)
    #expect(
      voided.status == .confirmed && voided.lines.map { $0.quantity(at: .held) } == [2, 2, 1])
    #expect(await failure { try await cage.staff.call(void) }?.field == "handOver")
    try await cage.checkOut(booking, "CAM2", "CAM3")
    try await cage.checkIn("CAM3")
    #expect(
      await failure { try await cage.staff.call(void) }?.message
        == "That hand-over cannot be voided: CAM3 (CAM) is in already.")
    #expect(
      try await cage.staff.call(ListHandOvers(booking: booking.id)).items.map { $0.voidedAt != nil }
        == [true, false])
  }

  @Test func preppingPinsAUnitUnderTheSameRule() async throws {
    let first = try await cage.book(camera, 3..<5)
    let second = try await cage.book(camera, 4..<6)
    try await cage.staff.call(PrepBooking(id: first.id, tags: ["CAM1"]))
    #expect(
      await failure { try await cage.staff.call(PrepBooking(id: second.id, tags: ["CAM1"])) }?
        .message.hasPrefix("CAM1 (\"CAM\") is not free") == true)
    let more = try await cage.staff.call(
      ChangeBooking(id: first.id, lines: [LineRequest(model: camera, quantity: 2)]))
    #expect(more.pieces == [["1 held", "CAM1 prepped"]])
  }

  @Test func gearAddedByScanGetsTheSameCheck() async throws {
    let tripod = try await cage.model("TRI", dayRate: 200)
    let booking = try await cage.book(camera, 1..<3)
    let other = try await cage.book(tripod, 2..<4, for: cage.b)
    var request = CheckOut(
      id: booking.id, tags: ["CAM1", "CAM2", "TRI1"], signature: Cage.signature)
    #expect(await failure { try await cage.staff.call(request) }?.details["unbooked"] == "CAM2")
    request.add = true
    #expect(await failure { try await cage.staff.call(request) }?.details["modelName"] == "TRI")
    try await cage.staff.call(CancelBooking(id: other.id))
    let out = try await cage.staff.call(request)
    #expect(out.pieces == [["CAM1 out", "CAM2 out"], ["TRI1 out"]] && out.total == 4400)
  }

  @Test func aRequestIsCheckedAgainOnApproval() async throws {
    let request = try await cage.member.call(cage.request(camera, 3..<5, quantity: 3, for: cage.b))
    try await cage.set("CAM1", to: .broken)
    #expect(
      await failure { try await cage.staff.call(ConfirmBooking(id: request.id)) }?.status
        == .conflict)
  }

  @Test func aWalkUpNeedsNoNoticeAndFitsOrLeavesNothing() async throws {
    try await cage.book(camera, 2..<4, quantity: 2)
    try await cage.staff.call(UpdateRoom(noticeMinutes: 600))
    var request = WalkUp(
      person: cage.b, to: .open, tags: ["CAM1", "CAM2"], signature: Cage.signature)
    #expect(await failure { try await cage.staff.call(request) }?.details["free"] == 1)
    request.tags = ["CAM1"]
    let custody = try await cage.staff.call(request)
    #expect(
      custody.number == 2 && custody.status == .out && custody.to == nil && custody.total == 0)
    request.override = "No override hands out a unit twice"
    #expect(
      await failure { try await cage.staff.call(request) }?.message.contains("already out") == true)
  }

  @Test func aUnitIsSwappedBeforeOrAfterItLeaves() async throws {
    let booking = try await cage.book(camera, 1..<5, pin: "CAM1")
    try await cage.book(camera, 4..<6, pin: "CAM3")
    #expect(
      try await cage.staff.call(SwapUnit(booking: booking.id, tag: "CAM1", newTag: "CAM2")).pieces
        == [["CAM2 held"]])
    try await cage.checkOut(booking, "CAM2")
    #expect(
      await failure { try await cage.staff.call(SwapUnit(tag: "CAM2", newTag: "CAM3")) }?.status
        == .conflict)
    let swapped = try await cage.staff.call(SwapUnit(tag: "CAM2", newTag: "CAM1"))
    #expect(
      swapped.pieces == [["CAM1 out", "CAM2 swapped"]] && swapped.lines[0].quantity == 1
        && swapped.total == booking.total)
    #expect(try await cage.units().map(\.booking) == [booking.id, nil, nil])
    #expect(try await cage.checkIn("CAM1").bookings.map(\.status) == [.returned])
  }

  @Test func theRestOfAHalfCollectedListIsHeldUntilReleased() async throws {
    let booking = try await cage.checkOut(cage.book(camera, 1..<5, quantity: 3), "CAM1")
    #expect(try await cage.free(camera, 2..<3) == 0)
    #expect(
      try await cage.staff.call(ReleaseBooking(id: booking.id)).pieces == [
        ["2 released", "CAM1 out"]
      ])
    #expect(try await cage.free(camera, 2..<3) == 2)
    #expect(
      try await cage.staff.call(ReleaseBooking(id: cage.book(camera, 1..<2).id)).statusReason
        == "no-show")
  }

  @Test func damageOnReturnSetsTheConditionAndNamesWhoIsAffected() async throws {
    let loan = try await cage.lend(camera, until: 3, "CAM1", "CAM2")
    let next = try await cage.book(camera, 4..<5, quantity: 3)
    let damage = [
      CheckIn.Damage(tag: "CAM1", condition: .minorFault, note: "Stiff"),
      .init(tag: "CAM2", condition: .broken, note: "Cracked"),
    ]
    #expect(
      await failure { try await cage.staff.call(CheckIn(tags: ["CAM1"], damage: damage)) }?.field
        == "damage[1].tag")
    let result = try await cage.staff.call(
      CheckIn(booking: loan.id, damage: damage, signature: Cage.signature))
    #expect(result.affected.map(\.id) == [next.id])
    #expect(try await cage.units().map(\.conditionNote) == ["Stiff", "Cracked", nil])
    #expect(try await cage.free(camera, 6..<7) == 2)
    #expect(
      try await cage.staff.call(ListHandOvers(booking: loan.id)).items.map(\.kind) == [.out, .in])
    #expect(
      try await cage.staff.call(ListHistory(booking: loan.id, action: .damaged)).items.map(\.tag)
        == ["CAM1", "CAM2"])
  }

  @Test(arguments: [nil, Signature(strokes: []), Signature(strokes: [[]])])
  func anEmptySignatureIsRefusedUnlessSignaturesAreOff(signature: Signature?) async throws {
    let request = CheckOut(
      id: try await cage.book(camera, 1..<3).id, tags: ["CAM1"], signature: signature)
    #expect(
      await failure { try await cage.staff.call(request) }?.field?.hasPrefix("signature") == true)
    try await cage.staff.call(UpdateRoom(signatures: false))
    #expect(try await cage.staff.call(request).status == .out)
  }

  @Test func aMemberMayOnlyExtendWhatIsOutAndOnlyInTime() async throws {
    let loan = try await cage.lend(camera, until: 4, "CAM1", to: cage.b)
    #expect(
      try await cage.member.call(ChangeBooking(id: loan.id, to: .at(Cage.day(5)))).total == 4000)
    #expect(
      await failure {
        try await cage.member.call(ChangeBooking(id: loan.id, to: .at(Cage.day(2))))
      }?.status == .forbidden)
    cage.clock.advance(by: .days(5))
    #expect(
      await failure {
        try await cage.member.call(ChangeBooking(id: loan.id, to: .at(Cage.day(9))))
      }?.status == .forbidden)
  }

  @Test func aScannedCodeIsAUnitOrAPerson() async throws {
    try await cage.staff.call(UpdatePerson(id: cage.a, number: "S-0042"))
    #expect(try await cage.staff.call(LookUp(code: " s-0042")).person?.id == cage.a)
    #expect(try await cage.staff.call(LookUp(code: "cam3")).unit?.tag == "CAM3")
    #expect(await failure { try await cage.staff.call(LookUp(code: "S-42")) }?.status == .notFound)
  }
}
