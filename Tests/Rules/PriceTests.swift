import GearbusTestSupport
import Testing

@testable import GearbusRules

@Suite struct PriceTests {
  @Test(arguments: [(10, 40), (10, 70), (10, 99), (10, 5)] as [(Int64, Int64)])
  func thePriceIsTheCheapestCover(day: Int64, week: Int64) {
    let rates = Rates(day: Money(minorUnits: day), week: Money(minorUnits: week))
    for days in 1...30 {
      #expect(
        rates.price(days: days)
          == (0...5).map { Int64($0) * week + Int64(max(0, days - $0 * 7)) * day }.min())
    }
  }

  @Test func theDiscountComesOffBeforeTaxAndHalvesRoundUp() throws {
    var sample = Sample()
    sample.room.taxPercent = 7.5
    var booking = try sample.book(["Camera": 2, "Cable": 5], 3..<6)
    booking.bill.discountPercent = 10
    booking.bill.discountAmount = 35
    try booking.price()
    let bill = booking.bill
    #expect([bill.subtotal, bill.discount, bill.tax, bill.total] == [6150, 650, 413, 5913])
  }

  @Test func aDiscountNeverMakesTheRoomOwe() throws {
    var booking = try Sample().book(["Camera": 1], 3..<4)
    booking.bill.discountAmount = 99_999
    try booking.price()
    #expect(booking.bill.discount == 1000 && booking.bill.total == 0)
  }

  @Test func depositsAddUpToTheRoomsCap() throws {
    var sample = Sample()
    #expect(try sample.book(["Camera": 3], 3..<4).bill.deposit == 15_000)
    sample.room.depositCap = 12_000
    #expect(try sample.book(["Camera": 3], 3..<4).bill.deposit == 12_000)
  }

  @Test func aKitCostsItsPartsUnlessItHasARateOfItsOwn() throws {
    var sample = Sample()
    #expect(try sample.book(["Kit": 2], 3..<4).lines.map(\.amount) == [0, 2000, 40])
    sample.models["Kit"]?.dayRate = 800
    let booking = try sample.book(["Kit": 2], 3..<4)
    #expect(booking.lines.map(\.amount) == [1600, 0, 0] && booking.bill.deposit == 10_000)
  }

  @Test func aPriceClassReplacesAllThreeRates() throws {
    var sample = Sample()
    sample.models["Camera"]?.classRates = [.init(priceClass: "Student", price: 250)]
    #expect(try sample.book(["Camera": 1], 3..<6).bill.total == 3000)
    sample.person.priceClass = "Student"
    #expect(try sample.book(["Camera": 1], 3..<6).bill.total == 250)
  }

  @Test func aPriceSetByStaffEndsWhenAMemberAsksForMore() throws {
    let sample = Sample()
    var old = try sample.book(["Camera": 1], 3..<4)
    old.lines[0].amountOverride = 1
    for (role, total, status) in [(.staff, 1, .confirmed), (.member, 2000, .requested)]
      as [(Role, Money, Booking.State)]
    {
      var longer = old
      longer.period.end = Sample.day(5)
      try longer.settle(changing: old, asksForMore: true, by: role, given: sample.facts)
      #expect(longer.bill.total == total && longer.status == status)
    }
  }

  @Test func moreCannotBeRefundedThanWasPaid() throws {
    var booking = try Sample().book(["Camera": 1], 3..<4)
    func post(_ kind: LedgerEntry.Kind, _ amount: Money) throws {
      try booking.post(
        LedgerEntry(id: "entry", kind, amount, on: booking, note: nil, stamp: .init(at: .now)))
    }
    try post(.payment, 600)
    try post(.deposit, 5000)
    #expect(throws: ServiceError.self) { try post(.refund, 601) }
    try post(.refund, 100)
    #expect(booking.balance == 500 && booking.bill.depositHeld == 5000)
  }
}
