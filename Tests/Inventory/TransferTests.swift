import GearbusServiceHost
import GearbusTestSupport
import Testing

/// A loan goes to another borrower, and a unit to another room.
@Suite struct TransferTests {
  @Test func aLoanThatIsPassedOnEndsNowAndTheNewBorrowerSignsForTheRest() async throws {
    let cage = try await Cage()
    let camera = try await cage.model(dayRate: 1000)
    let old = try await cage.lend(camera, until: 6, "CAM1")
    try await cage.staff.call(UpdateRoom(bufferMinutes: 120))
    cage.clock.advance(by: .days(2))
    #expect(
      await failure { try await cage.staff.call(PassLoan(id: old.id, person: cage.b)) }?.field
        == "signature")
    let preview = try await cage.staff.call(PreviewCheckOut(id: old.id, person: cage.b))
    let new = try await cage.staff.call(
      PassLoan(id: old.id, person: cage.b, signature: Cage.signature))
    #expect(
      [preview.total, new.total] == [3000, 3000] && new.to == old.to && new.pieces == [["CAM1 out"]]
    )
    let ended = try await cage.reload(old)
    #expect(ended.status == .returned && ended.total == 2000)
    #expect(try await cage.unit("CAM1").booking == new.id)
    #expect(try await cage.free(camera, 4..<5) == 0)
    #expect(
      try await cage.staff.call(ListHandOvers(booking: new.id)).items.map(\.person.id) == [cage.b])
    #expect(try await cage.checkIn("CAM1").bookings.map(\.id) == [new.id])
  }

  @Test func aPassIsNotTakenBackAsIfItsGearWereOnTheShelf() async throws {
    let cage = try await Cage()
    let old = try await cage.lend(cage.model(), until: 3, "CAM1")
    let new = try await cage.staff.call(
      PassLoan(id: old.id, person: cage.b, signature: Cage.signature))
    #expect(await cage.rule(against: UndoScan(tag: "CAM1")).contains("Pass it back"))
    #expect(
      await cage.rule(against: VoidCheckOut(id: new.id, reason: "Wrong one")).contains(
        "Pass it back"))
    #expect(try await cage.unit("CAM1").booking == new.id)
  }

  @Test func nobodyPaysForDaysAfterTheyPassedItOn() async throws {
    let cage = try await Cage()
    var request = try await cage.request(cage.model(units: 2), 1..<7, quantity: 2)
    request.lines[0].amount = 6000
    let old = try await cage.checkOut(cage.staff.call(request), "CAM1")
    cage.clock.advance(by: .days(2))
    let pass = PassLoan(id: old.id, person: cage.b, signature: Cage.signature)
    #expect(await cage.rule(against: pass).contains("Release the rest"))
    try await cage.staff.call(ReleaseBooking(id: old.id))
    try await cage.staff.call(pass)
    // The camera that was held in vain is charged for six days, and the other for two.
    #expect(try await cage.reload(old).total == 3000 + 1000)
  }

  @Test func onlyWhatIsPassedOnIsPricedAnew() async throws {
    let cage = try await Cage()
    let camera = try await cage.model(units: 2, dayRate: 1000)
    let kit = CreateModel(name: "Kit", contents: [.init(model: camera, quantity: 2)], dayRate: 1500)
    let plain = try await cage.lend(camera, until: 5, "CAM1", "CAM2")
    try await cage.checkIn("CAM1")
    let pass = PassLoan(id: plain.id, person: cage.b, signature: Cage.signature)
    #expect(
      try await [cage.staff.call(pass).total, cage.reload(plain).total] == [4000, 4000 + 1000])
    try await cage.checkIn("CAM2")
    let whole = try await cage.checkOut(cage.book(cage.staff.call(kit).id, 1..<5), "CAM1", "CAM2")
    try await cage.checkIn("CAM1")
    let rest = try await cage.staff.call(
      PassLoan(id: whole.id, person: cage.b, signature: Cage.signature))
    #expect(rest.pieces == [["CAM2 out"]] && rest.total == 4000)
  }

  @Test func itIsNotPassedToSomebodyWhoMayNotBorrowNorWhileItIsOverdue() async throws {
    let cage = try await Cage()
    let old = try await cage.lend(cage.model(), until: 3, "CAM1")
    let request = PassLoan(id: old.id, person: cage.b, signature: Cage.signature)
    try await cage.staff.call(UpdatePerson(id: cage.b, block: "Unpaid repair"))
    #expect(await cage.rule(against: request) == "block")
    cage.clock.advance(by: .days(3))
    #expect(await cage.rule(against: request).contains("is overdue. Extend it"))
    #expect(try await cage.unit("CAM1").booking == old.id)
  }

  @Test func aUnitMovesWithItsTagAndHistoryAndLeavesThePool() async throws {
    let cage = try await Cage()
    let admin = cage.bus.client(as: .admin)
    let camera = try await cage.model(units: 2, dayRate: 1000)
    let annex = try await admin.call(CreateRoom(name: "Annex")).id
    let unit = try await cage.unit("CAM1")
    try await cage.lend(camera, until: 3, "CAM1")
    #expect(
      await failure { try await admin.call(MoveUnit(id: unit.id, to: annex)) }?.status == .conflict)
    try await cage.checkIn("CAM1")
    let moved = try await admin.call(MoveUnit(id: unit.id, to: annex))
    #expect(
      moved.id == unit.id && moved.tag == "CAM1" && moved.room == annex && moved.model != camera)
    #expect(
      try await admin.call(ListModels(room: annex)).items.map { "\($0.name) \($0.units)" } == [
        "CAM 1"
      ])
    #expect(try await cage.free(camera, 5..<6) == 1)
    let actions = try await admin.call(ListHistory(unit: unit.id)).items.map(\.action)
    #expect([.out, .in, .moved].allSatisfy(actions.contains))
    let worker = Identity(
      id: "worker", username: "worker", role: .member, rooms: [annex.description: .desk])
    let seen = try await cage.bus.client(as: worker).call(ListHistory(unit: unit.id)).items
    #expect(
      seen.map(\.action) == actions && seen.allSatisfy { $0.booking == nil && $0.person == nil })
  }

  @Test func movingNeedsStaffOfBothRooms() async throws {
    let cage = try await Cage()
    _ = try await cage.model()
    let annex = try await cage.bus.client(as: .admin).call(CreateRoom(name: "Annex")).id
    let unit = try await cage.unit("CAM1")
    for room in [unit.room, annex] {
      let keeper = Identity(
        id: "keeper", username: "keeper", role: .member, rooms: [room.description: .staff])
      #expect(
        await failure {
          try await cage.bus.client(as: keeper).call(MoveUnit(id: unit.id, to: annex))
        } != nil)
    }
    #expect(try await cage.unit("CAM1") == unit)
  }

  @Test func aSerialThatIsUsedTwiceIsSavedWithAWarning() async throws {
    let cage = try await Cage()
    let camera = try await cage.model()
    try await cage.staff.call(UpdateUnit(id: cage.unit("CAM1").id, serial: "SN 77"))
    for (tag, serial, twins) in [("A", "sn 77", ["CAM1"]), ("B", "n/a", []), ("C", "n/a", [])] {
      let unit = try await cage.staff.call(CreateUnit(model: camera, tag: tag, serial: serial))
      #expect(unit.included?.sameSerial ?? [] == twins)
    }
    let report = try await cage.importing(Array("Tag,Model,Serial\nD,CAM,SN 77\nE,CAM,88\n".utf8))
    #expect(report.created == 2 && report.warnings.map(\.row) == [2])
  }
}
