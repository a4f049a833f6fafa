import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct ListTests {
  private let cage: Cage
  private let camera: GearModel.ID

  /// Booking 1 is out until day 2, booking 2 runs over days 6 to 9, and request 3 over days 2 to 4.
  init() async throws {
    cage = try await Cage()
    camera = try await cage.model(units: 3)
    try await cage.lend(camera, until: 2, "CAM2")
    try await cage.book(cage.stock(2), 6..<9)
    try await cage.member.call(cage.request(camera, 2..<4, for: cage.b))
  }

  private static func day(_ number: Int) -> CalendarDay? {
    CalendarDay(year: 2031, month: 3, day: number)
  }

  @Test(arguments: [
    (ListBookings(sort: "from", limit: 1), [1, 3, 2]),
    (ListBookings(sort: "-to", limit: 2), [2, 3, 1]),
    (ListBookings(sort: "-number", limit: 1), [3, 2, 1]),
    (ListBookings(status: .requested), [3]), (ListBookings(status: .out), [1]),
    (ListBookings(status: .confirmed), [2]),
    (ListBookings(from: Cage.day(2), to: Cage.day(6)), [3]), (ListBookings(goingOn: day(1)), []),
    (ListBookings(goingOn: day(2)), [3]),
    (ListBookings(goingOn: day(7)), [2]), (ListBookings(dueOn: day(2)), [1]),
    (ListBookings(overdue: false), [1, 2, 3]),
  ])
  func bookingsAreFilteredAndSortedAcrossPages(request: ListBookings, numbers: [Int]) async throws {
    #expect(try await cage.numbers(request) == numbers)
  }

  @Test func bookingsAreFoundByWhatTheyHold() async throws {
    #expect(
      try await [
        cage.numbers(ListBookings(model: camera)),
        cage.numbers(ListBookings(unit: cage.unit("CAM2").id)),
        cage.numbers(ListBookings(person: cage.b)),
      ] == [[1, 3], [1], [3]])
  }

  @Test func includeAddsRelatedThings() async throws {
    let unit = try await cage.staff.call(
      ListUnits(out: true, include: ["model", "booking", "repairs"])
    ).items[0]
    #expect(
      unit.included?.model?.id == camera && unit.included?.booking?.personName == "Borrower A"
        && unit.included?.repairs == [])
    #expect(
      try await cage.staff.call(ListModels(id: camera, include: ["tags"])).items[0].included?.tags
        == ["CAM1", "CAM2", "CAM3"])
    #expect(
      try await cage.member.call(ListModels(id: camera, include: ["tags"])).items[0].included == nil
    )
  }

  @Test func fieldsLeavesOnlyWhatWasAskedFor() async throws {
    let items = try await cage.staff.items(
      ListUnits(sort: "-tag", limit: 2).selecting("tag", "serial")
    ).all()
    #expect(items == ["CAM3", "CAM2", "CAM1"].map { ["tag": .string($0), "serial": .null] })
  }

  @Test(arguments: [
    ("listUnits", ["tag", "model", "purchaseDate"]), ("listModels", ["name", "category"]),
    ("listPeople", ["name", "number"]), ("listGroups", ["name"]),
    ("listClasses", ["name"]), ("listRepairs", ["from", "to"]), ("listEntries", ["at"]),
    ("listHistory", ["at"]),
  ])
  func everySortHasItsReverse(operation: String, sorts: [String]) async throws {
    let booking = try await cage.staff.call(ListBookings()).items[0].id
    for tag in ["CAM1", "CAM3"] {
      try await cage.staff.call(CreateRepair(tag: tag))
      try await cage.staff.call(CreateClass(name: tag))
      try await cage.staff.call(CreateEntry(booking: booking, kind: .charge, amount: 1))
    }
    func ids(_ sort: String) async throws -> [JSONValue] {
      var ids = [JSONValue]()
      var cursor = "null"
      repeat {
        let page = try await cage.staff.raw(
          "inventory.\(operation)",
          #"{"sort": "\#(sort)", "limit": 1, "fields": ["id"], "cursor": \#(cursor)}"#)
        ids = ids + (page["items"]?.array ?? [])
        cursor = page["next"]?.string.map { "\"\($0)\"" } ?? ""
      } while !cursor.isEmpty
      return ids
    }
    for sort in sorts {
      let up = try await ids(sort)
      let down = try await ids("-" + sort)
      #expect(up.count > 1 && up == down.reversed())
    }
  }

  @Test(arguments: [
    (#"{"sort": "number; DROP TABLE bookings"}"#, "sort"),
    (#"{"include": ["person", "x"]}"#, "include[1]"), (#"{"fields": ["id", "totl"]}"#, "fields[1]"),
  ])
  func aWrongNameIsRefusedWithTheRightOnes(body: String, field: String) async throws {
    let error = await failure { try await cage.staff.raw("inventory.listBookings", body) }
    #expect(error?.field == field && error?.message.contains("must be one of") == true)
  }

  @Test func aCursorOfAnotherListIsNoInternalError() async throws {
    let cursor = try await cage.staff.call(ListUnits(limit: 1)).next
    #expect(
      await failure { try await cage.staff.call(ListBookings(cursor: cursor)) }?.status ?? .invalid
        == .invalid)
  }
}
