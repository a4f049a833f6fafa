import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct InstructorTests {
  private let cage: Cage
  private let camera: GearModel.ID
  private let teacher: Person.ID
  private let instructor: ServiceClient
  private let group: RoomClass.ID

  init() async throws {
    cage = try await Cage()
    camera = try await cage.model(units: 10)
    teacher = try await cage.person("Sample Instructor", account: "teacher")
    instructor = cage.bus.client(as: Identity(id: "teacher", username: "teacher", role: .member))
    let students = [cage.b, try await cage.person("Sample Student")]
    group = try await cage.staff.call(
      CreateClass(name: "Sound", lastDay: "2031-03-20", instructors: [teacher], enrol: students)
    ).id
  }

  private func ask(for models: GearModel.ID..., on days: Range<Int> = 3..<5) async throws -> Booking
  {
    var request = cage.request(camera, days, for: cage.b)
    request.lines = models.map { LineRequest(model: $0, quantity: 1) }
    return try await cage.member.call(request)
  }

  @Test func theStrictestLineSaysWhoDecides() async throws {
    let (cable, drone, light) = try await (
      cage.stock(20), cage.model("DRONE"), cage.model("LIGHT", units: 5)
    )
    for (model, approval) in [
      (camera, LoanRule.Approval.instructor), (cable, .automatic), (drone, .staff),
    ] {
      try await cage.staff.call(CreateRule(model: model, approval: approval))
    }
    let bookings = try await [
      ask(for: cable), ask(for: cable, light), ask(for: camera, light), ask(for: camera, drone),
      ask(for: camera, on: 25..<26),
    ]
    #expect(bookings.map(\.status) == [.confirmed, .requested, .requested, .requested, .requested])
    #expect(bookings.map(\.approvers) == [nil, nil, [teacher], nil, nil])
    for booking in [bookings[1], bookings[3]] {
      #expect(
        await failure { try await instructor.call(ConfirmBooking(id: booking.id)) }?.status
          == .forbidden)
    }
    let id = bookings[2].id
    #expect(
      await failure { try await cage.member.call(ConfirmBooking(id: id)) }?.status == .forbidden)
    #expect(
      await failure { try await instructor.call(ConfirmBooking(id: id, override: "Please")) }?
        .status == .forbidden)
    #expect(try await instructor.call(ConfirmBooking(id: id)).status == .confirmed)
    var lines = [camera, light, cable].map { LineRequest(model: $0, quantity: 1) }
    #expect(try await cage.member.call(ChangeBooking(id: id, lines: lines)).status == .confirmed)
    lines[0].quantity = 2
    #expect(try await cage.member.call(ChangeBooking(id: id, lines: lines)).approvers == [teacher])
    #expect(
      try await instructor.call(DeclineBooking(id: id, reason: "One is enough")).status == .declined
    )
  }

  @Test func anInstructorLearnsNothingOfBlocksOrPayments() async throws {
    try await cage.staff.call(CreateRule(model: camera, approval: .instructor))
    let booking = try await ask(for: camera)
    try await cage.staff.call(CreateEntry(booking: booking.id, kind: .deposit, amount: 500))
    try await cage.staff.call(UpdatePerson(id: cage.b, block: "A private matter"))
    #expect(
      await failure { try await instructor.call(ConfirmBooking(id: booking.id)) }?.message
        == "Only the desk can confirm booking 1.")
    #expect(try await instructor.call(ListBookings(number: 1)).items.map(\.depositHeld) == [0])
    #expect(try await instructor.call(DeclineBooking(id: booking.id)).depositHeld == 0)
    #expect(try await cage.member.call(ListBookings()).items.map(\.depositHeld) == [500])
  }

  @Test func anInstructorDecidesOnAWholeSeriesAndAgainWhenOtherGearIsAdded() async throws {
    try await cage.staff.call(CreateRule(model: camera, approval: .instructor))
    var weekly = cage.request(camera, 3..<4, for: cage.b)
    weekly.weeks = 4
    let first = try await cage.member.call(weekly).id
    try await instructor.call(ConfirmBooking(id: first, andLater: true))
    // The last week is after the term.
    #expect(try await cage.numbers(ListBookings(status: .confirmed)) == [1, 2, 3])
    let lines = [camera, try await cage.stock(1)].map { LineRequest(model: $0, quantity: 1) }
    #expect(
      try await cage.member.call(ChangeBooking(id: first, lines: lines)).approvers == [teacher])
    try await cage.staff.call(DeclineBooking(id: first, andLater: true))
    #expect(try await cage.numbers(ListBookings(status: .declined)) == [1, 4])
  }

  @Test func somebodyWhoNoLongerTeachesNoLongerDecides() async throws {
    try await cage.staff.call(CreateRule(model: camera, approval: .instructor))
    let booking = try await ask(for: camera)
    try await cage.staff.call(UpdateClass(id: group, instructors: []))
    #expect(
      await failure { try await instructor.call(ConfirmBooking(id: booking.id)) }?.status
        == .forbidden)
  }

  @Test func anInstructorSeesTheClassesBookingsInItsTermAndChangesNone() async throws {
    let seen = try await cage.book(camera, 3..<5, for: cage.b)
    let unseen = try await [cage.book(camera, 25..<26, for: cage.b), cage.book(camera, 3..<5)]
    let listed = try await instructor.call(
      ListBookings(ofClass: group, include: ["person", "entries"])
    ).items
    #expect(listed.map(\.id) == [seen.id] && listed[0].included == nil)
    #expect(try await instructor.call(ListBookings(id: seen.id)).items.count == 1)
    for booking in unseen {
      #expect(try await instructor.call(ListBookings(id: booking.id)).items == [])
    }
    #expect(try await instructor.call(ListBookings()).items == [])
    #expect(
      await failure { try await instructor.call(CancelBooking(id: seen.id)) }?.status == .notFound)
    #expect(
      await failure { try await cage.member.call(ListBookings(ofClass: group)) }?.status
        == .notFound)
  }

  @Test func aLessonHasALimitForEachStudentAndCountsApart() async throws {
    try await cage.staff.call(UpdateRoom(autoConfirm: true))
    try await cage.staff.call(UpdateRoom(piecesPerPerson: 1))
    try await cage.staff.call(CreateRule(model: camera, mostAtOnce: 1, approval: .instructor))
    var lesson = cage.request(camera, 3..<4, quantity: 3, for: teacher)
    lesson.lesson = group
    #expect(await cage.rule(against: lesson, as: instructor) == "most-at-once")
    lesson.lines[0].quantity = 2
    let booked = try await instructor.call(lesson)
    #expect(booked.status == .confirmed && booked.lesson == group)
    let own = try await instructor.call(cage.request(camera, 3..<4, for: teacher))
    #expect(own.status == .requested && own.approvers == nil)
    #expect(try await instructor.call(ListBookings(ofClass: group)).items.map(\.id) == [booked.id])
    (lesson.from, lesson.to) = (Cage.day(25), .at(Cage.day(26)))
    #expect(
      await failure { try await instructor.call(lesson) }?.message.contains("not in term") == true)
    let moved = ChangeBooking(id: booked.id, from: lesson.from, to: lesson.to)
    #expect(await cage.rule(against: moved, as: instructor).contains("not in term"))
    lesson.person = cage.b
    #expect(await failure { try await cage.member.call(lesson) }?.status == .notFound)
  }
}
