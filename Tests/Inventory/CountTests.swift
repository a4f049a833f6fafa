import GearbusServiceHost
import GearbusTestSupport
import Testing

/// Counted gear and consumables.
@Suite struct CountTests {
  private let cage: Cage
  private let battery: GearModel.ID
  private let tape: GearModel.ID
  private let loan: Booking

  init() async throws {
    cage = try await Cage()
    _ = try await cage.model()
    battery = try await cage.staff.call(CreateModel(name: "Battery", stock: 10, lateFee: 100)).id
    tape = try await cage.staff.call(
      CreateModel(name: "Tape", kind: .consumable, stock: 10, reorderLevel: 7, price: 500)
    ).id
    loan = try await cage.staff.call(
      WalkUp(
        person: cage.a, to: .at(Cage.day(2)), tags: ["CAM1"],
        stock: [StockCount(model: battery, quantity: 3), StockCount(model: tape, quantity: 4)],
        signature: Cage.signature))
  }

  @discardableResult
  private func count(_ quantity: Int) async throws -> Booking {
    try await cage.staff.call(
      CheckIn(booking: loan.id, stock: [StockCount(model: battery, quantity: quantity)])
    ).bookings[0]
  }

  private func stock(of model: GearModel.ID) async throws -> Int? {
    try await cage.staff.call(ListModels(id: model)).items[0].stock
  }

  @Test(arguments: [0, 2]) func aCountStandsWhenTheLastUnitComesBack(counted: Int) async throws {
    try await count(counted)
    let after = try await cage.checkIn("CAM1").bookings[0]
    #expect(after.status == .out && after.pieces[1].contains("\(3 - counted) out"))
    #expect(try await count(3 - counted).status == .returned)
  }

  @Test func aCountAfterTheLastUnitCorrectsWhatWasAssumedAndItsLateFee() async throws {
    cage.clock.advance(by: .days(2))
    #expect(try await cage.checkIn("CAM1").bookings[0].fees == 300)
    let after = try await count(2)
    #expect(after.status == .out && after.pieces[1] == ["1 out", "2 in"] && after.fees == 200)
    cage.clock.advance(by: .days(1))
    #expect(try await count(1).fees == 400)
  }

  @Test func undoingTheLastUnitLeavesWhatWasCountedWhereItIs() async throws {
    try await count(2)
    try await cage.checkIn("CAM1")
    #expect(try await cage.staff.call(UndoScan(tag: "CAM1")).pieces[1] == ["1 out", "2 in"])
  }

  @Test func unusedConsumablesGoBackIntoTheStockAndOffTheBill() async throws {
    let request = ReturnUnused(
      booking: loan.id, stock: [StockCount(model: tape, quantity: 3)], reason: "Unopened")
    let after = try await cage.staff.call(request)
    #expect(
      [loan.total, after.total] == [2000, 500] && after.pieces[2] == ["1 used", "3 unused"])
    #expect(try await stock(of: tape) == 9)
    #expect(await failure { try await cage.staff.call(request) }?.status == .conflict)
    let event = try await cage.staff.call(ListHistory(model: tape, action: .unused)).items
    #expect(event.map { $0.note?.contains("Unopened") } == [true])
  }

  @Test func theReasonForUnusedOnesIsErasedWithTheirBorrower() async throws {
    let stock = [StockCount(model: tape, quantity: 4)]
    try await cage.staff.call(ReturnUnused(booking: loan.id, stock: stock, reason: "They fell ill"))
    try await cage.checkIn("CAM1")
    try await cage.bus.client(as: .admin).call(ErasePerson(id: cage.a))
    #expect(
      try await cage.staff.call(ListHistory()).items.allSatisfy {
        $0.note?.contains("fell ill") != true
      })
  }

  @Test func deliveriesAndWriteOffsHaveTheirReasonsAndLowStockIsListed() async throws {
    #expect(try await cage.staff.call(ListModels(toReorder: true)).items.map(\.id) == [tape])
    try await cage.staff.call(AdjustStock(model: tape, change: 5, reason: "Order 17"))
    #expect(try await cage.staff.call(ListModels(toReorder: true)).items == [])
    #expect(
      try await cage.staff.call(AdjustStock(model: tape, change: -4, reason: "Dried out")).stock
        == 7)
    #expect(try await cage.staff.call(ListModels(toReorder: true)).items.map(\.id) == [tape])
    let events = try await cage.staff.call(ListHistory(model: tape)).items.suffix(2)
    #expect(events.map(\.action) == [.delivered, .writtenOff])
    #expect(zip(events, ["Order 17", "Dried out"]).allSatisfy { $0.note?.contains($1) == true })
    #expect(
      await failure {
        try await cage.staff.call(AdjustStock(model: tape, change: -8, reason: "Gone"))
      } != nil)
    #expect(try await stock(of: tape) == 7)
  }

  @Test func changesToTheStockAddUpWhoeverMakesThemAtOnce() async throws {
    _ = try await concurrently(6) { [cage, battery] _ in
      try await cage.staff.call(UpdateModel(id: battery, stockChange: 5))
    }
    #expect(try await stock(of: battery) == 40)
  }
}
