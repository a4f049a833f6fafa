import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct PersonAccountTests {
  @Test func aClassIsInvitedAndEachAccountIsTiedToItsPerson() async throws {
    let campus = try await Campus()
    let list =
      "Name,Email,NetID,Class\nSample One,one@example.edu,s1,Film\nSample Two,,,Film\nSample Two,two@example.edu,,Other\nPrivate Name,,,Film"
    _ = try await campus.admin.send(ImportFile(), attachments: [Data(list.utf8)])
    let request = InvitePeople(
      enrolledIn: try await campus.admin.call(ListClasses(search: "film")).items[0].id)
    let first = try await campus.admin.call(request).invitations
    let again = try await campus.admin.call(request).invitations
    #expect(
      first.map { $0.link?.username } == [nil, "s1", "two@example.edu"]
        && first.map(\.account) == again.map(\.account))
    let signIn = try await campus.bus.client().call(
      UseAccountLink(link: #require(first[1].link).path, password: Campus.password))
    #expect(
      try await campus.bus.client().withToken(signIn.token).call(ListPeople()).items.map(\.name)
        == ["Sample One"])
    #expect(
      try await status(CheckAccountLink(link: #require(again[1].link).path), campus.bus.client())
        == .unauthenticated)
  }

  @Test func approvalTiesARegistrationAndNeverGuessesWhoseItIs() async throws {
    let campus = try await Campus()
    let known = try await campus.admin.call(
      CreatePerson(name: "Sample One", email: "one@example.edu")
    ).id
    let account = try await campus.bus.client().call(
      Register(username: "one", password: Campus.password, email: "ONE@example.edu")
    ).id
    #expect(
      await failure { try await campus.admin.call(ApproveAccount(account: account)) }?.details[
        "person"]?.string == known.description)
    #expect(
      await status(ApproveAccount(account: account, person: campus.person), campus.admin)
        == .conflict)
    #expect(await failure { try await campus.signIn("one") } != nil)
    try await campus.admin.call(ApproveAccount(account: account, person: known))
    #expect(try await campus.signIn("one").call(ListPeople()).items.map(\.id) == [known])
  }

  @Test func theCampusIsMatchedToImportedPeopleButNeverToARole() async throws {
    let campus = try await Campus()
    let gateway = campus.bus.client(asService: "gateway")
    let person = try await campus.admin.call(CreatePerson(name: "Sample One", username: "s1")).id
    #expect(
      await [
        status(CampusLogin(campusId: "S1"), gateway),
        status(MatchCampusUser(campusId: "s2"), gateway),
      ] == [.notFound, .forbidden])
    try await gateway.call(MatchCampusUser(campusId: "S1"))
    #expect(
      try await campus.bus.client().withToken(gateway.call(CampusLogin(campusId: "s1")).token).call(
        ListPeople()
      ).items.map(\.id) == [person])
    // Staff could otherwise give the admin's person their own campus name.
    try await campus.admin.call(
      CreatePerson(name: "Admin", username: "thief", account: campus.admin.call(GetProfile()).id))
    #expect(await status(MatchCampusUser(campusId: "thief"), gateway) == .forbidden)
  }

  @Test func anErasedPersonLeavesNoDetailBehindAndHistoryStillAddsUp() async throws {
    let storage = try TestStorage(lasting: true)
    let campus = try await Campus(storage: storage)
    let admin = campus.admin
    let id = campus.booking
    try await campus.owner.client.call(UpdateProfile(name: "Private Profile"))
    try await campus.owner.client.call(ChangeBooking(id: id, notes: "Private change"))
    try await campus.checkOut("CAM-001", "CAM-002")
    let hash = try await admin.call(GetAgreement(booking: id)).sha256
    #expect(await status(ErasePerson(id: campus.person), admin) == .conflict)
    try await admin.call(CheckIn(booking: id))
    #expect(
      await failure { try await admin.call(ErasePerson(id: campus.person)) }?.message.contains(
        "money") == true)
    try await admin.call(
      CreateEntry(booking: id, kind: .payment, amount: 4000, note: "Private card"))

    let file = try await admin.send(ExportPerson(id: campus.person)).attachments[0]
    let dossier = try JSON.decode(ExportPerson.Dossier.self, from: Array(file))
    #expect(
      dossier.people.map(\.phone) == ["555-0142"]
        && dossier.account?.account.name == "Private Profile")
    #expect(dossier.handOvers.map(\.signature) == [Campus.signature] && dossier.entries.count == 1)

    try await admin.call(ErasePerson(id: campus.person))
    let booking = try await admin.call(ListBookings(id: id)).items[0]
    let history = try await admin.call(ListHistory(booking: id)).items
    #expect(booking.personName == "Erased person" && booking.total == 4000 && booking.balance == 0)
    #expect(
      history.map(\.id) == dossier.history.filter { $0.booking == id }.map(\.id)
        && !history.contains { $0.by == "owner" })
    #expect(
      await eventually {
        await failure { try await admin.call(GetAgreement(booking: id)) }?.details["sha256"]?.string
          == hash
      })
    #expect(await failure { try await campus.signIn("owner") }?.status == .unauthenticated)

    guard TestStorage.postgres == nil, let folder = storage.folder?.path else { return }
    await campus.bus.stop()
    let search =
      "import sqlite3, sys\nfor name in sys.argv[1:]:\n sqlite3.connect(name).execute('PRAGMA wal_checkpoint(TRUNCATE)')\n print(*[w for w in 'Private private@ 555-0142 N-7731 40.125 \"owner\" %PDF'.split() if w.encode() in open(name, 'rb').read()])"
    let found = try await execute(
      ["/usr/bin/python3", "-c", search]
        + ["auth", "inventory", "sharing"].map { "\(folder)/\($0).sqlite" })
    #expect(found.output == "\n\n\n", "\(found.errors)")
  }
}
