import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct OccasionTests {
  private let worker = Occasion.Author(id: "usr_worker", username: "worker")

  @Test func aQueuedHandOverKeepsItsTimeAuthorTermsAndTotal() async throws {
    let cage = try await Cage()
    try await cage.staff.call(UpdateRoom(terms: "Old terms"))
    let booking = try await cage.book(cage.model(dayRate: 1000), 1..<3)
    let then = cage.clock.now()
    cage.clock.advance(by: .hours(5))
    try await cage.staff.call(UpdateRoom(terms: "New terms"))
    try await cage.staff.call(PriceBooking(id: booking.id, chargedDays: 3))
    let out = try await cage.staff.call(
      CheckOut(
        id: booking.id, tags: ["CAM1"], signature: Cage.signature,
        occasion: Occasion(id: "one", at: then, author: worker, terms: "Old terms", total: 2000)))
    #expect(out.total == 3000 && out.lines[0].pieces[0].out == Stamp(at: then, by: "worker"))
    let signed = try await cage.staff.call(ListHandOvers(booking: booking.id)).items[0]
    #expect(signed.at == then && signed.staff == "worker" && signed.receivedAt == cage.clock.now())
    #expect(signed.room.terms == "Old terms" && signed.shownTotal == 2000)
    let history = try await cage.staff.call(ListHistory(booking: booking.id)).items
    #expect(
      history.first { $0.action == .out }.map { [$0.by, $0.at.description] } == [
        "worker", then.description,
      ])
    #expect(
      history.last?.action == .synced && history.last?.by == "staff"
        && history.last?.at == cage.clock.now())
  }

  @Test func aStepHappensOnceWhoeverSendsIt() async throws {
    let cage = try await Cage()
    let cable = try await cage.stock(10)
    var loan = WalkUp(
      person: cage.a, to: .at(Cage.day(3)), tags: [],
      stock: [StockCount(model: cable, quantity: 2)],
      signature: Cage.signature, occasion: Occasion(id: "one"))
    let first = try await cage.staff.call(loan)
    loan.occasion?.at = cage.clock.now()
    #expect(try await cage.bus.client(as: .desk).call(loan).id == first.id)
    #expect(try await cage.numbers(ListBookings()) == [1])
    #expect(
      try await cage.staff.call(ListHandOvers(booking: first.id)).items.map(\.receivedAt) == [nil])
  }

  @Test func gearThatCameBackInTimeCostsNoFeeHoweverLateTheNewsIs() async throws {
    let cage = try await Cage()
    let model = try await cage.staff.call(CreateModel(name: "CAM", tags: ["CAM1"], lateFee: 500)).id
    try await cage.lend(model, until: 2, "CAM1")
    let then = cage.clock.now() + .hours(20)
    cage.clock.advance(by: .days(4))
    let back = try await cage.staff.call(
      CheckIn(tags: ["CAM1"], occasion: Occasion(id: "one", at: then))
    ).bookings[0]
    #expect(back.status == .returned && back.fees == 0)
  }

  @Test func aQueuedReturnDoesNotEndALaterLoan() async throws {
    let cage = try await Cage()
    let model = try await cage.model()
    try await cage.lend(model, until: 2, "CAM1")
    let stale = CheckIn(
      tags: ["CAM1"], occasion: Occasion(id: "one", at: cage.clock.now() + .hours(1)))
    cage.clock.advance(by: .hours(2))
    try await cage.checkIn("CAM1")
    try await cage.staff.call(
      WalkUp(person: cage.b, to: .at(Cage.day(5)), tags: ["CAM1"], signature: Cage.signature))
    #expect(await failure { try await cage.staff.call(stale) }?.details["field"] == "occasion.at")
    #expect(try await cage.unit("CAM1").booking != nil)
  }

  @Test func aBookingThatWasCollectedInTimeIsNoNoShow() async throws {
    let cage = try await Cage()
    try await cage.staff.call(UpdateRoom(noShowMinutes: 30))
    let booking = try await cage.book(cage.model(), 1..<3)
    var step = CheckOut(
      id: booking.id, tags: ["CAM1"], signature: Cage.signature, occasion: Occasion(id: "one"))
    let then = cage.clock.now() + .minutes(10)
    cage.clock.advance(by: .hours(2))
    #expect(await failure { try await cage.staff.call(step) }?.message.contains("no-show") == true)
    step.occasion?.at = then
    #expect(try await cage.staff.call(step).pieces == [["CAM1 out"]])
  }

  @Test func theFutureIsNowAndTheDistantPastIsForStaff() async throws {
    let cage = try await Cage()
    let booking = try await cage.book(cage.model(), 1..<3)
    let desk = cage.bus.client(as: .desk)
    let now = cage.clock.now()
    var step = CheckOut(
      id: booking.id, tags: ["CAM1"], signature: Cage.signature,
      occasion: Occasion(id: "one", at: now - .days(31)))
    #expect(await failure { try await desk.call(step) }?.status == .forbidden)
    step.occasion?.at = now + .days(1)
    #expect(try await desk.call(step).lines[0].pieces[0].out?.at == now)
  }

  @Test func damageKeepsItsPhotoAndNeverPutsAUnitBackInThePool() async throws {
    let cage = try await Cage()
    let model = try await cage.model()
    let desk = cage.bus.client(as: .desk)
    let picture = Data("GIF89a".utf8)
    let waiting = try await cage.book(model, 5..<6)
    let broken = try await desk.send(
      ReportDamage(tag: "cam1", condition: .broken, note: "Dropped"), attachments: [picture])
    #expect(broken.reply.affected.map(\.id) == [waiting.id])
    try await desk.call(ReportDamage(tag: "CAM1", condition: .noted))
    let unit = try await cage.unit("CAM1")
    #expect(unit.condition == .broken && unit.conditionNote == "Dropped")
    #expect(try await desk.send(GetUnitPhoto(unit: unit.id)).attachments == [picture])
    #expect(try await cage.staff.call(UpdateUnit(id: unit.id, photos: [])).photos == nil)
    #expect(
      await failure { try await desk.call(ReportDamage(tag: "CAM1", condition: .ok)) }?.status
        == .invalid)
  }

  @Test func aQuoteIsWhatTheBookingWillCost() async throws {
    let cage = try await Cage()
    try await cage.staff.call(UpdateRoom(taxPercent: 8.875))
    let request = try await cage.request(
      cage.model(units: 2, dayRate: 1234, weekRate: 5000), 2..<11, quantity: 2, for: cage.b)
    var question = GetQuote(
      person: cage.b, from: request.from, to: request.to, lines: request.lines)
    let quote = try await cage.member.call(question)
    let booking = try await cage.member.call(request)
    #expect(quote.total == booking.total && quote.subtotal == 14_936 && booking.number == 1)
    question.person = cage.a
    #expect(await failure { try await cage.member.call(question) }?.status == .notFound)
  }
}
