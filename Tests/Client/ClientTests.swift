import Foundation
import GearbusClient
import GearbusTestSupport
import Testing

private struct Stamp: ClientInterceptor {
  let name: String
  let trail: Locked<[String]>

  func intercept(
    _ request: RequestMessage, _ delivery: Delivery,
    next: @Sendable (RequestMessage, Delivery) async throws -> ReplyMessage
  ) async throws -> ReplyMessage {
    trail.withLock { $0.append("\(name) out") }
    defer { trail.withLock { $0.append("\(name) back") } }
    return try await next(request, delivery)
  }
}

@Suite struct ClientTests {
  private let stubs = StubServices { Issue.record("\($0) was not expected") }
  private var client: ServiceClient {
    ServiceClient(
      transport: stubs, headers: ["token": "t", "x-desk": "1"], parameters: ["room": "a"])
  }

  init() {
    stubs.stub(ListPeople.self) { request in
      let page = Int(request.cursor ?? "0") ?? 0
      let people = (0..<(page == 1 ? 0 : 2)).map {
        Person(id: "", room: "room", name: "\(page).\($0)", version: 1)
      }
      return Page(items: people, next: page < 2 ? String(page + 1) : nil)
    }
    stubs.stub(Logout.self) { _ in NoReply() }
  }

  private func sent(_ request: ListPeople = ListPeople(), _ options: CallOptions) async throws -> (
    headers: Headers, body: JSONValue
  ) {
    try await client.call(request, options: options)
    let message = try #require(stubs.requests.last)
    return (message.headers, try JSON.decode(JSONValue.self, from: message.body))
  }

  @Test func oneCallCanAddOverrideAndRemoveHeaders() async throws {
    let headers = try await sent(
      ListPeople(), CallOptions(headers: ["X-Desk": "2", "x-new": "3"], removedHeaders: ["token"])
    ).headers
    #expect([headers.token, headers["x-desk"], headers["x-new"]] == [nil, "2", "3"])
    #expect(try await sent(ListPeople(), CallOptions()).headers.token == "t")
  }

  @Test func oneCallCanAddOverrideAndRemoveParameters() async throws {
    #expect(
      try await sent(ListPeople(), CallOptions(parameters: ["limit": 5])).body == [
        "room": "a", "limit": 5,
      ])
    #expect(
      try await sent(ListPeople(), CallOptions(parameters: ["room": "b"])).body == ["room": "b"])
    #expect(
      try await sent(ListPeople(room: "own"), CallOptions(parameters: ["room": "b"])).body == [
        "room": "own"
      ])
    #expect(try await sent(ListPeople(), CallOptions(removedParameters: ["room"])).body == [:])
  }

  @Test func everyWriteAndNoReadGetsAKey() async throws {
    try await client.call(Logout())
    try await client.call(Logout())
    try await client.call(Logout(), options: CallOptions(idempotencyKey: "mine"))
    try await client.call(ListPeople())
    let keys = stubs.requests.map(\.headers.idempotencyKey)
    #expect(Set(keys.prefix(2).compactMap(\.self)).count == 2)
    #expect(keys.suffix(2) == ["mine", nil])
  }

  @Test func interceptorsRunInOrderAndUnwind() async throws {
    var client = client
    let trail = Locked<[String]>([])
    client.interceptors = [Stamp(name: "a", trail: trail), Stamp(name: "b", trail: trail)]
    try await client.call(Logout())
    #expect(trail.value == ["a out", "b out", "b back", "a back"])
  }

  @Test func aListFetchesPagesOnlyAsTheyAreNeeded() async throws {
    let inventory: any InventoryService = stubs
    var people = inventory.items(ListPeople()).makeAsyncIterator()
    #expect(try await [people.next()?.name, people.next()?.name] == ["0.0", "0.1"])
    #expect(stubs.requests.count == 1)
    #expect(
      try await inventory.items(ListPeople()).all().map(\.name) == ["0.0", "0.1", "2.0", "2.1"])
  }

  @Test func aMessageThatIsTooLargeIsNotSent() async {
    #expect(
      await failure {
        try await client.send(Logout(), attachments: [Data(count: Limits.messageBytes)])
      }?.status == .tooLarge)
    #expect(stubs.requests.isEmpty)
  }

  @Test func anOperationWithoutAStubIsReported() async {
    let missed = Locked<[String]>([])
    let stubs = StubServices { name in missed.withLock { $0.append(name) } }
    #expect(await failure { try await stubs.call(ListRooms()) }?.status == .internal)
    #expect(missed.value == ["inventory.listRooms"])
  }

  @Test func anOldClientTakesNewFieldsAndValues() throws {
    let json =
      #"{"id": "u", "username": "n", "role": "auditor", "rooms": [], "status": "dormant", "hasPin": false, "hasBadge": false, "version": 1, "photo": {"size": 3}}"#
    let account = try JSON.decode(Account.self, from: Array(json.utf8))
    #expect((account.role.name, account.status.name) == ("auditor", "dormant"))
    #expect(!account.role.includes(.staff))
  }

  @Test func theContainerBuildsOnFirstUseAndOnce() async throws {
    let container = ServiceContainer(client: ServiceClient(transport: StubServices()))
    let builds = Locked(0)
    container.provide(.inventory) { [stubs] _ in
      builds.withLock { $0 += 1 }
      return stubs
    }
    #expect(builds.value == 0)
    let pages = try await concurrently(20) { _ in
      try await container[.inventory].call(ListPeople()).items.count
    }
    #expect(pages == Array(repeating: 2, count: 20) && builds.value == 1)
    #expect(container[.sharing] is ServiceClient)
  }

  @Test(
    arguments: [
      ("2031-03-09T02:30", nil), ("2031-11-02T01:30", "2031-11-02T01:30:00-04:00"),
      ("2031-03-09T03:00", "2031-03-09T03:00:00-04:00"),
      ("2031-07-01T12:00:00Z", "2031-07-01T08:00:00-04:00"),
    ] as [(RoomTime, String?)])
  func aSkippedLocalTimeIsNoneAndARepeatedOneIsTheFirst(time: RoomTime, expected: String?) throws {
    #expect(
      time.moment(in: try #require(TimeZone(identifier: "America/New_York")))?.description
        == expected)
  }

  @Test func aMissingEndIsNotAnOpenEnd() throws {
    #expect(try JSON.decode(ChangeBooking.self, from: Array(#"{"id": "b"}"#.utf8)).to == nil)
    #expect(
      try JSON.decode(ChangeBooking.self, from: JSON.encode(ChangeBooking(id: "b", to: .open))).to
        == .open)
  }
}
