import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct RepeatTests {
  private let cage: Cage
  private let camera: GearModel.ID

  init() async throws {
    cage = try await Cage()
    camera = try await cage.model(dayRate: 1000)
    try await cage.staff.call(UpdateRoom(timeZone: "America/New_York"))
  }

  private func weekly(_ from: RoomTime, _ to: RoomTime, weeks: Int) -> CreateBooking {
    CreateBooking(
      person: cage.a, from: from, to: .at(to), lines: [LineRequest(model: camera, quantity: 1)],
      weeks: weeks)
  }

  @Test(
    arguments: [("2031-03-01T10:00", "2031-03-04T10:00"), ("2031-10-25T10:00", "2031-10-28T10:00")]
      as [(RoomTime, RoomTime)])
  func aWeeklyBookingKeepsItsHourAcrossAClockChange(from: RoomTime, to: RoomTime) async throws {
    let first = try await cage.staff.call(weekly(from, to, weeks: 3))
    let series = try await cage.staff.call(ListBookings(series: first.id)).items
    #expect(
      series.flatMap { [$0.from, $0.to] }.count { $0?.dayAndMinute.hasSuffix(" 10:00") == true }
        == 6)
    #expect(
      Set(series.map(\.from.offsetSeconds)).count == 2 && series.map(\.total) == [3000, 3000, 3000])
  }

  @Test func repeatsAreAllOrNoneAndCanBeCancelledFromOneOn() async throws {
    let other = try await cage.book(camera, 17..<18)
    let request = weekly("2031-03-03T14:00", "2031-03-03T18:00", weeks: 4)
    #expect(
      await failure { try await cage.staff.call(request) }?.message.hasPrefix(
        "Week 3 of 4: Not enough") == true)
    #expect(try await cage.numbers(ListBookings()) == [1])
    try await cage.staff.call(CancelBooking(id: other.id))
    try await cage.staff.call(request)
    try await cage.staff.call(
      CancelBooking(id: cage.staff.call(ListBookings(number: 4)).items[0].id, andLater: true))
    #expect(try await cage.numbers(ListBookings(status: .confirmed)) == [2, 3])
  }

  @Test func aCopyHasTheSameLinesAndLengthAtTodaysRates() async throws {
    var request = cage.request(camera, 3..<6, pin: "CAM1")
    request.lines.append(LineRequest(text: "Delivery", quantity: 1, amount: 500))
    let original = try await cage.staff.call(request)
    try await cage.staff.call(UpdateModel(id: camera, dayRate: 2000))
    let copy = try await cage.staff.call(
      CopyBooking(id: original.id, from: "2031-03-08T09:00", person: cage.b))
    #expect(
      copy.to?.dayAndMinute == "2031-03-11 09:00" && copy.person == cage.b && copy.total == 6500)
    #expect(copy.pieces == [["1 held"], ["1 held"]])
    #expect(
      await failure { try await cage.staff.call(CopyBooking(id: original.id, from: Cage.day(4))) }?
        .status == .conflict)
  }
}
