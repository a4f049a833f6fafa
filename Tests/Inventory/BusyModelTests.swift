import GearbusDatabase
import GearbusTestSupport
import Testing

/// A model with so many bookings that its schedule is kept between calls.
@Suite struct BusyModelTests {
  private let storage: TestStorage
  private let cage: Cage
  private let camera: GearModel.ID

  /// Of its three units, one is booked for a day in each of seventy weeks, from day 10 on.
  init() async throws {
    storage = try TestStorage(lasting: true)
    cage = try await Cage(storage: storage)
    camera = try await cage.model(units: 3)
    var series = cage.request(camera, 10..<11)
    series.weeks = 70
    try await cage.staff.call(series)
    #expect(try await cage.free(camera, 10..<11) == 2)
  }

  @Test func aWriteThatIsUndoneLeavesNothingInTheSchedule() async throws {
    try await cage.book(camera, 24..<25, quantity: 2)
    var series = cage.request(camera, 10..<11)
    series.weeks = 3
    #expect(await failure { try await cage.staff.call(series) }?.details["week"] == 3)
    #expect(try await [cage.free(camera, 10..<11), cage.free(camera, 17..<18)] == [2, 2])
  }

  @Test func bookingsThatArriveTogetherTakeOnlyWhatIsThere() async throws {
    try await cage.bus.start(.inventory, environment: .init(storage, clock: cage.clock))
    let staff = cage.staff
    let request = cage.request(camera, 9..<12)
    let statuses = await withTaskGroup(of: Status.self) { group in
      for _ in 0..<12 {
        group.addTask { await failure { try await staff.call(request) }?.status ?? .ok }
      }
      return await group.reduce(into: [Status: Int]()) { $0[$1, default: 0] += 1 }
    }
    #expect(statuses == [.ok: 2, .conflict: 10])
    #expect(try await cage.free(camera, 10..<11) == 0)
  }

  @Test func aUnitThatBreaksAsAnotherIsMendedTakesItsPinsAlong() async throws {
    let pinned = try await cage.book(camera, 3..<5, pin: "CAM1")
    try await cage.set("CAM2", to: .broken)
    #expect(try await !cage.reload(pinned).atRisk)
    try await cage.set("CAM2", to: .ok)
    try await cage.set("CAM1", to: .broken)
    #expect(try await cage.reload(pinned).atRisk)
    #expect(try await cage.free(camera, 3..<5) == 1)
  }

  @Test func aLossThatLeavesOnlyScrapsPutsTheBookingWithoutAUnitAtRisk() async throws {
    try await cage.book(camera, 3..<4, pin: "CAM1")
    let pinned = try await cage.book(camera, 5..<6, pin: "CAM2")
    let long = try await cage.book(camera, 2..<7)
    let result = try await cage.staff.call(ReportDamage(tag: "CAM3", condition: .broken))
    #expect(result.affected.map(\.id) == [long.id])
    try await cage.staff.call(CancelBooking(id: pinned.id))
    #expect(try await cage.numbers(ListBookings(atRisk: true)) == [])
  }

  @Test func aStepFromBeforeGearWasLateIsJudgedAsOfThen() async throws {
    let then = cage.clock.now() + .hours(1)
    func walkUp(_ tag: String, until end: Timestamp, at time: Timestamp? = nil) async throws {
      try await cage.staff.call(
        WalkUp(
          person: cage.a, to: .at(RoomTime(end)), tags: [tag], signature: Cage.signature,
          occasion: time.map { Occasion(id: "offline", at: $0) }))
    }
    try await walkUp("CAM1", until: then + .hours(1))
    try await cage.book(camera, 3..<4, quantity: 2)
    cage.clock.advance(by: .hours(9))
    #expect(try await cage.free(camera, 3..<4) == 0)
    try await walkUp("CAM2", until: then + .days(4), at: then)
  }

  @Test func pinsThatOverlapInTheBufferStillHoldTheirUnit() async throws {
    let light = try await cage.model("LIGHT", units: 2)
    try await cage.book(light, 2..<3, pin: "LIGHT1")
    try await cage.book(light, 3..<6, pin: "LIGHT1")
    try await cage.book(light, 7..<9, pin: "LIGHT2")
    try await cage.staff.call(UpdateRoom(bufferMinutes: 30))
    #expect(try await cage.free(light, 4..<8) == 0)
    #expect(await failure { try await cage.book(light, 4..<8) }?.status == .conflict)
  }

  @Test func aKitsPartsAndAnImportDrawOnTheSameSchedule() async throws {
    let kit = try await cage.staff.call(
      CreateModel(name: "Kit", contents: [.init(model: camera, quantity: 1)]))
    try await cage.book(kit.id, 10..<11)
    func file(_ count: Int) -> [UInt8] {
      let rows = (0..<count).map { "Person \($0),CAM,1,2031-03-10 12:00,2031-03-11 12:00\n" }
      return Array(("Borrower,Model,Quantity,From,To\n" + rows.joined()).utf8)
    }
    #expect(try await cage.importing(file(2)).errors.map(\.row) == [3])
    #expect(try await cage.importing(file(1), ImportFile(dryRun: true)).created == 1)
    #expect(try await cage.free(kit.id, 10..<11) == 1)
    #expect(try await cage.importing(file(1)).created == 1)
    #expect(try await cage.free(kit.id, 10..<11) == 0)
  }
}
