import Foundation
import GearbusCrypto
import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct DrawTests {
  private let cage: Cage
  private let camera: GearModel.ID
  private let light: GearModel.ID
  private let draw: Draw
  /// In the order that the manual says the seed gives.
  private let people: [Person.ID]

  init() async throws {
    cage = try await Cage()
    camera = try await cage.model(units: 2)
    light = try await cage.model("LIGHT")
    draw = try await cage.staff.call(
      CreateDraw(
        name: "Finals", from: Cage.day(10), to: Cage.day(20), models: [camera, light],
        closesAt: Cage.day(5), mostWishes: 3, seed: "sample"))
    people = try await [cage.a, cage.b, cage.person("Borrower C"), cage.person("Borrower D")].sorted
    {
      Digest.sha256(text: "sample:\($0)") < Digest.sha256(text: "sample:\($1)")
    }
  }

  private func choice(_ model: GearModel.ID, _ days: Range<Int> = 10..<12, quantity: Int = 1)
    -> DrawChoice
  {
    DrawChoice(
      from: Cage.day(days.lowerBound), to: Cage.day(days.upperBound),
      lines: [.init(model: model, quantity: quantity)])
  }

  @discardableResult
  private func enter(_ person: Person.ID, _ wishes: [DrawChoice]...) async throws -> DrawEntry {
    try await (person == cage.b ? cage.member : cage.staff).call(
      EnterDraw(draw: draw.id, person: person, wishes: wishes.map(DrawWish.init)))
  }

  private func preview() async throws -> DrawResult {
    try await cage.staff.call(CloseDraw(id: draw.id))
    return try await cage.staff.call(PreviewDraw(id: draw.id))
  }

  private func choices(_ result: DrawResult) -> [[Int?]] {
    result.entries.map { ($0.outcomes ?? []).map(\.choice) }
  }

  @Test func everybodyHasATurnAtAFirstWishBeforeAnybodyGetsASecond() async throws {
    // The last in the order enters first, which must not help.
    for person in people.reversed() {
      try await enter(
        person, [choice(camera), choice(light)], [choice(light, 15..<16)], [choice(camera, 15..<16)]
      )
    }
    let shown = try await preview()
    #expect(shown.entries.map(\.person) == people && shown.entries.map(\.place) == [1, 2, 3, 4])
    #expect(choices(shown) == [[0, nil, 0], [0, nil, 0], [1, nil, nil], [nil, 0, nil]])
    #expect(try await cage.numbers(ListBookings()) == [] && shown.draw.status == .closed)
    #expect(try await preview() == shown)
    let result = try await cage.staff.call(ConfirmDraw(id: draw.id, digest: shown.digest))
    #expect(choices(result) == choices(shown) && (result.served, result.granted) == (4, 6))
    #expect(try await cage.numbers(ListBookings(status: .confirmed)).count == 6)
    #expect(
      result.entries[3].outcomes?[0].reason?.hasPrefix(
        #"In round 1, after 3 other turns: Not enough "CAM" free"#) == true)
    #expect(
      try await cage.staff.call(ListWaitlist()).items.map(\.person)
        == [2, 3, 0, 1, 2, 3].map { people[$0] })
    #expect(try await cage.staff.call(ConfirmDraw(id: draw.id)) == result)
    try await cage.staff.call(CancelBooking(id: #require(result.entries[0].outcomes?[0].booking)))
    #expect(
      try await cage.staff.call(ListWaitlist()).items.filter { $0.status == .offered }.map(\.person)
        == [people[3]])
  }

  @Test func aPreviewNamesMissingUnitsAndAWinIsNotPutAtRisk() async throws {
    try await enter(cage.b, [choice(camera)])
    try await cage.staff.call(CreateRepair(tag: "CAM1"))
    #expect(try await preview().warnings == ["CAM1 (CAM) is in repair from 2031-03-01 12:00 on."])
    let id = try #require(
      await cage.staff.call(ConfirmDraw(id: draw.id)).entries[0].outcomes?[0].booking)
    let more = ChangeBooking(id: id, lines: [camera, light].map { .init(model: $0, quantity: 1) })
    #expect(await cage.rule(against: more, as: cage.member).contains("won in a draw"))
    #expect(
      try await cage.member.call(ChangeBooking(id: id, to: .at(Cage.day(11)))).status == .confirmed)
    #expect(try await cage.staff.call(more).draw == draw.id)
  }

  @Test func limitsHoldInADraw() async throws {
    try await cage.staff.call(CreateRule(model: camera, mostAtOnce: 1))
    let error = await failure {
      try await enter(cage.b, [choice(light)], [choice(light), choice(camera, quantity: 2)])
    }
    #expect(error?.message.hasPrefix("Wish 2, alternative 1: The rule for") == true)
    try await enter(cage.b, [choice(camera)], [choice(camera)])
    let result = try await preview()
    #expect(
      choices(result) == [[0, nil]]
        && result.entries[0].outcomes?[1].reason?.contains("at most 1") == true)
  }

  @Test func staffAdjustInTheOpenAndAStalePreviewIsNotConfirmed() async throws {
    for person in people { try await enter(person, [choice(camera)]) }
    let before = try await preview()
    try await cage.staff.call(
      AdjustDraw(id: draw.id, person: people[3], wish: 0, kind: .first, reason: "Thesis film"))
    try await cage.staff.call(
      AdjustDraw(id: draw.id, person: people[0], wish: 0, kind: .refused, reason: "Has one"))
    #expect(
      await failure { try await cage.staff.call(ConfirmDraw(id: draw.id, digest: before.digest)) }?
        .status == .conflict)
    #expect(
      try await cage.member.call(ListDrawEntries(draw: draw.id)).items.map(\.adjustments) == [nil])
    let result = try await cage.staff.call(ConfirmDraw(id: draw.id))
    #expect(choices(result) == [[nil], [0], [nil], [0]])
    #expect(result.entries.map { $0.outcomes?[0].waits } == [false, false, true, false])
    #expect(result.entries[0].outcomes?[0].reason == "Staff refused it: Has one")
    #expect(
      try await cage.member.call(ListDrawEntries(draw: draw.id)).items
        == result.entries.filter { $0.person == cage.b })
  }

  @Test func theOrderIsASecretUntilTheClose() async throws {
    #expect(draw.seed == nil && draw.seedDigest == Digest.sha256(text: "sample"))
    #expect(try await enter(cage.b, [choice(camera)]).place == nil)
    try await enter(cage.a, [choice(camera)])
    try await enter(cage.a)
    #expect(
      await failure { try await cage.staff.call(PreviewDraw(id: draw.id)) }?.message.contains(
        "it is open") == true)
    cage.clock.advance(by: .days(4))
    let closed = try await cage.member.call(ListDraws()).items[0]
    #expect(closed.seed == "sample" && closed.status == .closed && closed.entrants == 1)
    #expect(
      await failure { try await enter(cage.a, [choice(camera)]) }?.message.contains("it is closed")
        == true)
  }

  @Test func itsGearIsHeldBackUntilItIsOver() async throws {
    let kit = try await cage.staff.call(
      CreateModel(name: "Kit", contents: [.init(model: camera, quantity: 1)])
    ).id
    let early = try await cage.book(camera, 8..<10)
    #expect(await cage.rule(against: cage.request(kit, 19..<21)) == "draw")
    #expect(await cage.rule(against: ChangeBooking(id: early.id, to: .at(Cage.day(11)))) == "draw")
    #expect(
      await failure { try await cage.wait(for: camera, 11..<12, as: cage.b) }?.details["rule"]
        == "draw")
    let free = try await cage.member.call(
      GetAvailability(from: Cage.day(11), to: .at(Cage.day(12)))
    ).models
    #expect(free.map(\.free) == [0, 0, 0])
    let rival = CreateDraw(
      name: "Again", from: Cage.day(19), to: Cage.day(25), models: [light], closesAt: Cage.day(5))
    #expect(await failure { try await cage.staff.call(rival) }?.message.contains("already") == true)
    try await cage.staff.call(CancelDraw(id: draw.id))
    #expect(await cage.rule(against: cage.request(kit, 19..<21)) == "none")
  }

  @Test func aWishHasToBeAboutTheDraw() async throws {
    let cable = try await cage.stock(1)
    for (wrong, cause) in [
      (choice(cable), "None of its gear"), (choice(camera, 21..<22), "overlap its period"),
      (choice(camera, 3..<12), "after the draw closes"),
    ] {
      #expect(await failure { try await enter(cage.b, [wrong]) }?.message.contains(cause) == true)
    }
    let wish = [choice(camera)]
    #expect(
      await failure { try await enter(cage.b, wish, wish, wish, wish) }?.message.contains("takes 3")
        == true)
  }
}
