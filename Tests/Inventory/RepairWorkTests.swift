import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct RepairWorkTests {
  private let cage: Cage
  private let camera: GearModel.ID

  init() async throws {
    cage = try await Cage()
    camera = try await cage.model(units: 3)
  }

  private func due(within days: Int? = nil) async throws -> [String] {
    try await cage.staff.items(ListServiceDue(withinDays: days)).all().map(\.tag)
  }

  @Test func theQueueIsInOrderOfDueDatesAndFinishingMendsTheUnit() async throws {
    try await cage.set("CAM2", to: .broken)
    try await cage.staff.call(CreateRepair(tag: "CAM1"))
    let repair = try await cage.staff.call(
      CreateRepair(tag: "CAM2", vendor: "Sample Service", cost: 9000, due: "2031-03-04"))
    let planned = try await cage.staff.call(
      CreateRepair(tag: "CAM3", from: Cage.day(20), due: "2031-03-22"))
    #expect(
      try await cage.staff.call(ListRepairs(over: false, sort: "due")).items.map(\.tag) == [
        "CAM2", "CAM3", "CAM1",
      ])
    #expect(
      await failure { try await cage.staff.call(FinishRepair(id: planned.id)) }?.status == .conflict
    )
    #expect(try await cage.staff.call(UpdateRepair(id: planned.id, clear: ["due"])).due == nil)
    cage.clock.advance(by: .days(5))
    #expect(try await cage.free(camera, 7..<8) == 1)
    let done = try await cage.staff.call(FinishRepair(id: repair.id, cost: 9500))
    #expect(done.to == cage.clock.now() && done.cost == 9500 && done.vendor == "Sample Service")
    #expect(try await cage.free(camera, 7..<8) == 2)
  }

  @Test func serviceFallsDueByTimeOrByLoansAndIsCountedAfresh() async throws {
    try await cage.staff.call(UpdateModel(id: camera, serviceDays: 30, serviceLoans: 2))
    try await cage.staff.call(UpdateUnit(id: cage.unit("CAM2").id, purchaseDate: "2031-02-05"))
    #expect(
      try await [due(), due(within: 6), due(within: 30)] == [
        [], ["CAM2"], ["CAM1", "CAM2", "CAM3"],
      ])
    for _ in 1...2 {
      #expect(try await due() == [])
      try await cage.staff.call(
        WalkUp(person: cage.a, to: .open, tags: ["CAM1"], signature: Cage.signature))
      cage.clock.advance(by: .days(1))
      try await cage.checkIn("CAM1")
    }
    cage.clock.advance(by: .days(4))
    #expect(try await due() == ["CAM1", "CAM2"])
    for (tag, isService) in [("CAM1", true), ("CAM2", false)] {
      try await cage.staff.call(
        FinishRepair(id: cage.staff.call(CreateRepair(tag: tag, isService: isService)).id))
    }
    #expect(try await due() == ["CAM2"])
  }

  @Test func aBorrowerReportsAProblemWithGearThatTheyHave() async throws {
    let booking = try await cage.book(camera, 1..<5, for: cage.b)
    var report = ReportProblem(booking: booking.id, tag: "cam1", note: "The door is loose")
    #expect(await failure { try await cage.member.call(report) }?.status == .conflict)
    try await cage.checkOut(booking, "CAM1")
    let picture = Data("GIF89a".utf8)
    let made = try await cage.member.send(report, attachments: [picture]).reply
    #expect((made.tag, made.personName, made.number) == ("CAM1", "Borrower B", 1))
    #expect(try await cage.staff.send(GetProblemPhoto(id: made.id)).attachments == [picture])
    #expect(try await cage.unit("CAM1").condition == .ok)
    report.tag = "CAM2"
    #expect(
      await failure { try await cage.member.call(report) }?.message.contains("not out")
        == true)
    try await cage.staff.call(SettleProblem(id: made.id, answer: "Bring it in"))
    #expect(try await cage.staff.call(ListProblems(settled: false)).items == [])
    #expect(try await cage.member.call(ListProblems()).items.map(\.answer) == ["Bring it in"])
    try await cage.checkIn("CAM1")
    try await cage.staff.call(UpdatePerson(id: cage.b, account: ""))
    try await cage.bus.client(as: .admin).call(ErasePerson(id: cage.b))
    #expect(try await cage.staff.call(ListProblems()).items == [])
    #expect(
      try await cage.staff.call(ListHistory(action: .problem)).items.map(\.note) == [nil, nil])
  }
}
