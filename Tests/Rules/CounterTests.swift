import GearbusTestSupport
import Testing

@testable import GearbusRules

@Suite struct CounterTests {
  private var sample = Sample()

  @Test mutating func countedGearLeavesWithTheFirstUnitAndReturnsWithTheLast() throws {
    var booking = try sample.book(["Camera": 2, "Cable": 4], 1..<3)
    try sample.handOver(&booking, "A")
    #expect(booking.stages == ["1 held", "A out", "4 out"] && booking.status == .out)
    try sample.handOver(&booking, "B")
    try sample.takeBack(&booking, "A")
    #expect(booking.stages == ["A in", "B out", "4 out"] && booking.status == .out)
    try sample.takeBack(&booking, "B")
    #expect(booking.stages == ["A in", "B in", "4 in"] && booking.status == .returned)
  }

  @Test mutating func aUnitThatWasNotBookedIsRefused() throws {
    var booking = try sample.book(["Camera": 1], 1..<3)
    #expect(throws: ServiceError.self) { try sample.handOver(&booking, "A", "B") }
    #expect(booking.stages == ["1 held"])
  }

  @Test(arguments: [(120, 0), (121, 300), (1440, 300), (1441, 600)] as [(Int, Money)])
  mutating func afterTheGraceEachStartedDayCostsTheLateFee(minutes: Int, fee: Money) throws {
    var booking = try sample.book(["Camera": 1], 1..<3)
    try sample.handOver(&booking, "A")
    sample.now = Sample.day(3) + .minutes(minutes)
    #expect(try booking.accruingFee(given: sample.facts) == fee)
    try sample.takeBack(&booking, "A")
    #expect(try booking.accruingFee(given: sample.facts) == 0 && booking.bill.fees == fee)
  }

  @Test mutating func undoingAReturnTakesItsLateFeeBack() throws {
    var booking = try sample.book(["Camera": 1], 1..<3)
    try sample.handOver(&booking, "A")
    sample.now = Sample.day(5)
    try sample.takeBack(&booking, "A")
    let unit = sample.camera("A")
    let piece = try #require(booking.lastPiece(of: unit.id))
    try sample.step(on: &booking) { _ = $0.undo(piece, of: unit, in: &$1) }
    #expect(booking.stages == ["A out"] && sample.ledger.map(\.amount) == [600, -600])
    #expect(booking.bill.fees == 0 && booking.isOverdue(at: sample.now))
  }

  @Test mutating func findingSomeOfWhatWasLostLeavesTheChargeForTheRest() throws {
    var booking = try sample.book(["Cable": 5], 1..<3)
    try sample.handOver(&booking)
    try sample.step(on: &booking) { _ = try $0.lose(nil, stock: nil, in: &$1) }
    #expect(booking.bill.fees == 3500 && booking.status == .returned)
    try sample.step(on: &booking) {
      _ = try $0.find([], stock: [StockCount(model: "Cable", quantity: 2)], in: &$1)
    }
    #expect(booking.stages == ["2 in", "3 lost"] && booking.bill.fees == 2100)
  }

  @Test func aRequestExpiresAfterTheRoomsHoursOrAtItsEnd() throws {
    var booking = try sample.book(["Camera": 1], 10..<12, as: .member)
    #expect(booking.expiry(in: sample.room) == Sample.day(4))
    #expect(
      try sample.book(["Camera": 1], 1..<2, as: .member).expiry(in: sample.room) == Sample.day(2))
    #expect(booking.expire(at: Sample.day(4)) == "expired")
    #expect(
      booking.status == .cancelled && booking.stages == ["1 released"] && booking.balance == 0)
  }

  @Test mutating func aNoShowIsRevivedOnlyByAHandOverFromBeforeItExpired() throws {
    sample.room.noShowMinutes = 60
    var booking = try sample.book(["Camera": 1], 2..<4)
    let expiry = try #require(booking.expiry(in: sample.room))
    #expect(expiry == Sample.day(2, hour: 13) && booking.expire(at: expiry) == "no-show")
    booking.reviveIfCollected(at: expiry + .minutes(1))
    #expect(booking.status == .cancelled)
    booking.reviveIfCollected(at: expiry - .minutes(1))
    #expect(booking.status == .confirmed && booking.stages == ["1 held"])
  }
}
