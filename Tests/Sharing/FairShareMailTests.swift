import GearbusDatabase
import GearbusTestSupport
import Testing

@testable import GearbusSharing

/// The mails about offers, approvals, draws, trainings and problems.
@Suite struct FairShareMailTests {
  private static let training = TrainingRecord(
    id: "trn_a", room: Sample.room.id, person: Sample.person.id, personName: Sample.person.name,
    training: "Camera basics", grantedAt: Sample.now, until: Sample.now + .days(40) + .hours(12),
    version: 1)

  private let sharing: SharingFixture
  private var subjects: [String] { get async throws { try await sharing.mails().map(\.subject) } }

  init() async throws { sharing = try await SharingFixture() }

  @Test func anOfferSaysByWhenAndWhereAndIsConfirmedOnlyOnceItIsAccepted() async throws {
    for _ in 1...2 { try await sharing.changeBooking { $0.offeredUntil = Sample.now + .hours(2) } }
    let offer = "Gear is free for you: accept booking 7 by 2031-03-01 14:00"
    #expect(try await subjects == [offer])
    let mail = try #require(await sharing.mails().first)
    #expect(mail.text.contains("http://127.0.0.1:7410/#/booking/bkg_a") && mail.event == nil)
    try await sharing.changeBooking { $0.offeredUntil = nil }
    #expect(try await subjects == ["Booking 7 is confirmed", offer])
  }

  @Test func aLapsedOfferSaysSoAndTakesNoEventBack() async throws {
    try await sharing.changeBooking { $0.offeredUntil = Sample.now + .hours(2) }
    try await sharing.changeBooking {
      $0.status = .cancelled
      $0.statusReason = "offer lapsed"
    }
    let mails = try await sharing.mails()
    try #require(mails.count == 2)
    #expect(mails[0].text.contains("the offer from the waiting list was not accepted in time."))
    #expect(mails[0].event == nil)
  }

  @Test func anInstructorIsAskedOnceForEachRequestAndTheMailGoesWithItsBorrower() async throws {
    sharing.peers.people.withLock {
      $0.append(
        Person(
          id: "per_i", room: Sample.room.id, name: "Sample Instructor",
          email: "instructor@example.edu", version: 1))
    }
    for status in [Booking.State.requested, .requested, .confirmed, .requested] {
      try await sharing.changeBooking {
        $0.status = status
        $0.approvers = status == .requested ? ["per_i"] : nil
      }
    }
    let asked = try await sharing.mails().filter { $0.to == "instructor@example.edu" }
    #expect(asked.map(\.subject) == Array(repeating: "Booking 7 needs your approval", count: 2))
    #expect(asked.first?.text.hasPrefix("Hello Sample Instructor,\n\nSample Student asks") == true)
    try await sharing.announce(ErasePerson.changeKind, Sample.person.id)
    #expect(try await sharing.filedMails().isEmpty)
  }

  @Test(arguments: [false, true]) func aDrawsResultGoesOnceAndExplainsEachWish(missed: Bool)
    async throws
  {
    func wish(_ names: String...) -> DrawWish {
      DrawWish(
        choices: names.map {
          DrawChoice(
            from: RoomTime(Sample.now), to: RoomTime(Sample.now + .days(1)),
            lines: [WantedGear(model: Sample.model.id, quantity: 1, name: $0)])
        })
    }
    let draw = Draw(
      id: "drw_a", room: Sample.room.id, name: "Finals", from: Sample.now,
      to: Sample.now + .days(7),
      models: [], opensAt: Sample.now, closesAt: Sample.now, mostWishes: 5, status: .closed,
      seedDigest: "", entrants: 9, version: 1)
    let entry = DrawEntry(
      id: "ent_a", room: draw.room, draw: draw.id, person: Sample.person.id, personName: "",
      wishes: [wish("Camera", "Spare"), wish("Lens")], place: 4,
      outcomes: [
        DrawOutcome(choice: 1, booking: Sample.booking.id, reason: "No camera."),
        DrawOutcome(waits: true, reason: "No lens."),
      ], version: 1)
    sharing.peers.drawEntries.withLock { $0 = [entry] }
    sharing.peers.draws.withLock { $0 = [draw] }
    try await sharing.announce("draw", draw.id)
    #expect(try await subjects == [])
    sharing.peers.draws.withLock { $0[0].status = .confirmed }
    for _ in 1...2 { try await sharing.announce("draw", draw.id, missed: missed) }
    let results = try await sharing.mails().filter {
      $0.subject == "Your result in the draw Finals"
    }
    try #require(results.count == 1)
    #expect(
      results[0].text.contains(
        """
        was 4 of 9.

        Wish 1: booking 7, for one of your alternatives
        1 × Spare, 2031-03-01 12:00 to 2031-03-02 12:00
        No camera.

        Wish 2: not booked, and on the waiting list
        1 × Lens, 2031-03-01 12:00 to 2031-03-02 12:00
        No lens.
        """))
  }

  @Test func aTrainingsHolderIsRemindedOnceForEachEnd() async throws {
    sharing.peers.trainings.withLock { $0 = [Self.training] }
    try await sharing.announce("training", Self.training.id)
    try await sharing.advance(by: .days(10))
    #expect(try await subjects == [])
    try await sharing.advance(by: .days(1))
    try await sharing.restart()
    try await sharing.announce("training", Self.training.id)
    #expect(
      try await subjects == ["Your training Camera basics holds only until the end of 2031-04-10"])

    sharing.peers.trainings.withLock { $0[0].until = Sample.now + .days(100) }
    try await sharing.announce("training", Self.training.id)
    #expect(try await subjects.count == 1)
    try await sharing.staff.call(UpdateDocumentSettings(trainingReminderDays: 90))
    #expect(try await subjects.count == 2)
    try await sharing.announce(ErasePerson.changeKind, Sample.person.id)
    #expect(try await sharing.database.read { try $0.count("mailed") } == 0)
  }

  @Test(arguments: ["renewed", "revoked", "lapsed"])
  func nobodyIsRemindedOfATrainingThatIs(state: String) async throws {
    sharing.peers.trainings.withLock { $0 = [Self.training] }
    try await sharing.announce("training", Self.training.id)
    sharing.peers.trainings.withLock {
      if state == "renewed" { $0[0].until = Sample.now + .days(400) }
      if state == "revoked" { $0 = [] }
    }
    try await sharing.advance(by: .days(state == "lapsed" ? 41 : 20))
    #expect(try await subjects == [])
  }

  @Test func anAnswerGoesOnceAndWhatPeopleWroteStaysAsItIs() async throws {
    var report = Sample.problem
    report.settled = Stamp(at: Sample.now, by: "desk")
    for answer in [nil, "Bring it to {room}", "Bring it to {room}"] {
      report.answer = answer
      sharing.peers.problems.withLock { $0 = [report] }
      try await sharing.announce("problem", report.id)
    }
    let mails = try await sharing.mails()
    try #require(mails.map(\.subject) == ["An answer to your report on booking 7"])
    #expect(mails[0].text.hasSuffix("It {name} rattles.\n\nThe answer is:\n\nBring it to {room}"))
  }
}
