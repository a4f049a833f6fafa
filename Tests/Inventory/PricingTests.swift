import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct PricingTests {
  @Test(
    arguments: [
      ("2031-03-08T10:00", "2031-03-11T10:00", 3), ("2031-11-01T10:00", "2031-11-04T10:00", 3),
      ("2031-06-01T10:00", "2031-06-02T10:01", 2), ("2031-06-01T10:00", "2031-06-01T10:05", 1),
    ] as [(RoomTime, RoomTime, Int)])
  func daysAreCountedOnTheRoomsClock(from: RoomTime, to: RoomTime, days: Int) async throws {
    let cage = try await Cage()
    try await cage.staff.call(UpdateRoom(timeZone: "America/New_York"))
    let lines = [LineRequest(model: try await cage.model(units: 2, dayRate: 1000), quantity: 2)]
    let booking = try await cage.staff.call(
      CreateBooking(person: cage.a, from: from, to: .at(to), lines: lines))
    #expect((booking.chargedDays, booking.total.minorUnits) == (days, Int64(days) * 2000))
  }

  @Test func aBookingKeepsTheRatesThatItWasMadeAt() async throws {
    let cage = try await Cage()
    let camera = try await cage.model(dayRate: 1000)
    let booking = try await cage.book(camera, 3..<5)
    try await cage.staff.call(UpdateModel(id: camera, dayRate: 9999))
    let lines = [LineRequest(model: camera, quantity: 1)]
    #expect(try await cage.staff.call(ChangeBooking(id: booking.id, lines: lines)) == booking)
    #expect(
      try await cage.staff.call(ChangeBooking(id: booking.id, to: .at(Cage.day(6)), lines: lines))
        .total == 3000)
  }

  @Test func anAbsurdTotalIsRefusedNotWrapped() async throws {
    let cage = try await Cage()
    let gold = try await cage.staff.call(
      CreateModel(name: "Gold", stock: 1_000_000, dayRate: .limit)
    ).id
    #expect(
      await failure { try await cage.book(gold, 3..<30, quantity: 1_000_000) }?.field == "lines")
  }
}
