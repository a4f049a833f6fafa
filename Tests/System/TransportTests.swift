import Foundation
import GearbusAuth
import GearbusHTTP
import GearbusInk
import GearbusInventory
import GearbusServiceHost
import GearbusSharing
import GearbusSmoothing
import GearbusTestSupport
import GearbusZeroMQ
import Testing

/// One scenario, written against the service protocols, over every way of reaching a room.
@Suite struct TransportTests {
  enum Way: CaseIterable { case inProcess, zeroMQ, relay, http }

  @Test(arguments: Way.allCases) func theMainJobIsTheSameOverEveryTransport(way: Way) async throws {
    try await withSite { site in
      guard way != .inProcess else {
        let bus = InProcessBus()
        for service in [ServiceDefinition.auth, .inventory, .smoothing, .sharing] {
          try await bus.start(
            service, environment: .init(settings: ["GEAR_ADMIN_PASSWORD": Site.password]))
        }
        try await scenario(bus.client())
        return await bus.stop()
      }
      let room = try await site.up()
      let web = "http://127.0.0.1:\(site.port + 10)"
      if way == .relay {
        #expect(try await site.gear("connect", web).status == 7)
        #expect(
          try await site.json("connect", web, "--replace")["registry"] == [
            .string(site.endpoint(11))
          ])
        try await site.json("login", input: Site.password)
        #expect(
          try await site.json("call", "registry.resolve", #"{"service": "auth"}"#)["instances"]?
            .array?.map { $0["endpoint"] } == [.string(site.endpoint(11))])
      }
      try await scenario(
        way == .http
          ? ServiceClient(transport: HTTPTransport(address: #require(URL(string: web))))
          : site.client())
      try await site.stop(room)
    }
  }

  private func scenario(_ anonymous: ServiceClient) async throws {
    #expect(await failure { try await anonymous.call(ListUnits()) }?.status == .unauthenticated)
    let client = anonymous.withToken(
      try await anonymous.call(Login(username: "admin", password: Site.password)).token)
    let services = ServiceContainer(client: client)
    let inventory = services[.inventory]
    let sharing = services[.sharing]
    let start = try await client.call(ReadChanges(service: "inventory")).next
    let file = "Tag,Model,Day rate\n" + (1...5).map { "C\($0),Caméra,10" }.joined(separator: "\n")
    #expect(
      try await inventory.send(ImportFile(), attachments: [Data(file.utf8)], options: .init()).reply
        .created == 5)
    let units = try await inventory.items(ListUnits(limit: 2)).all()
    #expect(units.map(\.tag) == ["C1", "C2", "C3", "C4", "C5"])
    #expect(
      try await client.changes(of: "inventory", after: start).first { $0.kind == "unit" }?.id
        == units[0].id.description)

    let person = try await inventory.call(CreatePerson(name: "Sample Student")).id
    let request = CreateBooking(
      person: person, from: RoomTime(.now), to: .at(RoomTime(.now + .hours(30))),
      lines: [LineRequest(model: units[0].model, quantity: 3)])
    let once = CallOptions(idempotencyKey: "once")
    let booking = try await inventory.call(request, options: once)
    #expect(
      try await inventory.call(request, options: once).id == booking.id && booking.total == 6000)
    let clash = await failure { try await inventory.call(request) }
    #expect(clash?.status == .conflict && clash?.details["free"] == 2)
    #expect(await failure { try await inventory.call(CreatePerson(name: "")) }?.field == "name")

    let strokes = [[InkPoint(x: 0, y: 0), InkPoint(x: 40, y: 9)]]
    try await inventory.call(
      CheckOut(id: booking.id, tags: ["C1", "C2", "C3"], signature: Signature(strokes: strokes)))
    let bytes = Data((0..<2_500_000).map { UInt8($0 % 251) })
    let upload = ShareContent(
      kind: .file, file: try await client.upload(bytes, named: "manual.bin", to: "sharing").id)
    let share = Share(
      content: ShareContent(kind: .agreement, booking: booking.id), extra: [upload],
      channel: .download)
    let files = try await sharing.send(share, attachments: [], options: .init()).attachments
    #expect(try await ReadPDF(files[0]).text.contains("60.00 USD") && files[1] == bytes)
    #expect(
      try await inventory.call(CheckIn(booking: booking.id)).bookings.map(\.status) == [.returned])

    // No way in has a service's rights.
    let claim = CallOptions(headers: ["caller-address": ""])

    #expect(
      await [.forbidden, .notFound].contains(
        failure { try await client.call(GetTokenRules(), options: claim) }?.status))
    try await services[.authentication].call(Logout())
    #expect(
      await eventually {
        await failure { try await inventory.call(ListUnits()) }?.status == .unauthenticated
      })
  }
}

/// Scenarios in Python, whose HTTP, mail and webhook ends share no code with the room.
@Suite struct OutsideTests {
  @Test(arguments: ["api", "files", "events", "campus", "tls", "schemathesis"])
  func theGateway(scenario: String) async throws {
    try await withSite { try await $0.python(scenario, in: "web") }
  }

  @Test(arguments: ["mail", "webhooks"]) func deliveries(scenario: String) async throws {
    try await withSite { try await $0.python(scenario, in: "deliveries") }
  }

  @Test func theCommandLineWorksOffline() async throws {
    try await withSite { try await $0.python("offline", in: "commands") }
  }

  @Test func accountsFromTheFirstAdminToAWorkersPIN() async throws {
    try await withSite { try await $0.python("accounts", in: "commands") }
  }
}
