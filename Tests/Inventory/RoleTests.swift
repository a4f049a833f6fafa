import GearbusServiceHost
import GearbusTestSupport
import Testing

/// Somebody who is staff of a second room, and a member in the cage's.
@Suite struct RoleTests {
  private let cage: Cage
  private let other: Room.ID
  private let neighbour: ServiceClient
  private let camera: GearModel.ID

  init() async throws {
    cage = try await Cage()
    camera = try await cage.model(units: 2)
    other = try await cage.bus.client(as: .admin).call(CreateRoom(name: "Second room")).id
    neighbour = cage.bus.client(
      as: Identity(
        id: "neighbour", username: "neighbour", role: .member, rooms: [other.description: .staff]))
    try await neighbour.call(CreateModel(room: other, name: "Light", tags: ["L1"]))
  }

  private func status(_ request: some InventoryRequest) async -> Status {
    await failure { try await neighbour.call(request) }?.status ?? .ok
  }

  private func lendLight(occasion: Occasion? = nil) async throws -> WalkUp {
    let person = try await neighbour.call(CreatePerson(room: other, name: "Borrower C")).id
    return WalkUp(
      person: person, to: .open, tags: ["L1"], signature: Cage.signature, occasion: occasion)
  }

  @Test func theRoleIsThatOfTheRoomWhichTheRequestIsAbout() async throws {
    let booking = try await cage.book(camera, 3..<5)
    #expect(await status(UpdateModel(id: camera, name: "Taken over")) == .forbidden)
    #expect(await status(CreateModel(name: "In the oldest room")) == .forbidden)
    #expect(await status(LookUp(code: "CAM1")) == .forbidden)
    #expect(await status(CancelBooking(id: booking.id)) == .notFound)
    #expect(try await neighbour.call(ListBookings(id: booking.id)).items == [])
    #expect(await status(UpdateModel(id: "no such model", name: "Nothing")) == .notFound)
  }

  @Test func aRequestAboutTwoRoomsHasTheLowerRoleAndChangesNeither() async throws {
    try await cage.lend(camera, until: 3, "CAM1")
    try await neighbour.call(lendLight())
    #expect(await status(CheckIn(tags: ["L1", "CAM1"])) == .forbidden)
    #expect(try await neighbour.call(LookUp(code: "L1")).unit?.booking != nil)
    #expect(try await cage.unit("CAM1").booking != nil)
    #expect(await status(CheckIn(tags: ["L1"])) == .ok)
  }

  @Test func pinningAnotherRoomsUnitTellsNothingOfIt() async throws {
    let person = try await lendLight().person
    let light = try await neighbour.call(ListModels(room: other)).items[0].id
    let lines = [LineRequest(model: light, quantity: 1, tags: ["CAM1"])]
    let from = Cage.day(3)
    #expect(
      await status(CreateBooking(person: person, from: from, to: .open, lines: lines)) == .notFound)
    #expect(
      await status(GetQuote(person: person, from: from, to: .open, lines: lines)) == .notFound)
  }

  @Test func repeatingAnotherRoomsStepDoesNotShowItsBooking() async throws {
    let occasion = Occasion(id: "known step")
    try await cage.staff.call(
      WalkUp(
        person: cage.a, to: .open, tags: ["CAM1"], signature: Cage.signature, occasion: occasion))
    #expect(try await status(lendLight(occasion: occasion)) == .forbidden)
  }
}
