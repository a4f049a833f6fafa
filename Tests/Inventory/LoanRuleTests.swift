import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct LoanRuleTests {
  private let cage: Cage
  private let camera: GearModel.ID

  init() async throws {
    cage = try await Cage()
    camera = try await cage.model(units: 10)
    try await cage.staff.call(UpdateModel(id: camera, category: "Cameras"))
  }

  private func rule(
    _ days: Range<Int>, quantity: Int = 1, of model: GearModel.ID? = nil,
    for person: Person.ID? = nil
  ) async -> String {
    await cage.rule(against: cage.request(model ?? camera, days, quantity: quantity, for: person))
  }

  private func walkUp(_ tags: String..., until day: Int) -> WalkUp {
    WalkUp(person: cage.a, to: .at(Cage.day(day)), tags: tags, signature: Cage.signature)
  }

  @Test func aLimitCountsOtherBookingsAndKitsButNoOtherGear() async throws {
    let cable = try await cage.stock(50)
    let kit = try await cage.staff.call(
      CreateModel(name: "Kit", contents: [.init(model: camera, quantity: 1)])
    ).id
    let limit = try await cage.staff.call(CreateRule(model: camera, mostAtOnce: 2))
    try await cage.book(cable, 3..<9, quantity: 30)
    try await cage.book(kit, 3..<5)
    let single = try await cage.book(camera, 4..<7)
    let error = await failure { try await cage.book(camera, 4..<5) }
    #expect(
      error?.message
        == #"The rule for "CAM" allows at most 2 at once, and Borrower A would have 3."#)
    #expect(error?.details["ruleId"]?.string == limit.id.description)
    #expect(await rule(4..<5, of: kit) == "most-at-once")
    #expect(await rule(4..<5, quantity: 2, for: cage.b) == "none")
    #expect(
      await cage.rule(
        against: ChangeBooking(id: single.id, lines: [.init(model: camera, quantity: 2)]))
        == "most-at-once")
    #expect(await cage.rule(against: walkUp("CAM1", until: 6)) == "most-at-once")
    #expect(await rule(5..<6) == "none")
    var request = cage.request(camera, 4..<5)
    request.override = "Thesis film"
    let booking = try await cage.staff.call(request)
    #expect(
      try await cage.staff.call(ListHistory(booking: booking.id, action: .overridden)).items.map(
        \.note) == ["most-at-once: Thesis film"])
  }

  @Test func aCategoryCountsItsModelsTogetherAndAKitOnce() async throws {
    let other = try await cage.staff.call(CreateModel(name: "Other", category: "Cameras", stock: 5))
      .id
    let kit = try await cage.staff.call(
      CreateModel(name: "Kit", category: "Cameras", contents: [.init(model: camera, quantity: 1)])
    ).id
    try await cage.staff.call(CreateRule(category: "cameras", mostAtOnce: 2))
    try await cage.staff.call(CreateRule(model: camera, mostAtOnce: 5))
    #expect(await rule(3..<5, of: kit) == "none")
    #expect(await rule(3..<5, of: other) == "none")
    #expect(await rule(3..<5) == "most-at-once")
  }

  @Test func aClassComesBeforeARenterTypeAndThatBeforeEverybodyForEachLimit() async throws {
    try await cage.staff.call(CreateRule(model: camera, mostAtOnce: 3, longestLoanHours: 48))
    try await cage.staff.call(CreateRule(model: camera, renterType: "Student", mostAtOnce: 1))
    try await cage.staff.call(UpdatePerson(id: cage.b, renterType: "student"))
    func words() async throws -> [String] {
      try await cage.member.call(ListRules(model: camera)).items.flatMap(\.words)
    }
    #expect(try await words() == ["for up to 2 days", "at most 1 at once"])
    for (name, most) in [("Sound", 4), ("Light", 2)] {
      let group = try await cage.staff.call(
        CreateClass(name: name, lastDay: "2031-03-15", enrol: [cage.b])
      ).id
      try await cage.staff.call(CreateRule(model: camera, forClass: group, mostAtOnce: most))
    }
    #expect(try await words() == ["for up to 2 days", "at most 4 at once"])
    #expect(await rule(3..<6, for: cage.b) == "longest-loan")
    #expect(await rule(3..<5, quantity: 4, for: cage.b) == "none")
    #expect(await rule(20..<21, quantity: 2, for: cage.b) == "most-at-once")
    #expect(await rule(20..<21, quantity: 3) == "none")
  }

  @Test(arguments: [true, false]) func bookingsThatFollowOneAnotherAreOneLoan(isRoomWide: Bool)
    async throws
  {
    if isRoomWide {
      try await cage.staff.call(UpdateRoom(longestLoanHours: 72))
    } else {
      try await cage.staff.call(CreateRule(model: camera, longestLoanHours: 72))
    }
    let first = try await cage.lend(camera, until: 2, "CAM1")
    try await cage.book(camera, 3..<5)
    #expect(await rule(2..<3) == "longest-loan")
    #expect(
      await cage.rule(against: ChangeBooking(id: first.id, to: .at(Cage.day(3)))) == "longest-loan")
    #expect(await rule(2..<3, of: try cage.stock(1)) == "none")
    #expect(await rule(5..<7) == "longest-loan")
    var later = cage.request(camera, 5..<7)
    later.from = Cage.day(5, hour: 13)
    #expect(await cage.rule(against: later) == "none")
  }

  @Test func aLoanThatHasJustComeBackStillCounts() async throws {
    try await cage.staff.call(CreateRule(model: camera, longestLoanHours: 72))
    try await cage.lend(camera, until: 2, "CAM1")
    cage.clock.advance(by: .days(9))
    try await cage.checkIn("CAM1")
    #expect(await cage.rule(against: walkUp("CAM2", until: 11)) == "longest-loan")
    cage.clock.advance(by: .hours(1))
    #expect(await cage.rule(against: walkUp("CAM2", until: 11)) == "none")
  }

  @Test func hoursAreCountedFromMondayToSundayUntilGearIsBack() async throws {
    try await cage.staff.call(CreateRule(model: camera, hoursPerWeek: 48))
    // The 3rd and the 10th are Mondays.
    let long = try await cage.book(camera, 3..<5, quantity: 2)
    #expect(await rule(3..<4) == "none")
    #expect(await rule(7..<8) == "hours-per-week")
    #expect(await rule(10..<13) == "hours-per-week")
    #expect(await rule(15..<18) == "none")
    cage.clock.advance(by: .days(2))
    try await cage.checkOut(long, "CAM1", "CAM2")
    cage.clock.advance(by: .days(1))
    try await cage.checkIn("CAM1", "CAM2")
    #expect(await rule(7..<8) == "none")
    var series = cage.request(camera, 8..<9)
    series.weeks = 2
    #expect(await cage.rule(against: series) == "hours-per-week")
  }

  @Test func noticeAndExtensionsSpareWhatTheyAreNotAbout() async throws {
    try await cage.staff.call(CreateRule(model: camera, noticeMinutes: 2880, mostExtensions: 1))
    #expect(await rule(2..<3) == "notice")
    let ahead = try await cage.book(camera, 20..<21)
    for day in [22, 23] {
      try await cage.staff.call(ChangeBooking(id: ahead.id, to: .at(Cage.day(day))))
    }
    let loan = try await cage.staff.call(walkUp("CAM1", until: 3))
    #expect(
      try await cage.staff.call(ChangeBooking(id: loan.id, to: .at(Cage.day(5)))).extensions == 1)
    try await cage.staff.call(ChangeBooking(id: loan.id, to: .at(Cage.day(4))))
    #expect(
      await cage.rule(against: ChangeBooking(id: loan.id, to: .at(Cage.day(5)))) == "extensions")
  }

  @Test func aNewRuleLeavesWhatIsBookedButNotWhatIsAdded() async throws {
    let booking = try await cage.book(camera, 1..<9, quantity: 4)
    try await cage.staff.call(
      CreateRule(model: camera, mostAtOnce: 1, longestLoanHours: 24, training: "Basics"))
    let lines = [
      LineRequest(model: camera, quantity: 3),
      LineRequest(model: try await cage.stock(5), quantity: 1),
    ]
    try await cage.staff.call(ChangeBooking(id: booking.id, lines: lines))
    #expect(try await cage.checkOut(booking, "CAM1", "CAM2", "CAM3").status == .out)
    #expect(
      await cage.rule(against: ChangeBooking(id: booking.id, to: .at(Cage.day(10)))) == "training")
  }

  @Test func nobodyGetsRoundALimitByComingEarlyOrStayingLate() async throws {
    try await cage.staff.call(CreateRule(model: camera, mostAtOnce: 1))
    let first = try await cage.lend(camera, until: 3, "CAM1")
    let next = try await cage.book(camera, 5..<7)
    let collect = CheckOut(id: next.id, tags: ["CAM2"], signature: Cage.signature)
    #expect(await cage.rule(against: collect) == "most-at-once")
    cage.clock.advance(by: .days(3))
    #expect(
      await cage.rule(
        against: CheckOut(id: first.id, tags: ["CAM3"], signature: Cage.signature, add: true))
        == "most-at-once")
    cage.clock.advance(by: .days(1))
    let preview = try await cage.staff.call(PreviewCheckOut(id: next.id, tags: ["CAM2"]))
    #expect(preview.problems.map { [$0.tag, $0.rule] } == [["CAM2", "most-at-once"]])
    try await cage.checkIn("CAM1")
    #expect(await cage.rule(against: collect) == "none")
  }

  @Test func trainingHasToLastTheWholeLoanAndStillHoldAtTheDesk() async throws {
    try await cage.staff.call(CreateRule(category: "Cameras", training: "Camera basics"))
    #expect(await rule(3..<5) == "training")
    let record = try await cage.staff.call(
      GrantTraining(person: cage.a, training: "camera BASICS", until: .day("2031-03-05"))
    ).records[0]
    #expect(record.lastDay == "2031-03-05" && record.grantedBy == "staff")
    #expect(await rule(3..<6) == "training")
    let booking = try await cage.book(camera, 1..<5)
    try await cage.staff.call(RevokeTraining(id: record.id))
    let collect = CheckOut(id: booking.id, tags: ["CAM1"], signature: Cage.signature)
    #expect(await cage.rule(against: collect) == "training")
    try await cage.staff.call(GrantTraining(person: cage.a, training: "Camera basics"))
    let group = try await cage.staff.call(CreateClass(name: "Sound", enrol: [cage.a, cage.b])).id
    let granted = try await cage.staff.call(
      GrantTraining(enrolledIn: group, training: "Camera basics", until: .day("2031-03-02")))
    #expect(granted.records.map(\.lastDay) == [nil, "2031-03-02"])
    #expect(
      try await cage.member.call(ListTrainingRecords()).items.map(\.personName) == ["Borrower B"])
    #expect(await cage.rule(against: collect) == "none")
  }

  @Test func aShareIsKeptForAClassUntilItsRelease() async throws {
    let group = try await cage.staff.call(
      CreateClass(name: "Sound", lastDay: "2031-03-20", enrol: [cage.a])
    ).id
    try await cage.staff.call(
      CreateRule(model: camera, forClass: group, kept: 4, keptUntil: Cage.day(5)))
    func free() async throws -> Int? {
      try await cage.member.call(GetAvailability(from: Cage.day(10), to: .at(Cage.day(12)))).models
        .first?.free
    }
    #expect(try await free() == 6)
    try await cage.book(camera, 10..<12, quantity: 3)
    #expect(try await free() == 6)
    #expect(await rule(10..<12, quantity: 7, for: cage.b) == "kept")
    #expect(await rule(22..<23, quantity: 10, for: cage.b) == "none")
    try await cage.book(camera, 10..<12, quantity: 6, for: cage.b)
    try await cage.wait(for: camera, 10..<12, as: cage.b)
    #expect(try await cage.waitlist() == ["1"])
    try await cage.pass(.days(4))
    #expect(try await cage.waitlist() == ["offered"])
  }

  @Test func aRuleThatCannotHoldIsRefusedWithItsCause() async throws {
    try await cage.staff.call(UpdateRoom(longestLoanHours: 200, horizonDays: 2))
    let group = try await cage.staff.call(CreateClass(name: "Sound")).id
    let first = try await cage.staff.call(CreateRule(model: camera, mostAtOnce: 2))
    let causes: [(CreateRule, String)] = [
      (CreateRule(model: camera), "has to set a limit"),
      (CreateRule(mostAtOnce: 1), "`model` must be given"),
      (CreateRule(category: "Camras", mostAtOnce: 1), "not a category"),
      (CreateRule(model: camera, renterType: "alien", mostAtOnce: 1), "not a renter type"),
      (CreateRule(model: camera, mostAtOnce: 3), "`mostAtOnce` is set already"),
      (CreateRule(model: camera, longestLoanHours: 201), "no loan of more than 200"),
      (CreateRule(model: camera, longestLoanHours: 100, hoursPerWeek: 10), "no loan can reach"),
      (CreateRule(model: camera, noticeMinutes: 5000), "nothing could be booked"),
      (CreateRule(model: camera, forClass: group, approval: .instructor), "has none"),
      (CreateRule(model: camera, kept: 1, keptUntil: Cage.day(5)), "needs all of"),
      (CreateRule(model: camera, forClass: group, kept: 11, keptUntil: Cage.day(5)), "has 10 ×"),
      (CreateRule(model: camera, forClass: group, kept: 1, keptUntil: Cage.day(1)), "has passed"),
    ]
    for (request, cause) in causes {
      let message = await failure { try await cage.staff.call(request) }?.message
      #expect(message?.contains(cause) == true, "\(cause): \(message ?? "accepted")")
    }
    #expect(
      await failure { try await cage.staff.call(UpdateRule(id: first.id, clear: ["mostAtOnce"])) }?
        .status == .invalid)
    let changed = try await cage.staff.call(
      UpdateRule(id: first.id, hoursPerWeek: 5, clear: ["mostAtOnce"]))
    #expect(
      try await cage.staff.call(ListRules()).items == [changed]
        && changed.words == ["up to 5 hours a week"])
  }

  @Test func rulesAndRecordsFollowRenamesAndMerges() async throws {
    let double = try await cage.model("DOUBLE")
    let twin = try await cage.person("Twin")
    try await cage.staff.call(CreateRule(model: double, training: "Basics"))
    try await cage.staff.call(CreateRule(category: "Cameras", mostAtOnce: 1))
    try await cage.staff.call(GrantTraining(person: twin, training: "Basics"))
    try await cage.staff.call(
      GrantTraining(person: cage.a, training: "Basics", until: .day("2031-03-01")))
    try await cage.wait(for: double, 10..<12, as: twin)
    try await cage.book(camera, 20..<22, for: cage.b)
    let category = try await cage.staff.call(ListGroups(kind: .category)).items[0].id
    try await cage.staff.call(UpdateGroup(id: category, name: "Bodies"))
    try await cage.staff.call(MergeModels(id: double, into: camera))
    try await cage.staff.call(MergePeople(id: twin, into: cage.a))
    #expect(try await cage.staff.call(ListRules()).items.map(\.gearName) == ["CAM", "Bodies"])
    #expect(
      try await cage.staff.call(ListWaitlist(person: cage.a)).items.map(\.lines[0].name) == ["CAM"])
    #expect(await rule(3..<5) == "none")
    #expect(await rule(3..<5) == "most-at-once")
    #expect(await rule(3..<5, for: cage.b) == "training")
  }
}
