import GearbusServiceHost
import GearbusTestSupport
import Testing

/// Borrower B owes 20.00 on a loan that is back and 30.00 on one that is out, and has a later booking.
@Suite struct BalanceTests {
  private let cage: Cage
  private let camera: GearModel.ID
  private let back: Booking
  private let out: Booking

  init() async throws {
    cage = try await Cage()
    camera = try await cage.model(units: 3, dayRate: 1000)
    back = try await cage.lend(camera, until: 3, "CAM1", to: cage.b)
    out = try await cage.lend(camera, until: 4, "CAM2", to: cage.b)
    try await cage.checkIn("CAM1")
    try await cage.book(camera, 10..<19, for: cage.b)
  }

  @Test func whatHasNotBegunIsNotOwed() async throws {
    let balance = try await cage.member.call(GetBalance(person: cage.b))
    #expect(balance.owed == 5000 && balance.bookings.map(\.number) == [1, 2])
    #expect(try await cage.numbers(ListBookings(owedNow: true)).sorted() == [1, 2])
    #expect(try await cage.numbers(ListBookings(owedNow: false)) == [3])
    #expect(await failure { try await cage.member.call(GetBalance(person: cage.a)) } != nil)
  }

  @Test func onePaymentGoesToTheOldestBookingFirstAndCannotBeTooMuch() async throws {
    #expect(
      await failure { try await cage.staff.call(PayBalance(person: cage.b, amount: 5001)) }?.status
        == .conflict)
    #expect(
      try await cage.staff.call(PayBalance(person: cage.b, amount: 2500, method: "cash")).owed
        == 2500)
    #expect(try await [cage.reload(back).balance, cage.reload(out).balance] == [0, 2500])
    #expect(try await cage.staff.call(PayBalance(person: cage.b, amount: 2500)).bookings == [])
    let statement = try await cage.staff.call(
      GetBalance(person: cage.b, since: cage.clock.now().day))
    #expect(statement.bookings.map(\.paid) == [2000, 3000])
  }

  @Test func whatWasOverpaidOnOneBookingIsSetAgainstTheOthers() async throws {
    try await cage.staff.call(CreateEntry(booking: back.id, kind: .payment, amount: 2700))
    #expect(try await cage.staff.call(GetBalance(person: cage.b)).owed == 2300)
    try await cage.staff.call(PayBalance(person: cage.b, amount: 2300))
    #expect(try await [cage.reload(back).balance, cage.reload(out).balance] == [0, 0])
    let half = try #require(await cage.staff.call(ListEntries(booking: out.id)).items.first)
    try await cage.staff.call(VoidEntry(id: half.id, reason: "They want it back"))
    #expect(try await [cage.reload(back).balance, cage.reload(out).balance] == [-700, 700])
    let revenue = try await cage.staff.call(GetReport(kind: .revenue))
    #expect([revenue.totals["payments"], revenue.totals["refunds"]] == [5000, 0])
  }

  @Test func aBookingThatWasNeverCollectedIsNoDebt() async throws {
    cage.clock.advance(by: .days(12))
    #expect(try await cage.staff.call(GetBalance(person: cage.b)).owed == 14_000)
    cage.clock.advance(by: .days(7))
    #expect(try await cage.staff.call(GetBalance(person: cage.b)).owed == 5000)
  }

  @Test func aRoomCanRefuseMoreGearAboveAnAmount() async throws {
    let loan = WalkUp(
      person: cage.b, to: .at(Cage.day(2)), tags: ["CAM3"], signature: Cage.signature)
    try await cage.staff.call(UpdateRoom(balanceLimit: 4999))
    #expect(await cage.rule(against: loan) == "balance")
    #expect(
      await cage.rule(against: cage.request(camera, 20..<21, for: cage.b), as: cage.member)
        == "balance")
    try await cage.staff.call(PayBalance(person: cage.b, amount: 1))
    #expect(await cage.rule(against: loan) == "none")
  }

  @Test func theDesksNoteIsNotForTheBorrower() async throws {
    try await cage.staff.call(UpdatePerson(id: cage.b, deskNote: "Ask for their new card"))
    #expect(
      try await cage.bus.client(as: .desk).call(ListPeople(id: cage.b)).items[0].deskNote != nil)
    #expect(try await cage.member.call(ListPeople(id: cage.b)).items[0].deskNote == nil)
  }
}
