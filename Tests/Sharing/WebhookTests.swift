import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

/// Every webhook here is the test's own receiver on loopback.
@Suite struct WebhookTests {
  private static let allowed = ["GEAR_WEBHOOK_NETWORKS": "127.0.0.1"]
  private let sharing: SharingFixture
  private let receiver: MockReceiver
  private let webhook: Webhook
  private var admin: ServiceClient { sharing.admin }
  private var request: CreateWebhook {
    CreateWebhook(name: "Second", url: receiver.url, kinds: [])
  }

  init() async throws {
    receiver = try MockReceiver()
    sharing = try await SharingFixture(settings: Self.allowed)
    webhook = try await sharing.admin.call(
      CreateWebhook(
        name: "Sample", url: receiver.url, kinds: ["stock-take"], onlyRoom: Sample.room.id))
  }

  private func announce(_ kind: String = "stock-take", in room: Room = Sample.room) {
    sharing.peers.inventoryFeed.add(kind, "id_a", version: 3, room: room.id)
  }

  private func statuses() async throws -> [QueuedDelivery.State] {
    try await sharing.deliveries().map(\.status)
  }

  @Test func onlyItsKindsAndItsRoomAreAnnouncedAndEachCallIsSigned() async throws {
    announce("unit")
    announce(in: Sample.otherRoom)
    announce()
    let deliveries = try await sharing.deliveries()
    #expect(
      deliveries.map { [$0.kind, $0.to, $0.status.name] } == [["webhook", "Sample", "sent"]])
    let call = try #require(receiver.calls.value.first)
    #expect(call.requestLine == "POST /hook HTTP/1.1")
    #expect(
      try call.json == [
        "type": "stock_take.changed", "timestamp": "2031-03-01T12:00:00Z",
        "data": ["id": "id_a", "version": 3, "room": "rom_a"],
      ])
    let script = """
      import base64, hmac
      key = base64.b64decode('\(try #require(webhook.secret))'.removeprefix('whsec_'))
      signed = b'\(deliveries[0].id).1930132800.' + open(path, 'rb').read()
      print('v1,' + base64.b64encode(hmac.digest(key, signed, 'sha256')).decode(), end='')
      """
    #expect(
      try await call.headers["webhook-signature"] == python(script, on: Data(call.body)).output)
    #expect(call.headers["webhook-id"] == deliveries[0].id.description)
    #expect(call.headers["webhook-timestamp"] == "1930132800")
  }

  @Test(arguments: ["rule", "training", "waitlistEntry", "draw", "drawEntry", "problem"])
  func aKindOfFairSharesIsAnnouncedUnderItsName(kind: String) async throws {
    try await sharing.admin.call(UpdateWebhook(id: webhook.id, kinds: [kind]))
    announce(kind)
    #expect(try await statuses() == [.sent])
    #expect(try receiver.calls.value.first?.json["type"] == .string("\(kind).changed"))
  }

  @Test func aRedirectIsNotFollowedAndTheRepeatHasTheSameID() async throws {
    receiver.status.withLock { $0 = 307 }
    announce()
    #expect(
      try await sharing.deliveries().map(\.error) == [
        "It answered 307, and redirects are not followed"
      ])
    receiver.status.withLock { $0 = 200 }
    try await admin.call(UpdateWebhook(id: webhook.id, url: receiver.url + "2"))
    #expect(try await statuses() == [.sent])
    let calls = receiver.calls.value
    #expect(calls.map(\.requestLine) == ["POST /hook HTTP/1.1", "POST /hook2 HTTP/1.1"])
    #expect(Set(calls.map { $0.headers["webhook-id"] }).count == 1)
  }

  @Test func aReceiverThatAnswersGoneIsTurnedOffWithoutUndoingAnEditMadeMeanwhile() async throws {
    receiver.status.withLock { $0 = 410 }
    receiver.mayAnswer.withLock { $0 = false }
    announce()
    #expect(await eventually { receiver.calls.value.count == 1 })
    let renamed = await admin.status(of: UpdateWebhook(id: webhook.id, name: "Renamed"))
    receiver.mayAnswer.withLock { $0 = true }
    #expect(try await statuses() == [.failed] && renamed == .ok)
    let listed = try await admin.call(ListWebhooks()).items
    #expect(listed.map { "\($0.name) \($0.enabled)" } == ["Renamed false"])
    announce()
    #expect(try await statuses() == [.failed])
  }

  @Test func turningOneOffFailsItsCallsAndDeletingItDropsThem() async throws {
    receiver.status.withLock { $0 = 500 }
    announce()
    #expect(try await statuses() == [.retrying])
    try await admin.call(UpdateWebhook(id: webhook.id, enabled: false))
    #expect(try await statuses() == [.failed] && receiver.calls.value.count == 1)
    try await admin.call(DeleteWebhook(id: webhook.id))
    #expect(try await statuses() == [])
    #expect(await admin.status(of: DeleteWebhook(id: webhook.id)) == .notFound)
  }

  @Test func nothingIsAnnouncedWhileTheChannelIsOff() async throws {
    try await admin.call(UpdateSharingSettings(disabledChannels: [.webhook]))
    announce()
    #expect(try await statuses() == [])
  }

  @Test func withoutTheOperatorsExceptionALocalAddressIsRefusedAtEachCall() async throws {
    try await sharing.restart()
    #expect(await admin.refusedField(of: request) == "url")
    #expect(await admin.refusedField(of: UpdateWebhook(id: webhook.id, url: receiver.url)) == "url")
    announce()
    #expect(try await sharing.deliveries().first?.error?.contains("GEAR_WEBHOOK_NETWORKS") == true)
    #expect(receiver.calls.value.isEmpty)
  }

  @Test func theSecretIsGivenOnlyToTheCallThatMadeItAndItsRepeat() async throws {
    let once = CallOptions(idempotencyKey: "key")
    let made = try await admin.call(request, options: once)
    #expect(try await admin.call(request, options: once) == made && made.secret != webhook.secret)
    #expect(try await admin.call(ListWebhooks()).items.map(\.secret) == [nil, nil])
  }

  @Test func staffShareTextWithALinkThatLastsAWeek() async throws {
    let content = ShareContent(kind: .booking, booking: Sample.booking.id)
    try await admin.call(request)
    let share = Share(
      content: content, extra: [Sample.note], channel: .webhook, to: [webhook.id.description])
    #expect(await sharing.bus.client(as: .desk).status(of: share) == .forbidden)
    let link = try await sharing.staff.call(share).links[0]
    #expect(link.expiresAt == Sample.now + .days(7))
    #expect(try await statuses() == [.sent])
    #expect(
      try receiver.calls.value.first?.json["data"] == [
        "title": "Booking 7", "text": "Call time is 7:00.", "url": .string(link.url), "by": "staff",
      ])
  }

  @Test func aCallIsGivenUpAfterThreeDaysAndForgottenAfterThirty() async throws {
    receiver.status.withLock { $0 = 500 }
    announce()
    #expect(try await statuses() == [.retrying])
    try await sharing.advance(by: .hours(71))
    #expect(try await statuses() == [.retrying])
    try await sharing.advance(by: .hours(1))
    #expect(try await statuses() == [.failed] && receiver.calls.value.count == 3)
    sharing.clock.advance(by: .days(28))
    try await sharing.restart(settings: Self.allowed)
    #expect(try await eventually { try await statuses() == [] })
  }
}
