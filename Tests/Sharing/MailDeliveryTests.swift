import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusSharing

@Suite struct MailDeliveryTests {
  private let sharing: SharingFixture
  private let server: MockMailServer
  private var admin: ServiceClient { sharing.admin }

  init() async throws {
    server = try MockMailServer()
    sharing = try await SharingFixture(settings: [
      "GEAR_SMTP_URL": server.url, "GEAR_MAIL_FROM": "room@example.edu", "GEAR_SMTP_USER": "room",
      "GEAR_SMTP_PASSWORD": "se cret", "GEAR_PUBLIC_URL": "https://gear.example.edu",
    ])
  }

  /// Shares the sample booking by mail, and gives the delivery after its first attempt.
  private func mailBooking() async throws -> QueuedDelivery {
    let content = ShareContent(kind: .booking, booking: Sample.booking.id)
    let ids = try await sharing.member.call(
      Share(content: content, extra: [Sample.note], channel: .email, message: "See you")
    ).deliveries
    return try #require(await sharing.deliveries().first { [$0.id] == ids })
  }

  @Test func aSharedMailReachesTheServerWithItsTextAndFiles() async throws {
    try await sharing.staff.call(UpdateDocumentSettings(replyTo: "desk@example.edu"))
    let delivery = try await mailBooking()
    #expect(
      delivery
        == QueuedDelivery(
          id: delivery.id, room: Sample.room.id, kind: "email", to: "student@example.edu",
          subject: "Booking 7", status: .sent, attempts: 1, createdAt: Sample.now))
    let sent = try #require(server.mails.value.first)
    #expect(
      sent.commands == [
        "EHLO gear.example.edu", "AUTH PLAIN", "\0room\0se cret", "MAIL FROM:<room@example.edu>",
        "RCPT TO:<student@example.edu>", "DATA",
      ])
    let mail = try await ReadMail.of(sent.data)
    #expect(mail.senderName == "Sample room" && mail.headers["reply-to"] == "desk@example.edu")
    #expect(
      mail.text == "See you\r\n\r\nCall time is 7:00.\r\n\r\nShared by member from Sample room.\r\n"
    )
    #expect(mail.files.map(\.name) == ["booking-7.pdf"])
    #expect(await admin.status(of: RetryDelivery(id: delivery.id)) == .conflict)
  }

  @Test func aMailThatIsPutOffIsSentAgainAfterARestartUnderOneMessageID() async throws {
    server.answer.withLock { $0 = "451 Try later" }
    let first = try await mailBooking()
    #expect(first.status == .retrying && first.error?.contains("451 Try later") == true)
    #expect(
      try await admin.call(GetSharingSettings()).warnings == ["1 delivery could not be made."])
    server.answer.withLock { $0 = "250 OK" }
    try await sharing.restart()
    // New settings end the pause, with no time passing.
    try await admin.call(UpdateSharingSettings(mailServer: server.url, mailFrom: "a@example.edu"))
    #expect(try await sharing.deliveries().map { "\($0.status) \($0.attempts)" } == ["sent 2"])
    let ids = server.mails.value.compactMap {
      String(decoding: $0.data, as: UTF8.self).firstMatch(of: /<\w+@gear\.example\.edu>/)?.0
    }
    #expect(ids.count == 2 && ids.first == ids.last)
  }

  @Test func aRefusedMailWaitsForItsRoomsStaffToRetryOrDropIt() async throws {
    server.answer.withLock { $0 = "550 No such user" }
    let refused = try await mailBooking()
    #expect(refused.status == .failed && refused.nextAttemptAt == nil)
    let outsider = sharing.bus.client(as: .staff, in: Sample.otherRoom)
    #expect(try await outsider.call(ListDeliveries()).items == [])
    #expect(await outsider.status(of: RetryDelivery(id: refused.id)) == .notFound)
    #expect(await outsider.status(of: DropDelivery(id: refused.id)) == .notFound)
    let staff = sharing.staff
    #expect(try await staff.call(ListDeliveries(failing: true)).items == [refused])
    #expect(try await staff.call(ListDeliveries(failing: false)).items == [])
    #expect(try await staff.call(ListDeliveries(status: .sent)).items == [])
    server.answer.withLock { $0 = "250 OK" }
    try await staff.call(RetryDelivery(id: refused.id))
    #expect(try await sharing.deliveries().map(\.status) == [.sent])
    try await staff.call(DropDelivery(id: refused.id))
    #expect(try await sharing.deliveries() == [])
  }

  @Test func aTestMailSaysWhatTheServerAnswered() async throws {
    #expect(try await admin.call(SendTestMail.example).status == .sent)
    server.answer.withLock { $0 = "554 Not today" }
    let refused = try await admin.call(SendTestMail.example)
    #expect(refused.status == .failed && refused.message.hasSuffix("554 Not today"))
    try await sharing.restart()
    #expect(try await admin.call(SendTestMail.example).status == .filed)
    #expect(try await sharing.filedMails().count == 1 && server.mails.value.count == 2)
  }

  @Test(arguments: [
    (AccountLink.Kind.invitation, "Your account for borrowing gear"),
    (.reset, "Choose a new password"),
  ])
  func anAccountsLinkIsMailedAndNeverStored(kind: AccountLink.Kind, subject: String) async throws {
    let link = AccountLink(
      kind: kind, account: "usr_a", username: "student", name: "Sample {link}",
      email: "student@example.edu", path: "/account#", expiresAt: Sample.now + .days(1))
    sharing.peers.accountLinks.withLock { $0["good"] = link }
    for id in ["used", "good"] { sharing.peers.authFeed.add(IssueMailedLink.changeKind, id) }
    let stored = try await sharing.mails()
    #expect(stored.map(\.subject) == [subject] && stored[0].text.contains("\n{link}\n"))
    let mail = try await ReadMail.of(#require(server.mails.value.first).data)
    #expect(mail.text.matches(of: /https:\/\/gear\.example\.edu\/account#\w{16}/).count == 1)
    #expect(try await sharing.bus.client(as: .staff).call(ListDeliveries()).items == [])
  }
}
