import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct SeriesTests {
  private let cage: Cage
  private let camera: GearModel.ID
  private var weekly: CreateBooking

  init() async throws {
    cage = try await Cage()
    camera = try await cage.model()
    weekly = cage.request(camera, 3..<4)
    weekly.weeks = 4
  }

  private func periods(_ first: Booking) async throws -> [String] {
    try await cage.staff.call(ListBookings(series: first.id)).items.map {
      "\($0.from.day.day)-\($0.to?.day.day ?? 0)"
    }
  }

  @Test mutating func closedAndTakenWeeksAreNamedAndCanBeLeftOut() async throws {
    try await cage.staff.call(UpdateRoom(closedDays: ["2031-03-03"]))
    try await cage.book(camera, 17..<18, for: cage.b)
    let request = weekly
    let error = await failure { [cage] in try await cage.staff.call(request) }
    #expect(
      error?.message.hasSuffix("Also refused: 2031-03-17.") == true
        && error?.details["skipped"] != nil)
    #expect(try await cage.numbers(ListBookings()) == [1])
    weekly.skipRefused = true
    let first = try await cage.staff.call(weekly)
    #expect(try await periods(first) == ["10-11", "24-25"])
    #expect(
      first.included?.skipped?.map { "\($0.day) \($0.rule ?? "taken")" } == [
        "2031-03-03 closed-day", "2031-03-17 taken",
      ])
    #expect(await cage.rule(against: weekly) == "closed-day")
  }

  @Test mutating func aSkippedWeekLeavesNoTraceOfAnOverride() async throws {
    try await cage.staff.call(UpdateRoom(closedDays: ["2031-03-17"]))
    try await cage.book(camera, 16..<18, for: cage.b)
    (weekly.skipRefused, weekly.override) = (true, "Sample reason")
    try await cage.staff.call(weekly)
    #expect(try await cage.staff.call(ListHistory(action: .overridden)).items == [])
  }

  @Test func oneWeekOrAllLaterOnesAreChanged() async throws {
    let first = try await cage.staff.call(weekly)
    let ids = try await cage.staff.call(ListBookings(series: first.id)).items.map(\.id)
    try await cage.staff.call(ChangeBooking(id: ids[0], to: .at(Cage.day(5))))
    // Each week moves into the place of the next.
    try await cage.staff.call(
      ChangeBooking(id: ids[1], from: Cage.day(17), to: .at(Cage.day(18)), andLater: true))
    #expect(try await periods(first) == ["3-5", "17-18", "24-25", "31-1"])
    try await cage.book(camera, 25..<26, for: cage.b)
    var longer = ChangeBooking(id: ids[1], to: .at(Cage.day(19)), andLater: true)
    #expect(await cage.rule(against: longer).contains("Week 2 of 3"))
    longer.skipRefused = true
    #expect(try await cage.staff.call(longer).included?.skipped?.map(\.booking) == [ids[2]])
    #expect(try await periods(first) == ["3-5", "17-19", "24-25", "31-2"])
  }
}
