import GearbusServiceHost
import GearbusTestSupport
import Testing

extension AuthTests {
  private static let invitee = CreateInvitations.Invitee(
    person: "per_a", name: "Sample Student", email: "student@example.edu", username: "student")

  private func invite(_ people: CreateInvitations.Invitee..., mail: Bool = false) async throws
    -> [Invitation]
  {
    try await bus.client(asService: "inventory")
      .call(CreateInvitations(people: people, mail: mail)).invitations
  }

  @Test func anInvitationMakesAMemberWhoChoosesAPasswordWithinThirtyDays() async throws {
    let link = try #require(await invite(Self.invitee).first?.link)
    #expect(link.kind == .invitation && link.expiresAt == clock.now() + .days(30))
    #expect(await status(Login(username: "student", password: password)) == .unauthenticated)
    try await nobody.call(UseAccountLink(link: link.path, password: password))
    let account = try await signIn("student").call(GetProfile())
    #expect(account.role == .member && account.status == .active)
    #expect([account.name, account.email] == ["Sample Student", "student@example.edu"])
    let again = try await invite(Self.invitee)
    #expect(again.map(\.account) == [account.id] && again[0].link == nil)
  }

  @Test func anInviteeGetsAFreeUsernameFromWhatIsKnownOfThem() async throws {
    try await add("student")
    let invitations = try await invite(
      Self.invitee, .init(person: "per_b", name: "B", email: "b@example.edu"),
      .init(person: "per_c", name: "Zoë Sample"), .init(person: "per_d", name: "!"))
    #expect(
      invitations.map(\.link?.username) == ["student2", "b@example.edu", "zoe.sample", "member"])
  }

  @Test func aRepeatedInvitationIsMailedAgainOnlyAfterAMinute() async throws {
    let first = try await invite(Self.invitee, .init(person: "per_b", name: "B"), mail: true)
    #expect(first.map(\.mailed) == [true, false])
    #expect(try await invite(Self.invitee, mail: true)[0].account == first[0].account)
    #expect(try await mailsAskedFor.count == 1)
    clock.advance(by: .minutes(1))
    _ = try await invite(Self.invitee, mail: true)
    #expect(try await mailsAskedFor.count == 2)
  }

  @Test func anInvitedAccountThatWasGivenARoleGetsItsLinkOnlyFromAnAdmin() async throws {
    let id = try #require(await invite(Self.invitee).first?.account)
    let admin = try await signIn()
    try await admin.call(SetRole(id: id, role: .staff, inRoom: "a"))
    #expect(try await invite(Self.invitee)[0].link == nil)
    #expect(try await admin.call(CreateResetLink(id: id)).kind == .invitation)
    try await admin.call(UpdateAccount(id: id, status: .disabled))
    #expect(await status(CreateResetLink(id: id), admin) == .conflict)
  }
}
