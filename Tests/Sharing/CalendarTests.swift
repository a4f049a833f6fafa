import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct CalendarTests {
  private let sharing: SharingFixture
  private let desk: ServiceClient

  init() async throws {
    sharing = try await SharingFixture()
    desk = sharing.bus.client(as: .desk)
    sharing.peers.accounts.withLock {
      $0 = [Account(id: "desk", username: "desk", role: .desk, status: .active, version: 1)]
    }
    var other = Sample.booking
    other.id = "bkg_b"
    other.person = "per_b"
    other.personName = "Other Student"
    other.status = .requested
    other.to = nil
    other.lines = (1...5).map { .init(id: $0, name: "Cable \($0)", quantity: 1, amount: 0) }
    sharing.peers.bookings.withLock { $0.append(other) }
  }

  private func values(of name: String, in link: ShareLink) async throws -> [String] {
    try await sharing.text(of: link, item: 0).replacing("\r\n ", with: "").split(separator: "\r\n")
      .filter { $0.hasPrefix(name + ":") }.map { String($0.dropFirst(name.count + 1)) }
  }

  @Test func aMembersCalendarHasOnlyTheirOwnBookingsAndFollowsThem() async throws {
    let link = try await sharing.member.call(CreateLink(kind: .calendar))
    #expect(link.title == "Sample Student at Sample room")
    #expect(try await values(of: "SUMMARY", in: link) == ["2 × Camera"])
    #expect(try await values(of: "STATUS", in: link) == ["CONFIRMED"])
    sharing.peers.bookings.withLock {
      $0[0].status = .cancelled
      $0[0].version = 2
    }
    for (name, value) in [("UID", "bkg_a@gearbus"), ("SEQUENCE", "2"), ("STATUS", "CANCELLED")] {
      #expect(try await values(of: name, in: link) == [value])
    }
    let address = link.url.replacing("http:", with: "webcal:") + "/0"
    #expect(try await sharing.text(of: link).contains("href=\"\(address)\""))
  }

  @Test func aFullCalendarKeepsTheComingWeeksAndDropsTheFarFuture() async throws {
    func booking(_ id: String, inDays days: Int) -> Booking {
      var booking = Sample.booking
      booking.id = .init(id)
      booking.from = Sample.now + .days(days)
      booking.to = booking.from + .hours(1)
      return booking
    }
    let all =
      (0..<5001).map { booking("soon\($0)", inDays: 1 + $0 % 30) }
      + [booking("far", inDays: 200), booking("past", inDays: -3)]
    sharing.peers.bookings.withLock { $0 = all }
    let text = try await sharing.text(of: desk.call(CreateLink(kind: .calendar)), item: 0)
    let ids = text.components(separatedBy: "\r\nUID:").dropFirst()
    #expect(ids.count == 5001 && ids.allSatisfy { $0.hasPrefix("soon") })
  }

  @Test func aCalendarIsSentAgainOnlyWhenItHasChanged() async throws {
    let link = try await sharing.member.call(CreateLink(kind: .calendar))
    var open = OpenLink(secret: String(link.url.split(separator: "/").last ?? ""), item: 0)
    func isSent() async throws -> Bool {
      let response = try await sharing.member.send(open)
      open.version = response.reply.version
      #expect(response.attachments.isEmpty == response.reply.isUnchanged)
      return !response.attachments.isEmpty
    }
    #expect(try await [isSent(), isSent()] == [true, false])
    sharing.peers.inventoryFeed.add("booking", "bkg_b", room: Sample.room.id)
    #expect(try await !isSent())
    // Until the feed tells of it, no booking is read.
    sharing.peers.bookings.withLock { $0[0].version = 2 }
    #expect(try await !isSent())
    sharing.peers.inventoryFeed.add("booking", "bkg_a", room: Sample.room.id)
    #expect(try await [isSent(), isSent()] == [true, false])

    sharing.peers.bookings.withLock {
      $0[0].status = .out
      $0[0].to = sharing.clock.now() + .hours(2)
    }
    sharing.peers.inventoryFeed.add("booking", "bkg_a", room: Sample.room.id)
    #expect(try await [isSent(), isSent()] == [true, false])
    sharing.peers.bookings.withLock { $0[0].overdue = true }
    sharing.clock.advance(by: .hours(2))
    #expect(try await isSent())
  }

  @Test func aRoomsCalendarNamesItsBorrowersAndGivesAnOpenEndAnHour() async throws {
    let link = try await desk.call(CreateLink(kind: .calendar))
    #expect(
      try await values(of: "SUMMARY", in: link) == [
        "Sample Student: 2 × Camera",
        #"Other Student: 1 × Cable 1\, 1 × Cable 2\, 1 × Cable 3 and 2 more"#,
      ])
    #expect(try await values(of: "STATUS", in: link) == ["CONFIRMED", "TENTATIVE"])
    #expect(try await values(of: "DTEND", in: link) == ["20310304T120000Z", "20310301T140000Z"])
  }

  @Test func aModelsCalendarIsForTheDesk() async throws {
    let request = CreateLink(kind: .calendar, model: Sample.model.id)
    #expect(await sharing.member.status(of: request) == .forbidden)
    let link = try await desk.call(request)
    #expect(try await values(of: "NAME", in: link) == ["Camera at Sample room"])
    #expect(try await values(of: "UID", in: link) == ["bkg_a@gearbus"])
  }

  @Test func anEmptyCalendarStillHasAComponent() async throws {
    let link = try await desk.call(CreateLink(room: Sample.otherRoom.id, kind: .calendar))
    #expect(try await values(of: "BEGIN", in: link) == ["VCALENDAR", "VTIMEZONE", "STANDARD"])
  }

  @Test func aRoomsCalendarEndsWithItsMakersRoleOrAccount() async throws {
    let link = try await desk.call(CreateLink(kind: .calendar))
    sharing.peers.accounts.withLock { $0[0].status = .disabled }
    #expect(await sharing.status(ofOpening: link, item: 0) == .notFound)
    sharing.peers.accounts.withLock { $0[0].status = .active }
    #expect(await sharing.status(ofOpening: link, item: 0) == .ok)
    sharing.peers.accounts.withLock { $0[0].role = .member }
    #expect(await sharing.status(ofOpening: link, item: 0) == .notFound)
  }

  @Test func usersTextStaysTextInLinesOfSeventyFiveBytes() async throws {
    let name = "Zoë \"漢\",;\\\nEND:VEVENT " + String(repeating: "é", count: 90)
    sharing.peers.bookings.withLock { $0[0].personName = name }
    let link = try await desk.call(CreateLink(kind: .calendar, model: Sample.model.id))
    let script = """
      import icalendar
      raw = open(path, 'rb').read()
      event, = icalendar.Calendar.from_ical(raw).walk('VEVENT')
      print(max(len(line.decode().encode()) for line in raw.split(b'\\r\\n')), event.decoded('DTSTART'), event['SUMMARY'])
      """
    #expect(
      try await python(script, on: sharing.open(link, item: 0).attachments[0]).output
        == "75 2031-03-01 13:00:00+00:00 \(name): 2 × Camera\n")
  }
}
