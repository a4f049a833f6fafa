import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct PeopleTests {
  private let cage: Cage
  private let camera: GearModel.ID
  private let tripod: GearModel.ID

  init() async throws {
    cage = try await Cage()
    camera = try await cage.model(units: 5)
    tripod = try await cage.model("TRI", units: 5)
  }

  /// What the member sees in the catalogue, sees as available, and can book: all three agree.
  private func offered(_ days: Range<Int> = 3..<5) async throws -> [String] {
    let free = try await cage.member.call(
      GetAvailability(from: Cage.day(days.lowerBound), to: .at(Cage.day(days.upperBound)))
    ).models
    for model in [camera, tripod] {
      #expect(
        await cage.rule(against: cage.request(model, days, for: cage.b), as: cage.member)
          == (free.contains { $0.id == model } ? "none" : "access"))
    }
    return free.map(\.name)
  }

  @Test func aModelCanBeKeptForSomeRenterTypes() async throws {
    try await cage.staff.call(UpdateModel(id: camera, renterTypes: ["faculty", "staff"]))
    try await cage.staff.call(UpdatePerson(id: cage.b, renterType: "student"))
    #expect(try await offered() == ["TRI"])
    #expect(try await cage.member.call(ListModels()).items.map(\.name) == ["TRI"])
    let kit = try await cage.staff.call(
      CreateModel(name: "Kit", contents: [.init(model: camera, quantity: 1)])
    ).id
    #expect(await cage.rule(against: cage.request(kit, 3..<5, for: cage.b)) == "access")
    try await cage.staff.call(UpdateModel(id: kit, renterTypes: ["student"]))
    #expect(await cage.rule(against: cage.request(kit, 3..<5, for: cage.b)) == "none")
    try await cage.staff.call(UpdatePerson(id: cage.b, renterType: "faculty"))
    #expect(try await offered() == ["CAM", "TRI"])
  }

  @Test func aClassGivesItsModelsToItsPeopleForItsTerm() async throws {
    let course = try await cage.staff.call(
      CreateClass(
        name: "Camera", lastDay: CalendarDay(parsing: "2031-03-10"), instructors: [cage.a],
        models: [camera])
    ).id
    #expect(try await offered() == ["TRI"])
    #expect(await cage.rule(against: cage.request(camera, 3..<5)) == "none")
    try await cage.staff.call(UpdateClass(id: course, enrol: [cage.b]))
    #expect(try await [offered(8..<10), offered(9..<11)] == [["CAM", "TRI"], ["TRI"]])
    try await cage.staff.call(UpdateClass(id: course, exclusive: true))
    #expect(try await [offered(), offered(12..<13)] == [["CAM"], ["TRI"]])
    #expect(await cage.rule(against: cage.request(tripod, 3..<5)) == "none")
    #expect(try await cage.staff.call(ListPeople(enrolledIn: course)).items.map(\.id) == [cage.b])
    #expect(
      try await cage.member.call(ListClasses(include: ["students"])).items.map(\.included) == [nil])
    #expect(
      await failure { try await cage.staff.call(DeleteClass(id: course)) }?.status == .conflict)
    try await cage.staff.call(UpdateClass(id: course, archived: true))
    #expect(try await offered(20..<21) == ["CAM", "TRI"])
  }

  @Test func aNumberIsUniqueInARoom() async throws {
    try await cage.staff.call(UpdatePerson(id: cage.a, number: "s01"))
    #expect(
      await failure { try await cage.staff.call(CreatePerson(name: "Other", number: "S01")) }?
        .message == "`number` \"S01\" is already that of Borrower A.")
    #expect(try await cage.staff.call(ListPeople(search: "S0")).items.map(\.id) == [cage.a])
  }

  @Test func staffsNotesAndAPersonsDetailsStayWhereTheyBelong() async throws {
    try await cage.staff.call(UpdatePerson(id: cage.b, phone: "555-0100", notes: "Often late"))
    let loan = try await cage.lend(camera, until: 3, "CAM1", to: cage.b)
    let seen = try await [
      cage.member.raw("inventory.listPeople"),
      cage.member.raw("inventory.listBookings", #"{"include": ["person"]}"#),
      cage.member.raw("inventory.listHandOvers", #"{"booking": "\#(loan.id)"}"#),
    ]
    #expect(seen.allSatisfy { "\($0)".contains("555-0100") && !"\($0)".contains("Often late") })
    let history = "\(try await cage.staff.raw("inventory.listHistory"))"
    #expect(
      history.contains("notes; phone") && !history.contains("555-0100")
        && !history.contains("Borrower"))
  }

  @Test func aMergeMovesBookingsClassesAndHistory() async throws {
    try await cage.staff.call(UpdatePerson(id: cage.b, number: "S2"))
    try await cage.staff.call(
      CreateClass(name: "Class", instructors: [cage.b], enrol: [cage.a, cage.b]))
    let booking = try await cage.book(camera, 3..<5, for: cage.b)
    let merged = try await cage.staff.call(MergePeople(id: cage.b, into: cage.a))
    #expect(merged.name == "Borrower A" && merged.number == "S2" && merged.account == "member")
    #expect(try await cage.member.call(ListBookings()).items.map(\.id) == [booking.id])
    let course = try await cage.staff.call(ListClasses(include: ["students"])).items[0]
    #expect(course.instructors == [cage.a] && course.included?.students == [cage.a])
    #expect(
      try await cage.staff.call(ListHistory(person: cage.a, action: .created)).items.map(\.number)
        == [nil, nil, 1])
  }

  @Test func somebodyWhoBorrowedIsArchivedNotDeleted() async throws {
    let booking = try await cage.book(camera, 3..<5)
    #expect(
      await failure { try await cage.staff.call(UpdatePerson(id: cage.a, archived: true)) }?.status
        == .conflict)
    try await cage.staff.call(CancelBooking(id: booking.id))
    #expect(
      await failure { try await cage.staff.call(DeletePerson(id: cage.a)) }?.status == .conflict)
    try await cage.staff.call(UpdatePerson(id: cage.a, archived: true))
    try await cage.staff.call(DeletePerson(id: cage.b))
    #expect(try await cage.staff.call(ListPeople()).items == [])
    #expect(await failure { try await cage.book(camera, 3..<5) }?.field == "person")
  }
}
