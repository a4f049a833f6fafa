import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct RoomRoleTests {
  private let campus: Campus

  init() async throws { campus = try await Campus() }

  @Test func aDeskWorkerLendsAndReceivesUnderTheirOwnName() async throws {
    let desk = try await campus.add("worker", .desk).client
    try await desk.call(
      CheckOut(id: campus.booking, tags: ["CAM-001"], signature: Campus.signature))
    try await desk.call(CreateEntry(booking: campus.booking, kind: .payment, amount: 500))
    try await desk.call(CheckIn(tags: ["CAM-001"]))
    #expect(
      try await desk.call(ListHistory(booking: campus.booking)).items.suffix(3).map(\.by) == [
        "worker", "worker", "worker",
      ])
    #expect(try await desk.call(LookUp(code: "N-7731")).person?.notes == nil)
  }

  @Test func aDeskWorkerCannotChangeWhatIsOwedByAnyRoute() async throws {
    try await campus.checkOut("CAM-001")
    try await campus.admin.call(CreateEntry(booking: campus.booking, kind: .payment, amount: 500))
    try await campus.add("worker", .desk).client.call(Logout())
    campus.clock.advance(by: .days(4))
    let desk = try await campus.signIn("worker")
    let id = campus.booking
    let refused: [any ServiceRequest] = [
      CreateEntry(booking: id, kind: .refund, amount: 100),
      CreateEntry(booking: id, kind: .charge, amount: 100),
      ChangeBooking(id: id, lines: [LineRequest(model: campus.model, quantity: 2, amount: 0)]),
      ChangeBooking(id: id, to: .at("2031-03-09T12:00")),
      CheckOut(id: id, tags: ["CAM-002"], signature: Campus.signature, override: "why not"),
      CreatePerson(name: "A friend", priceClass: "free"),
    ]
    for request in refused { #expect(await status(request, desk) == .forbidden, "\(request)") }
    #expect(await status(ChangeBooking(id: id, to: .at("2031-03-02T12:00")), desk) == .invalid)
  }

  @Test func staffOfOneRoomAreMembersInAnother() async throws {
    let (id, foreign) = try await campus.add("foreign", .staff, in: 1)
    let light = try await foreign.call(
      CreateModel(room: campus.rooms[1], name: "Light", tags: ["L1"]))
    #expect(try await foreign.call(LookUp(code: "L1")).unit?.model == light.id)
    let taken = await failure {
      try await foreign.call(CreateUnit(model: light.id, tag: "CAM-001"))
    }
    #expect(taken?.status == .conflict && taken?.message.contains("Camera") == false)
    let own = try await campus.admin.call(CreatePerson(name: "Foreign", account: id)).id
    let request = CreateBooking(
      person: own, from: "2031-03-05T12:00", to: .at("2031-03-06T12:00"),
      lines: [LineRequest(model: campus.model, quantity: 1)])
    #expect(try await foreign.call(request).status == .requested)
    #expect(try await foreign.call(ListBookings()).items.map(\.personName) == ["Foreign"])
  }

  @Test func theFeedShowsEachOnlyWhatTheyMayRead() async throws {
    func kinds(_ client: ServiceClient) async throws -> Set<String> {
      Set(
        try await client.call(
          ReadChanges(service: "inventory", cursor: ReadChanges.beginning, limit: 1000)
        ).items.map(\.kind))
    }
    #expect(try await kinds(campus.add("other").client) == ["room", "group", "model"])
    #expect(
      try await kinds(campus.add("foreign", .staff, in: 1).client) == ["room", "group", "model"])
    #expect(
      try await kinds(campus.owner.client) == ["room", "group", "model", "person", "booking"])
    #expect(try await kinds(campus.add("worker", .desk).client).contains("unit"))
  }

  @Test func aNamedCrewMateSeesOrCollectsUntilTheyPart() async throws {
    let mate = try await campus.addMate("mate")
    let stranger = try await campus.add("stranger")
    let owner = campus.owner.client
    let id = campus.booking
    #expect(await status(NameCrewMate(id: id, mate: stranger.id, may: .see), owner) == .notFound)
    try await owner.call(NameCrewMate(id: id, mate: mate.id, may: .see))
    let seen = try await mate.client.call(ListBookings(include: ["person"])).items
    #expect(seen.map(\.id) == [id] && seen[0].included == nil)
    #expect(
      await [
        status(CancelBooking(id: id), mate.client), status(ListHandOvers(booking: id), mate.client),
      ] == [.notFound, .notFound])
    let collect = CheckOut(
      id: id, tags: ["CAM-001"], signature: Campus.signature, collectedBy: mate.id)
    #expect(await failure { try await campus.admin.call(collect) }?.field == "collectedBy")
    try await owner.call(NameCrewMate(id: id, mate: mate.id, may: .collect))
    try await campus.admin.call(collect)
    #expect(
      try await owner.call(ListHandOvers(booking: id)).items.map(\.collectedBy?.name) == ["mate"])
    try await mate.client.call(RemoveCrew(username: "owner"))
    #expect(try await eventually { try await mate.client.call(ListBookings()).items.isEmpty })
  }
}
