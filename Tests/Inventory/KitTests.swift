import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct KitTests {
  private let cage: Cage
  private let microphone: GearModel.ID
  private let cable: GearModel.ID

  init() async throws {
    cage = try await Cage()
    microphone = try await cage.model("MIC", units: 3, dayRate: 500)
    cable = try await cage.stock(7)
  }

  private func kit(_ name: String = "Sound kit", cases: [String] = [], dayRate: Money? = nil)
    async throws -> GearModel.ID
  {
    let contents = [
      GearModel.Content(model: microphone, quantity: 1), .init(model: cable, quantity: 3),
    ]
    return try await cage.staff.call(
      CreateModel(name: name, tags: cases, contents: contents, dayRate: dayRate)
    ).id
  }

  private func packedKit() async throws -> GearModel.ID {
    let kit = try await kit(cases: ["KIT1", "KIT2"])
    for number in 1...2 {
      try await cage.staff.call(
        UpdateUnit(id: cage.unit("MIC\(number)").id, packedIn: cage.unit("KIT\(number)").id))
    }
    return kit
  }

  @Test func twoKitsHoldAllTheirCablesAndAClashNamesKitAndPart() async throws {
    let first = try await kit()
    let second = try await kit("Interview kit")
    var request = cage.request(first, 3..<5)
    request.lines.append(LineRequest(model: second, quantity: 1))
    let booking = try await cage.staff.call(request)
    #expect(booking.lines.filter { $0.model == cable }.map(\.quantity) == [3, 3])
    #expect(
      try await [cage.free(cable, 3..<5), cage.free(first, 3..<5), cage.free(first, 5..<6)] == [
        1, 0, 2,
      ])
    let clash = try #require(await failure { try await cage.book(second, 4..<6) })
    #expect(
      clash.message.hasPrefix("Not enough \"Cable\" (in the kit \"Interview kit\")")
        && clash.details["kitName"] == "Interview kit")
  }

  @Test func aKitCostsItsOwnRateOrElseThatOfItsParts() async throws {
    #expect(try await cage.book(kit(), 3..<5).lines.map(\.amount) == [0, 1000, 0])
    #expect(
      try await cage.book(kit("Priced", dayRate: 300), 3..<5).lines.map(\.amount) == [600, 0, 0])
  }

  @Test func aBookingKeepsTheContentsThatItWasMadeWith() async throws {
    let kit = try await kit()
    let booking = try await cage.book(kit, 3..<5)
    try await cage.staff.call(UpdateModel(id: kit, contents: [.init(model: cable, quantity: 1)]))
    let doubled = try await cage.staff.call(
      ChangeBooking(id: booking.id, lines: [LineRequest(model: kit, quantity: 2)]))
    #expect(
      doubled.lines.map(\.quantity) == [2, 2, 6] && doubled.lines.map(\.partOf) == [nil, 1, 1])
  }

  @Test func comingBookingsOfAChangedKitAreNamedAndFollowWhenAsked() async throws {
    let kit = try await kit()
    let booking = try await cage.book(kit, 3..<5)
    let lamp = try await cage.model("LAMP")
    let changed = try await cage.staff.call(
      UpdateModel(
        id: kit, contents: [.init(model: lamp, quantity: 1), .init(model: cable, quantity: 2)]))
    #expect(changed.included?.outdatedBookings == [booking.id])
    let followed = try await cage.staff.call(ChangeBooking(id: booking.id, updateKits: true))
    #expect(
      followed.lines.dropFirst().map { "\($0.quantity) \($0.name)" }.sorted() == [
        "1 LAMP", "2 Cable",
      ])
    let listed = try await cage.staff.call(ListModels(id: kit, include: ["outdatedBookings"]))
      .items[0]
    #expect(listed.included?.outdatedBookings == [])
    #expect(try await cage.checkOut(booking, "LAMP1").status == .out)
  }

  @Test func aKitWithoutARateShowsThatOfItsParts() async throws {
    let lamp = try await cage.model("LAMP", units: 2, dayRate: 700, weekRate: 3000)
    let kit = try await cage.staff.call(
      CreateModel(name: "Lights", contents: [.init(model: lamp, quantity: 2)]))
    #expect(kit.partRates == .init(dayRate: 1400, weekRate: 6000))
    #expect(try await cage.staff.call(UpdateModel(id: kit.id, dayRate: 1000)).partRates == nil)
  }

  @Test func aKitWithoutCasesCrossesTheDeskWithItsParts() async throws {
    let booking = try await cage.checkOut(cage.book(kit(), 1..<3), "MIC2")
    #expect(booking.pieces == [["1 out"], ["MIC2 out"], ["3 out"]])
    #expect(try await cage.checkIn("MIC2").bookings.map(\.status) == [.returned])
  }

  @Test func aCaseTakesItsUnitsAlongAndOnReturnListsWhatIsMissing() async throws {
    let booking = try await cage.checkOut(
      cage.book(packedKit(), 1..<3, quantity: 2), "KIT1", "KIT2")
    #expect(booking.pieces == [["KIT1 out", "KIT2 out"], ["MIC1 out", "MIC2 out"], ["6 out"]])
    let result = try await cage.staff.call(
      CheckIn(tags: ["KIT2"], stock: [StockCount(model: cable, quantity: 2)]))
    #expect(
      result.missing == [
        .init(kit: "KIT2", name: "MIC", tag: "MIC2", quantity: 1),
        .init(kit: "KIT2", name: "Cable", quantity: 1),
      ])
    #expect(
      try await cage.checkIn("KIT1", "MIC1", "MIC2").bookings[0].pieces[2] == ["2 in", "4 out"])
    let rest = CheckIn(booking: booking.id, stock: [StockCount(model: cable, quantity: 4)])
    #expect(try await cage.staff.call(rest).bookings.map(\.status) == [.returned])
  }

  @Test func aPackedUnitThatCannotGoLeavesItsPlaceOpen() async throws {
    let booking = try await cage.book(packedKit(), 1..<3)
    try await cage.set("MIC1", to: .broken)
    #expect(try await cage.checkOut(booking, "KIT1").pieces[1] == ["1 held"])
    #expect(try await cage.checkOut(booking, "MIC3").pieces[1] == ["MIC3 out"])
  }

  @Test func aWalkUpWithACaseBooksTheWholeKit() async throws {
    _ = try await packedKit()
    let request = WalkUp(
      person: cage.a, to: .at(Cage.day(2)), tags: ["MIC3", "KIT1"],
      stock: [StockCount(model: cable, quantity: 1)], signature: Cage.signature)
    #expect(
      try await cage.staff.call(request).pieces == [
        ["KIT1 out"], ["MIC1 out"], ["3 out"], ["MIC3 out"], ["1 out"],
      ])
  }

  @Test func aKitHoldsNoKitAndKeepsItsPartsFromGoing() async throws {
    let kit = try await kit()
    #expect(
      await failure {
        try await cage.staff.call(
          CreateModel(name: "Outer", contents: [.init(model: kit, quantity: 1)]))
      }?.field == "contents[0].model")
    #expect(
      await failure { try await cage.staff.call(CreateModel(name: "Empty", kind: .kit)) }?.field
        == "contents")
    #expect(
      await failure { try await cage.staff.call(DeleteModel(id: cable)) }?.message.contains(
        "Sound kit") == true)
    #expect(
      await failure { try await cage.staff.call(UpdateModel(id: cable, archived: true)) }?.status
        == .conflict)
  }

  @Test func aConsumableIsPromisedOnceAndUsedUpByTheHandOver() async throws {
    let tape = try await cage.staff.call(
      CreateModel(name: "Tape", kind: .consumable, stock: 5, price: 800)
    ).id
    try await cage.book(tape, 20..<21, quantity: 2)
    let booking = try await cage.book(tape, 1..<9, quantity: 2)
    #expect(booking.total == 1600)
    #expect(
      try await cage.staff.call(GetAvailability(from: Cage.day(12), to: .at(Cage.day(13)))).models
        .first { $0.id == tape }?.free == 1)
    #expect(try await cage.checkOut(booking).status == .returned)
    #expect(try await cage.staff.call(ListModels(id: tape)).items.map(\.stock) == [3])
    try await cage.staff.call(VoidCheckOut(id: booking.id, reason: "Not taken"))
    #expect(try await cage.staff.call(ListModels(id: tape)).items.map(\.stock) == [5])
  }

  @Test func aSpaceIsHeldToItsEndAndIsNoNoShow() async throws {
    try await cage.staff.call(UpdateRoom(noShowMinutes: 30))
    let suite = try await cage.staff.call(CreateModel(name: "Edit suite", kind: .space)).id
    var request = cage.request(suite, 1..<3)
    request.lines.append(LineRequest(model: microphone, quantity: 1))
    let withGear = try await cage.checkOut(cage.staff.call(request), "MIC1")
    let alone = try await cage.book(suite, 3..<4)
    try await cage.checkIn("MIC1")
    #expect(try await cage.free(suite, 2..<3) == 0)
    cage.clock.advance(by: .hours(60))
    #expect(
      try await [cage.reload(withGear).status, cage.reload(alone).status] == [
        .returned, .confirmed,
      ])
    cage.clock.advance(by: .hours(12))
    #expect(try await cage.reload(alone).pieces == [["1 used"]])
  }
}
