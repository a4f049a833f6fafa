import GearbusServiceHost
import GearbusTestSupport
import Testing

extension AuthTests {
  @Test func aRoleLapsesAtItsTimeAndTheNextTokenLacksIt() async throws {
    let id = try await add("worker")
    try await signIn().call(
      SetRole(id: id, role: .staff, inRoom: "a", until: clock.now() + .minutes(5)))
    let first = try await nobody.call(Login(username: "worker", password: password))
    #expect(first.expiresAt == clock.now() + .minutes(5) && first.user.rooms == ["a": .staff])
    #expect(await elsewhere(nobody.withToken(first.token)) == .ok)
    clock.advance(by: .minutes(5))
    #expect(await elsewhere(nobody.withToken(first.token)) == .unauthenticated)
    #expect(
      try await elsewhere(
        nobody.withToken(nobody.call(Refresh(refreshToken: first.refreshToken)).token))
        == .forbidden)
  }

  @Test func theLastAdminCannotLapseOrBeErased() async throws {
    let admin = try await signIn()
    let id = try await admin.call(GetProfile()).id
    #expect(
      await status(SetRole(id: id, role: .admin, until: clock.now() + .days(1)), admin) == .conflict
    )
    #expect(await status(EraseAccount(id: id), admin) == .conflict)
    #expect(await status(GetProfile(), admin) == .ok)
  }

  @Test func staffManageOnlyMembersAndTheirOwnDeskWorkers() async throws {
    try await add("boss", .staff, in: "a")
    let member = try await add("m")
    let own = try await add("own", .desk, in: "a")
    let foreign = try await add("foreign", .desk, in: "b")
    let peer = try await add("peer", .staff, in: "a")
    let boss = try await signIn("boss")
    for (id, expected): (Account.ID, Status) in [
      (member, .ok), (own, .ok), (foreign, .forbidden), (peer, .forbidden),
    ] {
      #expect(await status(CreateResetLink(id: id), boss) == expected)
      #expect(await status(UpdateAccount(id: id, status: .active), boss) == expected)
    }
    for (role, room): (Role, Room.ID?) in [(.staff, "a"), (.desk, "b"), (.desk, nil)] {
      #expect(await status(SetRole(id: member, role: role, inRoom: room), boss) == .forbidden)
    }
    #expect(
      try await boss.call(SetRole(id: member, role: .desk, inRoom: "a")).rooms == [
        .init(room: "a", role: .desk)
      ])
  }

  @Test func disablingEndsTokensEverywhere() async throws {
    let id = try await add("worker", .staff)
    let worker = try await signIn("worker")
    let key = try #require(await worker.call(CreateKey(name: "k", scopes: [.placeholder])).secret)
    let program = nobody.withToken(try await nobody.call(ExchangeKey(key: key)).token)
    try await signIn().call(UpdateAccount(id: id, status: .disabled))
    #expect(
      await eventually {
        await [elsewhere(worker), elsewhere(program)] == [.unauthenticated, .unauthenticated]
      })
    #expect(
      await [status(Login(username: "worker", password: password)), status(ExchangeKey(key: key))]
        == [.forbidden, .forbidden])
  }

  @Test func aKeyIsLimitedToItsScopesAndCanBeRevoked() async throws {
    let admin = try await signIn()
    let key = try await admin.call(
      CreateKey(
        name: "k",
        scopes: ["read:auth.*", "peer.statistics", "auth.createKey"].map(Scope.init(parsing:))))
    let exchange = ExchangeKey(key: try #require(key.secret))
    let program = nobody.withToken(try await nobody.call(exchange).token)
    #expect(await [status(ListAccounts(), program), elsewhere(program)] == [.ok, .ok])
    #expect(
      await [status(RotateSigningKey(), program), status(CreateKey.example, program)] == [
        .forbidden, .forbidden,
      ])
    #expect(try await admin.call(ListKeys()).items.map { [$0.secret, $0.name] } == [[nil, "k"]])
    try await admin.call(RevokeKey(id: key.id))
    #expect(await eventually { await elsewhere(program) == .unauthenticated })
    #expect(await status(exchange) == .unauthenticated)
  }

  @Test func workersSwitchOnADeviceWithOnlyThatRoomsRole() async throws {
    let worker = try await add("worker", .desk, in: "a")
    try await add("outsider", .desk, in: "b")
    let admin = try await signIn()
    for name in ["worker", "outsider", "admin"] { try await signIn(name).call(SetPin(pin: "4821")) }
    try await admin.call(SetBadge(id: worker, badge: "B-0042"))
    let enrolled = try await admin.call(EnrolDevice(room: "a", name: "Counter"))
    let device = try #require(enrolled.secret)
    #expect(
      try await nobody.call(ListWorkers(device: device)).workers.map(\.username) == [
        "admin", "worker",
      ])
    for wrong in [
      SwitchWorker(device: device, username: "worker", pin: "0000"),
      SwitchWorker(device: device, username: "outsider", pin: "4821"),
      SwitchWorker(device: "another", username: "worker", pin: "4821"),
      SwitchWorker(device: device, badge: "B-0043"),
    ] { #expect(await status(wrong) == .unauthenticated) }

    let first = try await nobody.call(SwitchWorker(device: device, username: "admin", pin: "4821"))
    #expect(first.user.role == .member && first.user.rooms == ["a": .staff])
    #expect(try await nobody.call(Refresh(refreshToken: first.refreshToken)).user == first.user)
    #expect(await status(CreateKey.example, nobody.withToken(first.token)) == .forbidden)
    let second = try await nobody.call(SwitchWorker(device: device, badge: "b-0042"))
    #expect(second.user.username == "worker")
    #expect(await eventually { await elsewhere(nobody.withToken(first.token)) == .unauthenticated })
    try await admin.call(RevokeDevice(id: enrolled.id))
    #expect(
      await eventually { await elsewhere(nobody.withToken(second.token)) == .unauthenticated })
  }

  @Test func aRotatedKeyKeepsOldTokensUnlessItLeaked() async throws {
    let old = try await signIn()
    #expect(await elsewhere(old) == .ok)
    try await old.call(RotateSigningKey())
    let new = try await nobody.call(Login(username: "admin", password: password))
    #expect(await [elsewhere(nobody.withToken(new.token)), elsewhere(old)] == [.ok, .ok])
    try await old.call(RotateSigningKey(distrustOld: true))
    #expect(await eventually { await elsewhere(old) == .unauthenticated })
    #expect(
      try await elsewhere(
        nobody.withToken(nobody.call(Refresh(refreshToken: new.refreshToken)).token)) == .ok)
  }

  @Test func oneSeesAndEndsOnesOwnSignIns() async throws {
    let tablet = nobody.withToken(
      try await nobody.call(Login(username: "admin", password: password, client: "Tablet")).token)
    clock.advance(by: .seconds(1))
    let here = try await signIn()
    let listed = try await here.call(ListSignIns()).items
    #expect(listed.map { "\($0.client ?? "-") \($0.isCurrent)" } == ["- true", "Tablet false"])
    try await here.call(EndSignIn(id: listed[1].id))
    #expect(await eventually { await elsewhere(tablet) == .unauthenticated })
  }

  @Test func crewIsMutualAndFriendsOfFriendsAreOnlyNames() async throws {
    for name in ["a", "b", "c", "d"] { try await add(name, name: "Sample \(name.uppercased())") }
    let a = try await signIn("a")
    let b = try await signIn("b")
    let c = try await signIn("c")
    let d = try await signIn("d")
    for name in ["B", "nobody"] { try await a.call(InviteCrew(username: name)) }
    #expect(
      try await a.call(ListCrew(status: .asked)).items.map { [$0.name, $0.account?.description] }
        == [["B", nil], ["nobody", nil]])
    #expect(try await b.call(ListCrew(status: .asking)).items.map(\.username) == ["a"])
    #expect(await status(AcceptCrew(username: "a"), c) == .notFound)
    try await b.call(AcceptCrew(username: "a"))
    for (one, name) in [(b, "c"), (c, "b"), (c, "d"), (d, "c")] {
      try await one.call(InviteCrew(username: name))
    }
    #expect(try await b.call(ListCrew()).items.map(\.username) == ["a", "c"])
    #expect(
      try await a.call(ListCrew(level: 2)).items == [
        CrewMate(name: "Sample C", level: 2, status: .accepted)
      ])
    try await b.call(RemoveCrew(username: "a"))
    #expect(try await a.call(ListCrew()).items + a.call(ListCrew(level: 2)).items == [])
  }
}
