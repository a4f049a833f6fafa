import GearbusServiceHost
import GearbusTestSupport
import Testing

/// Offline steps in the staff's inbox.
@Suite struct StepProblemTests {
  private let cage: Cage
  private let desk: ServiceClient
  private let loan: WalkUp

  init() async throws {
    cage = try await Cage()
    desk = cage.bus.client(as: .desk)
    _ = try await cage.model(dayRate: 1000)
    loan = WalkUp(
      person: cage.a, to: .at(Cage.day(3)), tags: ["CAM1"], signature: Cage.signature,
      occasion: Occasion(
        id: "one", at: cage.clock.now(), author: .init(id: "usr_worker", username: "worker"),
        total: 2000))
    try await cage.staff.call(UpdatePerson(id: cage.a, block: "Unpaid repair"))
    cage.clock.advance(by: .hours(2))
  }

  private func inbox() async throws -> [StepProblem] {
    try await desk.call(ListStepProblems()).items
  }

  @Test func aRefusedStepWaitsOnceAndCanBeTakenFromAnyDeskWithItsSignature() async throws {
    for _ in 1...2 { #expect(await cage.rule(against: loan, as: desk) == "block") }
    let waiting = try await inbox()
    #expect(
      waiting.map { [$0.personName, $0.done.by, $0.rule, $0.tags.first] } == [
        ["Borrower A", "worker", "block", "CAM1"]
      ])
    #expect(await cage.rule(against: RetryStep(id: "one")) == "block")
    #expect(
      await failure { try await desk.call(RetryStep(id: "one", override: "Gone")) }?.status
        == .forbidden)
    let out = try await cage.staff.call(RetryStep(id: "one", override: "It has left already"))
      .bookings[0]
    let signed = try await cage.staff.call(ListHandOvers(booking: out.id)).items[0]
    #expect(signed.at == loan.occasion?.at && signed.staff == "worker")
    #expect(
      try await cage.staff.call(ListHandOvers(id: signed.id)).items[0].signature == Cage.signature)
    #expect(try await inbox() == [])
    #expect(try await desk.call(loan).id == out.id)
  }

  @Test func aRefusalThatItsWorkerSeesAtOnceIsNotForTheInbox() async throws {
    var live = loan
    live.occasion?.at = nil
    #expect(await cage.rule(against: live, as: desk) == "block")
    #expect(try await inbox() == [])
  }

  @Test func aSettledStepIsNeverTaken() async throws {
    _ = await failure { try await desk.call(loan) }
    try await cage.staff.call(SettleStep(id: "one", note: "Entered by hand"))
    try await cage.staff.call(UpdatePerson(id: cage.a, block: ""))
    #expect(await failure { try await desk.call(loan) }?.message.contains("settled") == true)
    #expect(await failure { try await desk.call(RetryStep(id: "one")) }?.status == .conflict)
    #expect(try await inbox() == [])
    #expect(try await cage.numbers(ListBookings()) == [])
  }

  @Test func aStepThatComesToAnotherTotalIsTakenAndListed() async throws {
    try await cage.staff.call(UpdatePerson(id: cage.a, block: ""))
    try await cage.staff.call(UpdateRoom(taxPercent: 10))
    let out = try await desk.call(loan)
    let problem = try #require(await inbox().first)
    #expect(problem.isTaken && problem.booking == out.id)
    #expect(problem.message == "Booking 1 was signed for 20.00 USD, and its total is 22.00 USD.")
  }

  @Test func aCountForALoanThatIsTakenFromTheInboxFindsThatLoan() async throws {
    var withCables = loan
    let cable = try await cage.stock(5)
    withCables.stock = [StockCount(model: cable, quantity: 3)]
    let count = CheckIn(
      booking: "queued_one", stock: [StockCount(model: cable, quantity: 2)],
      occasion: Occasion(id: "two", at: cage.clock.now()))
    #expect(await failure { try await desk.call(withCables) } != nil)
    #expect(await failure { try await desk.call(count) }?.status == .notFound)
    try await cage.staff.call(RetryStep(id: "one", override: "It has left"))
    #expect(try await desk.call(RetryStep(id: "two")).bookings[0].pieces[1] == ["1 out", "2 in"])
    let rest = CheckIn(booking: "queued_one", stock: [StockCount(model: cable, quantity: 1)])
    #expect(try await desk.call(rest).bookings[0].pieces[1] == ["1 in", "2 in"])
  }

  @Test(arguments: [true, false]) func aStepAndItsSignatureGoWithTheirPerson(isErased: Bool)
    async throws
  {
    _ = await failure { try await desk.call(loan) }
    let admin = cage.bus.client(as: .admin)
    if isErased {
      try await admin.call(ErasePerson(id: cage.a))
    } else {
      try await admin.call(DeletePerson(id: cage.a))
    }
    #expect(try await desk.call(ListStepProblems(id: "one")).items == [])
    _ = await failure { try await desk.call(loan) }
    #expect(
      await cage.rule(against: RetryStep(id: "one")).contains("is for nobody whom the room knows"))
  }
}
