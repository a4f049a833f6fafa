import GearbusServiceHost
import GearbusTestSupport
import Testing

/// No mail is queued here, so no server that is named is ever connected to.
@Suite struct SettingsTests {
  private static let environment = [
    "GEAR_PUBLIC_URL": "https://gear.example.edu", "GEAR_SMTP_URL": "smtp://operator.invalid:587",
    "GEAR_SMTP_USER": "operator", "GEAR_SMTP_PASSWORD": "secret", "GEAR_SMTP_PLAIN": "1",
    "GEAR_MAIL_FROM": "room@example.edu",
  ]
  private let sharing: SharingFixture
  private var admin: ServiceClient { sharing.admin }

  init() async throws { sharing = try await SharingFixture() }

  /// The server, the username, whether there is a password, and whether plain text is allowed.
  private func server(after change: UpdateSharingSettings) async throws -> String {
    let settings = try await admin.call(change)
    return
      "\(settings.mailServer ?? "-") \(settings.mailUsername ?? "-") \(settings.hasMailPassword) \(settings.mailAllowsPlain)"
  }

  @Test func aNewRoomWarnsThatMailIsFiledAndLinksAreLocal() async throws {
    let warnings = try await admin.call(GetSharingSettings()).warnings
    try #require(warnings.count == 2)
    #expect(warnings[0].contains(".eml files") && warnings[1].contains("http://127.0.0.1:7410"))
  }

  @Test func theOperatorsSignInGoesOnlyToTheOperatorsServer() async throws {
    try await sharing.restart(settings: Self.environment)
    let operators = "smtp://operator.invalid:587 operator true true"
    #expect(try await server(after: .init()) == operators)
    #expect(
      try await server(after: .init(mailServer: "smtp://a.invalid"))
        == "smtp://a.invalid - false false")
    #expect(try await server(after: .init(mailServer: "")) == operators)
  }

  @Test func anotherServerOrUsernameDropsThePassword() async throws {
    let whole = UpdateSharingSettings(
      mailServer: "smtps://a.invalid", mailUsername: "a", mailPassword: "secret",
      mailFrom: "a@example.edu")
    for (change, keeps): (UpdateSharingSettings, Bool) in [
      (.init(mailServer: "smtps://a.invalid", mailFrom: "b@example.edu"), true),
      (.init(mailServer: "smtps://b.invalid"), false), (.init(mailUsername: "b"), false),
      (.init(mailPassword: ""), false),
    ] {
      try await admin.call(whole)
      #expect(try await admin.call(change).hasMailPassword == keeps)
    }
  }

  @Test func linksMoveWithThePublicAddress() async throws {
    let link = try await sharing.member.call(CreateLink(kind: .text, text: "Hello"))
    try await admin.call(UpdateSharingSettings(publicAddress: "https://gear.example.edu/"))
    #expect(
      try await sharing.bus.client().call(GetPublicAddress()).url == "https://gear.example.edu")
    #expect(
      try await sharing.member.call(ListLinks()).items.map(\.url) == [
        link.url.replacing("http://127.0.0.1:7410", with: "https://gear.example.edu")
      ])
  }

  @Test func aWrongSettingIsRefusedByItsFieldAndChangesNothing() async throws {
    let before = try await admin.call(GetSharingSettings())
    for (change, field): (UpdateSharingSettings, String) in [
      (.init(publicAddress: "https://gear.example.edu/desk"), "publicAddress"),
      (.init(mailServer: "https://a.invalid", mailFrom: "a@example.edu"), "mailServer"),
      (.init(mailServer: "smtp://a.invalid"), "mailFrom"),
      (.init(texts: [MailText(kind: .reset, body: "No link")]), "texts[0].body"),
      (.init(texts: [MailText(kind: .reset, subject: "{link}")]), "texts[0].subject"),
    ] { #expect(await admin.refusedField(of: change) == field) }
    #expect(try await admin.call(GetSharingSettings()) == before)
  }

  @Test func aWrongEnvironmentStopsTheStart() async {
    for name in ["GEAR_PUBLIC_URL", "GEAR_SMTP_URL", "GEAR_MAIL_FROM"] {
      let settings = Self.environment.merging([name: "wrong"]) { $1 }
      let error = await failure { try await sharing.restart(settings: settings) }
      #expect(error?.message.contains(name) == true)
    }
  }

  @Test func eachRoomHasItsOwnSettingsWhichOnlyItsStaffSee() async throws {
    let other = Sample.otherRoom.id
    #expect(await sharing.staff.status(of: GetDocumentSettings(room: other)) == .forbidden)
    #expect(await sharing.staff.status(of: UpdateDocumentSettings(room: other)) == .forbidden)
    try await sharing.staff.call(UpdateDocumentSettings(paper: .a4, dueSoonHours: 3))
    let own = try await sharing.staff.call(UpdateDocumentSettings(replyTo: "desk@example.edu"))
    #expect(own.paper == .a4 && own.dueSoonHours == 3 && own.replyTo == "desk@example.edu")
    let others = try await admin.call(GetDocumentSettings(room: other))
    #expect(others.paper == .letter && others.dueSoonHours == 24 && others.replyTo == nil)
  }

  @Test func anEmptyTextBringsBackTheStandardWordsAndOneLeftOutStays() async throws {
    func overdue(after change: MailText) async throws -> MailText? {
      try await sharing.staff.call(UpdateDocumentSettings(texts: [change])).texts
        .first { $0.kind == .overdue }
    }
    let own = MailText(kind: .overdue, subject: "Late", body: "{gear}", enabled: false)
    #expect(try await overdue(after: own) == own)
    #expect(
      try await overdue(after: MailText(kind: .overdue, subject: ""))
        == MailText(
          kind: .overdue, subject: "Booking {number} is overdue", body: "{gear}", enabled: false))
  }
}
