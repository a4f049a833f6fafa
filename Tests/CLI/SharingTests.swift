import Foundation
import GearbusServiceHost
import GearbusSharing
import GearbusSmoothing
import GearbusTestSupport
import Testing

@Suite struct SharingTests {
  @Test func theNoticesForStaffAreSetAndTurnedOff() async throws {
    try await withRoom(.sharing) { _, admin in
      try await admin.gear("stationery show", shows: "none, until --staff-address is set")
      try await admin.gear(
        "stationery set --staff-address a@example.edu --staff-address b@example.edu --staff-notices daily --digest-hour 6 --training-reminder 14",
        shows: "daily at 6:00, to a@example.edu, b@example.edu", "14 days before it lapses")
      #expect(try await admin.json("stationery set --staff-address none")["staffAddresses"] == [])
      try await admin.gear("mail text offer", shows: "{until} {link}")
    }
  }

  @Test func documentsAreSavedAndAPersonsDataIsExportedAndErased() async throws {
    try await withRoom(.smoothing, .sharing) { room, admin in
      try await room.stock()
      try await admin.gear("book S1 '2x Camera' --to +1d")
      for tag in ["C1", "C2"] { try await admin.gear("checkout 1 \(tag) --signature ~/ink.json") }
      try await admin.gear(
        "agreement 1 --output ~/last.pdf",
        prints: "Saved ~/last.pdf. The booking has 2 hand-overs; --hand-over N gives another.")
      try await admin.gear(
        "agreement 1 --hand-over 1 --output ~/first.pdf", prints: "Saved ~/first.pdf.")
      let agreements = try ["first.pdf", "last.pdf"].map(admin.read)
      #expect(agreements.allSatisfy { $0.hasPrefix("%PDF") } && agreements[0] != agreements[1])
      #expect(try await admin.gear("agreement 1 --hand-over 2 --output -") == agreements[1])
      try await admin.gear("agreement 1 --hand-over 3", status: 6, shows: "no hand-over 3")
      for line in ["document quote 1", "labels --model Camera --skip 2"] {
        try await admin.gear(line + " --output ~/paper.pdf", prints: "Saved ~/paper.pdf.")
        #expect(try admin.read("paper.pdf").hasPrefix("%PDF"))
        try admin.write("paper.pdf", "")
      }

      try await admin.gear(
        "person export S1 --output ~/request", shows: "and 2 agreements in ~/request.")
      let names = try admin.files(in: "request")
      #expect(try Set(names.dropLast().map { try admin.read("request/" + $0) }) == Set(agreements))
      #expect(try admin.read("request/person.json").contains("Sample Student"))
      #expect(
        try names.map { try admin.permissions(of: "request/" + $0) } == [0o600, 0o600, 0o600])
      try await admin.gear("checkin --booking 1")
      try await admin.gear("pay 1")
      try await admin.gear("person erase Student", status: 2, shows: "whole name")
      try await admin.gear("person erase S1", prints: "Sample Student has been erased.")
      try await admin.gear("booking show 1", shows: "Erased person")
    }
  }

  @Test func linksAreMadeListedAndRevoked() async throws {
    try await withRoom(.smoothing, .sharing) { room, admin in
      try await room.stock()
      try admin.write("list.csv", "a,b\n")
      try await admin.gear("share text:Hello --channels", shows: "CHANNEL", "\nlink\n", "\nemail")
      try await admin.gear("share picture:x", status: 2, shows: "must start with agreement:")
      let upload = try await admin.atTerminal().run(
        "share text:Hello file:~/list.csv drawing:~/ink.json --title Notes --until +2d")
      #expect(upload.errors.hasSuffix("Uploading [##############################] 100%\r\u{1B}[K"))
      let link = try #require(upload.output.links.first)
      let feed = try await admin.gear("calendar --model Camera").trimmed
      try await admin.gear("link list", shows: "Notes admin 0 2031-03-03 \(link)", feed)
      try await admin.gear(
        "link revoke \(link)", prints: #""Notes" no longer opens. It had 0 views."#)
      try await admin.gear("link list", shows: "2031-03-03 revoked", feed)
    }
  }

  @Test func mailIsWordedAndWithoutAServerIsFiled() async throws {
    let storage = try TestStorage(lasting: true)
    try await withRoom { room, admin in
      try await room.bus.start(
        .sharing, environment: ServiceEnvironment(storage, clock: room.clock))
      try await admin.gear(
        "mail text overdue --subject 'Late: {number}' --body - --send no", input: "Please come.",
        shows: "It is not sent.\nSubject: Late: {number}\n\nPlease come.\n\nIt can have: ")
      try await admin.gear(
        "stationery set --paper a4 --reply-to cage@example.edu --due-soon 5 --logo ''",
        shows: "Paper: a4\nLogo: none\nReply to: cage@example.edu\nReminder: 5 hours before")
      try await admin.gear("stationery show", shows: "overdue (off)")
      try await admin.gear("delivery list", prints: "No deliveries.")
      try await admin.gear(
        "share text:Hello --by email --to s@example.edu --title Hi", shows: "1 message on the way.")
      #expect(
        try await eventually { try await admin.column("status", of: "delivery list") == ["filed"] })
      try await admin.gear(
        "delivery list", shows: "filed s@example.edu Hi", "no mail server was set")
      #expect(try await admin.json("mail test s@example.edu")["status"] == "filed")
      try await admin.gear("delivery list --failing", prints: "No deliveries.")
    }
    withExtendedLifetime(storage) {}
  }

  @Test func aMailServersPasswordIsReadFromInputAndNeverShown() async throws {
    let server = try ListeningPort(accepts: false)
    try await withRoom(.sharing) { _, admin in
      let url = "smtp://127.0.0.1:\(server.number)"
      let shown = try await admin.gear(
        "settings set --address https://gear.example.edu --mail-server \(url) --mail-user cage --mail-from cage@example.edu --mail-plain yes --off webhook --json",
        input: "mail secret")
      #expect(!shown.contains("mail secret"))
      try await admin.gear(
        "settings show",
        shows: """
          Public address: https://gear.example.edu
          Mail server: \(url), even without TLS
          Mail user: cage
          Mail from: cage@example.edu
          Channels off: webhook
          """)
      try await admin.gear(
        "mail test s@example.edu", status: 10, shows: "The message was not sent.")

      try await admin.gear("share text:Hello --by email --to s@example.edu")
      #expect(try await eventually { try await admin.json("delivery list --failing") != [] })
      let id = try await admin.column("id", of: "delivery list --failing")[0]?.string ?? ""
      try await admin.gear("delivery retry \(id)", prints: "It is on its way again.")
      try await admin.gear("delivery drop \(id)", prints: "Dropped.")
      try await admin.gear("delivery list --failing", prints: "No deliveries.")
    }
    withExtendedLifetime(server) {}
  }

  @Test func aWebhookGivesItsSecretOnceAndIsDeletedByItsWholeName() async throws {
    let receiver = try ListeningPort(accepts: false)
    try await withRoom(.sharing) { _, admin in
      let url = "http://127.0.0.1:\(receiver.number)/hook"
      let secret = try await admin.gear("webhook add Dashboard \(url) --kind repair").trimmed
      #expect(secret.count > 20)
      #expect(try await admin.column("secret", of: "webhook list") == [.null])
      try await admin.gear("webhook set dash --state off", prints: "Dashboard is off, for \(url).")
      try await admin.gear(
        "webhook list", prints: "NAME URL KINDS STATE\nDashboard \(url) repair off")
      try await admin.gear("webhook delete dash", status: 2, shows: "whole name")
      try await admin.gear("webhook delete Dashboard", prints: "Deleted Dashboard.")
      try await admin.gear("webhook list", prints: "No webhooks.")
    }
    withExtendedLifetime(receiver) {}
  }
}
