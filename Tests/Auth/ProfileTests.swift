import GearbusServiceHost
import GearbusTestSupport
import Testing

extension AuthTests {
  @Test func aNewAddressWithdrawsTheLinksAndOtherChangesDoNot() async throws {
    let id = try await add("student")
    let student = try await signIn("student")
    let check = CheckAccountLink(link: try await signIn().call(CreateResetLink(id: id)).path)
    let named = try await student.call(UpdateProfile(name: " Sample Student ", about: "Sound"))
    #expect([named.name, named.about] == ["Sample Student", "Sound"])
    #expect(try await student.call(UpdateProfile(about: "Sound")).version == named.version)
    #expect(await status(check) == .ok)
    #expect(try await student.call(UpdateProfile(email: "new@example.edu", about: "")).about == nil)
    #expect(await status(check) == .unauthenticated)
  }

  @Test func staffFindAnAccountByAnyPartOfItsNameOrAddress() async throws {
    try await add("first", name: "Zoë Sample")
    try await add("second")
    let staff = bus.client(as: .staff)
    for (request, found) in [
      (ListAccounts(search: "ZOE"), ["first"]), (ListAccounts(username: "SECOND"), ["second"]),
      (ListAccounts(search: "example.edu"), ["first", "second"]), (ListAccounts(search: "%"), []),
    ] { #expect(try await staff.call(request).items.map(\.username) == found) }
  }

  @Test func anExportHasAllThatIsKeptAndAnErasureLeavesNoneOfIt() async throws {
    let id = try await add("student")
    let mateID = try await add("mate")
    let admin = try await signIn()
    let student = try await signIn("student")
    let mate = try await signIn("mate")
    let key = try #require(await student.call(CreateKey.example).secret)
    for name in ["mate", "absent"] { try await student.call(InviteCrew(username: name)) }
    try await mate.call(AcceptCrew(username: "student"))
    try await admin.call(InviteCrew(username: "student"))
    let export = try await admin.call(ExportAccount(id: id))
    #expect(export.account.username == "student" && export.signIns.map(\.method) == [.password])
    #expect(export.keys.map { [$0.name, $0.secret] } == [["Dashboard", nil]])
    #expect(
      export.crew.map { "\($0.name) \($0.status)" } == [
        "mate accepted", "admin asking", "absent asked",
      ])
    let sharing = bus.client(asService: "sharing")
    #expect(try await sharing.call(FindCrewMate(of: mateID, mate: id)).username == "student")

    try await admin.call(EraseAccount(id: id))
    #expect(await status(ExportAccount(id: id), admin) == .notFound)
    #expect(await status(FindCrewMate(of: mateID, mate: id), sharing) == .notFound)
    #expect(await status(ExchangeKey(key: key)) == .unauthenticated)
    #expect(try await admin.call(ListCrew(status: .asked)).items == [])
    #expect(await eventually { await elsewhere(student) == .unauthenticated })
    #expect(try await changes(ofKind: EraseAccount.changeKind) == [id.description])
    #expect(try await changes(ofKind: RemoveCrew.changeKind) == ["\(id) \(mateID)"])
  }

  @Test func staffEnrolListAndRevokeOnlyTheirOwnRoomsDevices() async throws {
    try await add("boss", .staff, in: "a")
    let boss = try await signIn("boss")
    let foreign = try await signIn().call(EnrolDevice(room: "b", name: "Foreign"))
    #expect(await status(EnrolDevice(room: "b", name: "Second"), boss) == .forbidden)
    #expect(await status(RevokeDevice(id: foreign.id), boss) == .notFound)
    let enrol = EnrolDevice(room: "a", name: "Own")
    let once = CallOptions(idempotencyKey: "key")
    let lost = try #require(await boss.call(enrol, options: once).secret)
    try await boss.call(enrol, options: once)
    #expect(
      try await boss.call(ListDevices()).items.map { [$0.name, $0.secret] } == [["Own", nil]])
    #expect(await status(ListWorkers(device: lost)) == .unauthenticated)
  }

  @Test func aBadgeIsOneWorkersAndNoMembers() async throws {
    let first = try await add("first", .desk)
    let second = try await add("second", .desk)
    let member = try await add("member")
    let admin = try await signIn()
    #expect(try await admin.call(SetBadge(id: first, badge: "B-0042")).hasBadge)
    #expect(await status(SetBadge(id: second, badge: "b-0042"), admin) == .conflict)
    #expect(await status(SetBadge(id: member, badge: "B-0043"), admin) == .conflict)
    #expect(try await !admin.call(SetBadge(id: first, badge: "")).hasBadge)
    #expect(await status(SetBadge(id: second, badge: "b-0042"), admin) == .ok)
  }

  @Test func aKeyIsItsOwnersAndEndsAtItsTime() async throws {
    for name in ["owner", "other"] { try await add(name) }
    let owner = try await signIn("owner")
    let other = try await signIn("other")
    var request = CreateKey(name: "k", scopes: [.placeholder], expiresAt: clock.now())
    #expect(await status(request, owner) == .invalid)
    request.expiresAt = clock.now() + .minutes(1)
    let key = try await owner.call(request)
    #expect(try await other.call(ListKeys()).items == [])
    #expect(await status(RevokeKey(id: key.id), other) == .notFound)
    let exchange = ExchangeKey(key: try #require(key.secret))
    #expect(await status(exchange) == .ok)
    clock.advance(by: .minutes(1))
    #expect(await status(exchange) == .unauthenticated)
  }
}
