import GearbusServiceHost
import GearbusTestSupport
import Testing

extension AuthTests {
  @Test func aRegistrationDoesNotTellWhetherItsNameIsTaken() async throws {
    try await add("taken")
    let first = try await nobody.call(Register(username: "taken", password: "another password"))
    let second = try await nobody.call(Register(username: "free", password: "another password"))
    #expect([first.status, second.status] == [.pending, .pending])
    let refusals = await [
      failure { try await nobody.call(Login(username: "taken", password: "another password")) },
      failure { try await nobody.call(Login(username: "free", password: "another password")) },
    ]
    #expect(refusals[0] != nil && refusals[0] == refusals[1])
    let admin = try await signIn()
    #expect(
      await failure { try await admin.call(UpdateAccount(id: first.id, status: .active)) }?.field
        == "username")
    try await admin.call(UpdateAccount(id: first.id, status: .active, username: "taken2"))
    #expect(await status(Login(username: "taken2", password: "another password")) == .ok)
  }

  @Test func aResetLinkWorksOnceAndEndsWhatTheOldPasswordMade() async throws {
    let id = try await add("student")
    let old = try await signIn("student")
    let admin = try await signIn()
    let key = try #require(await old.call(CreateKey(name: "k", scopes: [.placeholder])).secret)
    let link = try await admin.call(CreateResetLink(id: id)).path
    let other = try await admin.call(CreateResetLink(id: id)).path
    #expect(
      try await nobody.call(CheckAccountLink(link: "https://example.edu" + link)).username
        == "student")
    let use = UseAccountLink(link: link, password: "a new password")
    #expect(try await nobody.call(use).user.id == id)
    // A lost reply.
    #expect(await status(use) == .ok)
    #expect(
      await status(UseAccountLink(link: link, password: "a thief's password")) == .unauthenticated)
    clock.advance(by: .seconds(31))
    #expect(
      await [status(use), status(CheckAccountLink(link: other)), status(ExchangeKey(key: key))]
        .allSatisfy { $0 == .unauthenticated })
    #expect(await eventually { await status(GetProfile(), old) == .unauthenticated })
    #expect(await status(Login(username: "student", password: "a new password")) == .ok)
  }

  @Test func aResetLinkLapsesAfterADayAndWithAPromotion() async throws {
    let id = try await add("student")
    let admin = try await signIn()
    let early = try await admin.call(CreateResetLink(id: id)).path
    try await admin.call(SetRole(id: id, role: .admin))
    #expect(await status(CheckAccountLink(link: early)) == .unauthenticated)
    let late = try await admin.call(CreateResetLink(id: id)).path
    clock.advance(by: .hours(24))
    #expect(await status(CheckAccountLink(link: late)) == .unauthenticated)
  }

  @Test func askingForAResetLooksTheSameForAnybodyAndMailsThreeAnHour() async throws {
    try await add("student")
    let asked = try await concurrently(6) {
      await status(RequestReset(username: ["student", "STUDENT@example.edu", "nobody"][$0 % 3]))
    }
    #expect(asked.allSatisfy { $0 == .ok })
    let mails = try await mailsAskedFor
    #expect(mails.count == 3)
    let link = try await bus.client(asService: "sharing").call(IssueMailedLink(id: mails[0]))
    #expect(link.email == "student@example.edu")
    #expect(await status(UseAccountLink(link: link.path, password: "a new password")) == .ok)
  }

  @Test func theFirstAdminComesByALinkInTheLogAndTheHostCanRecoverOne() async throws {
    try await bus.start(quick)
    let link = try #require(bus.logLines.joined().firstMatch(of: /\/account#[\w-]+/)).0
    #expect(
      try await nobody.call(UseAccountLink(link: String(link), password: password)).user.role
        == .admin)
    let host = bus.client(asService: "auth")
    #expect(await status(RecoverAdmin(onlyFirst: true), host) == .conflict)
    #expect(await status(RecoverAdmin(), bus.client(asService: "inventory")) == .forbidden)
    try await nobody.call(
      UseAccountLink(link: host.call(RecoverAdmin()).path, password: "a new password"))
    #expect(await status(Login(username: "admin", password: "a new password")) == .ok)
  }
}
