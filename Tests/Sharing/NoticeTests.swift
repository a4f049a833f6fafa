import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusSharing

@Suite struct NoticeTests {
  private static let start = Timestamp(millisecondsSince1970: 1_930_000_000_000)
  private var notice = Notice()
  private var booking = Booking(
    id: "b", room: "r", number: 1, person: "p", personName: "P", status: .requested, from: start,
    to: start + .days(3), lines: [], chargedDays: 3, currency: .dollar,
    total: 0, version: 1)

  /// The mails at this hour, and the hour of the next look.
  private mutating func look(at hour: Int, _ status: Booking.State? = nil) -> String {
    booking.status = status ?? booking.status
    let (mails, next) = notice.update(
      for: booking, grace: .hours(1), dueSoon: .hours(24), now: Self.start + .hours(hour))
    return
      (mails.map(\.name)
      + (next.map {
        ["\(($0.millisecondsSince1970 - Self.start.millisecondsSince1970) / 3_600_000)"]
      } ?? [])).joined(separator: " ")
  }

  @Test mutating func eachThingIsSaidOnce() {
    #expect(
      [look(at: -9), look(at: -8, .confirmed), look(at: -7), look(at: 0, .out)] == [
        "", "confirmation", "", "48",
      ])
    #expect(
      [look(at: 48), look(at: 49), look(at: 73), look(at: 74), look(at: 75, .returned)] == [
        "due-soon 73", "73", "overdue 145", "145", "",
      ])
  }

  @Test mutating func anExtensionIsConfirmedAndMovesTheReminders() {
    #expect([look(at: 0, .out), look(at: 73)] == ["48", "overdue 145"])
    booking.to = Self.start + .days(6)
    #expect([look(at: 80), look(at: 120)] == ["confirmation 120", "due-soon 145"])
  }

  @Test mutating func afterAnOutageOnlyTheLatestReminderGoes() {
    #expect([look(at: 0, .out), look(at: 1000), look(at: 2000)] == ["48", "overdue", ""])
  }

  @Test mutating func aShortLoanIsNotDueSoonAsItLeaves() { #expect(look(at: 60, .out) == "73") }

  @Test mutating func anImportSendsNothingEvenForWhatIsOverdue() {
    booking.importedAt = Self.start + .hours(-5)
    #expect(look(at: -5, .confirmed) == "")
    booking.importedAt = Self.start + .hours(80)
    #expect(look(at: 80, .out) == "145")
  }

  @Test mutating func onlyWhatWasPromisedIsCalledOff() {
    #expect(
      [look(at: -9, .confirmed), look(at: -8, .cancelled), look(at: -7)] == [
        "confirmation", "cancellation", "",
      ])
  }
}

@Suite struct WireFormTests {
  private static let hostile =
    "Zoë \"漢\" =?x?=,;\\\r\nBcc: victim@example.org\r\n\r\nEND:VEVENT "
    + String(repeating: "é", count: 90)

  @Test(
    arguments: [
      ("93.184.216.34", true), ("172.32.0.1", true), ("2606:4700::1", true), ("127.0.0.1", false),
      ("127.9.9.9", false), ("10.1.2.3", false),
      ("172.31.255.255", false), ("192.168.0.1", false), ("169.254.1.1", false),
      ("100.64.0.1", false), ("0.0.0.0", false), ("255.255.255.255", false),
      ("::1", false), ("::", false), ("fe80::1", false), ("fd00::1", false),
      ("::ffff:10.0.0.1", false), ("64:ff9b::a00:1", false), ("2002:a00:1::", false),
    ])
  func aWebhookMayCallOnlyPublicAddresses(text: String, isAllowed: Bool) throws {
    let address = try #require(NetworkAddress(text))
    #expect(try AddressRule(allowing: nil).allows(address) == isAllowed)
    #expect(
      try AddressRule(allowing: "10.0.0.0/8, ::1").allows(address)
        == (isAllowed || ["10.1.2.3", "::1", "::ffff:10.0.0.1"].contains(text)))
  }

  @Test(arguments: [
    "http://localhost/x", "http://[::1]:8/", "https://10.0.0.1/", "file:///x",
    "http://a@hooks.invalid/", "http://hooks.invalid/\r\nX: y",
  ])
  func aURLThatIsPlainlyWrongIsRefusedAtOnce(url: String) {
    #expect(throws: ServiceError.self) { try AddressRule(allowing: nil).check(url: url) }
  }

  @Test func usersTextStaysTextInAMailAndItsCalendar() async throws {
    let now = Timestamp(millisecondsSince1970: 1_930_000_000_000)
    let room = Room(
      id: "r", name: Self.hostile, timeZone: "UTC", currency: .dollar, terms: "", version: 1)
    let booking = Booking(
      id: "b", room: "r", number: 1, person: "p", personName: Self.hostile, status: .cancelled,
      from: now, to: now + .hours(2),
      lines: [.init(id: 1, model: "m", name: "Camera", quantity: 1, pieces: [], amount: 0)],
      chargedDays: 1, currency: .dollar, total: 0, version: 7)
    let invitation = CalendarFile.Invitation(
      event: .init(booking, in: room, naming: true), organizerName: Self.hostile)
    let message = MIMEMessage(
      id: "1@example.edu", date: now, fromName: Self.hostile, from: "cage@example.edu",
      to: "a@example.edu", subject: Self.hostile, text: Self.hostile + "\n.\n--=_1exampleedu--",
      attachments: [
        Attachment(Data([0, 1]), named: "a\"\r\nX: é.pdf", type: "text/html\r\nBcc: x"),
        invitation.attachment(organizer: "cage@example.edu", attendee: "a@example.edu", at: now),
      ])
    let script = """
      import email, email.policy, icalendar, json
      raw = open(path, 'rb').read()
      mail = email.message_from_bytes(raw, policy=email.policy.strict)
      file, ics = mail.iter_attachments()
      calendar = ics.get_payload(decode=True)
      event, = icalendar.Calendar.from_ical(calendar).walk('VEVENT')
      assert raw.isascii() and max(map(len, raw.split(b'\\r\\n'))) <= 100 and max(map(len, calendar.split(b'\\r\\n'))) <= 75
      print(json.dumps([mail['Bcc'], mail['Subject'], mail['From'].addresses[0].addr_spec, mail.get_body().get_content(), file.get_filename(),
        file.get_content_type(), ics.get_param('method'), event['SUMMARY'], event['STATUS'], event['SEQUENCE'], int(mail['Date'].datetime.timestamp())]))
      """
    let read = try await JSON.decode(
      JSONValue.self, from: Array(python(script, on: message.data).output.utf8))
    let oneLine = Self.hostile.split(whereSeparator: \.isWhitespace).joined(separator: " ")
    let lines = Self.hostile.replacing("\r\n", with: "\n")
    #expect(
      read == [
        .null, .string(oneLine), "cage@example.edu",
        .string(Self.hostile + "\r\n.\r\n--=_1exampleedu--\r\n"), "a\"\r\nX: é.pdf",
        "application/octet-stream", "CANCEL",
        .string(lines + ": 1 × Camera"), "CANCELLED", 7, 1_930_000_000,
      ])
  }
}
