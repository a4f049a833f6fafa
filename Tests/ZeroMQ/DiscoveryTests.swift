import Foundation
import GearbusTestSupport
import Testing

@testable import GearbusBusZeroMQ

@Suite(.serialized) struct DiscoveryTests {
  @Test(arguments: [(10, 0), (Pack.bodyLimit + 1, 0), (10, 2)])
  func aCallAndItsReplyArriveWholeWithTheCallersKey(bodyBytes: Int, attachments: Int) async throws {
    try await withBus { _, request in
      ReplyMessage(
        status: .conflict, body: request.message.body.reversed(),
        attachments: request.message.attachments.reversed())
    } test: { bus in
      let request = RequestMessage(
        operation: "notes.work", headers: ["token": "sample"],
        body: (0..<bodyBytes).map { UInt8($0 % 251) },
        attachments: (0..<attachments).map { Data(repeating: UInt8($0), count: 5000) })
      let reply = try await bus.client.send(request, Delivery(deadline: .now + ampleTime))
      #expect(reply.status == .conflict)
      #expect(reply.body == request.body.reversed())
      #expect(reply.attachments == request.attachments.reversed())
      let seen = try #require(bus.servers[0].requests.first)
      #expect(seen.message.operation == "notes.work" && seen.message.headers.token == "sample")
      #expect(seen.peerKey == bus.client.publicKey && seen.peerAddress == "127.0.0.1")
    }
  }

  @Test func aCallFailsWithNoInstanceUnlessItWaitsForOne() async throws {
    try await withBus(of: []) { bus in
      let waiting = Task { try await bus.client.call() }
      let absence = ServiceError(
        .unavailable, "No instance of the notes service is running.", details: ["service": "notes"])
      #expect(
        await waitUntil { await failure { try await bus.client.call(waits: false) } == absence })
      #expect(
        await failure { try await bus.client.call(timeout: .milliseconds(20)) }?.status == .timeout)

      let late = try await TestServer("late") { _ in .text("late") }
      bus.registry.reply.withLock { $0.instances = [late.listing()] }
      #expect(try await waiting.value == "late")
      #expect(late.requests.count == 1)
    }
  }

  @Test func aRegistryWithAnotherKeyIsNotBelieved() async throws {
    try await withBus { bus in
      var configuration = bus.registry.configuration
      configuration.registryKey = try CurveKeyPair().publicKey
      let error = await failure {
        try await ZeroMQTransport(configuration: configuration).call(waits: false)
      }
      #expect(error?.message.contains("`registryKey`") == true)
      #expect(error?.details == ["service": "registry"])
      #expect(bus.servers[0].requests.isEmpty)
    }
  }

  @Test func callsGoOnWhenTheRegistryIsGone() async throws {
    try await withBus { bus in
      await bus.registry.server.transport.close()
      // A service that was never resolved shows that the client has missed the registry.
      let error = await failure { try await bus.client.call("other.work", waits: false) }
      #expect(error?.details == ["service": "registry"])
      let name = try await bus.client.call(waits: false)
      #expect(name == "a")
    }
  }

  @Test(arguments: [true, false])
  func anInstanceThatIsNoLongerListedIsDroppedOnlyIfTheListIsComplete(isComplete: Bool) async throws
  {
    try await withBus { bus in
      let next = try await TestServer("b") { _ in .text("b") }
      bus.registry.reply.withLock {
        $0 = Resolve.Reply(instances: [next.listing()], complete: isComplete)
      }
      try await bus.client.call(at: next.endpoint)
      var names: Set<String> = []
      for _ in 0..<4 { names.insert(try await bus.client.call()) }
      #expect(names == (isComplete ? ["b"] : ["a", "b"]))
      withExtendedLifetime(next) {}
    }
  }

  @Test func everyRegistryIsAsked() async throws {
    try await withBus(of: ["a", "b"]) { bus in
      let keys = try CurveKeyPair()
      var registries: [FakeRegistry] = []
      for server in bus.servers {
        registries.append(try await FakeRegistry(keys: keys, listing: [server.listing()]))
      }
      let client = try ZeroMQTransport(
        configuration: BusConfiguration(
          registry: registries.map(\.server.endpoint), registryKey: keys.publicKey))
      for server in bus.servers {
        #expect(try await client.call(at: server.endpoint, isRepeatable: true) == server.name)
      }
      withExtendedLifetime(registries) {}
    }
  }

  @Test func aRelayIsCalledAtTheAddressThatItWasReachedBy() async throws {
    try await withBus { bus in
      var relay = bus.registry.server.listing(as: "relayed")
      relay.endpoint = bus.servers[0].endpoint
      bus.registry.reply.withLock { [relay] in $0.instances = [relay] }
      let name = try await bus.client.call("relayed.work")
      #expect(name == "registry")
    }
  }

  @Test func aNameThatNoServiceCanHaveIsNotFound() async throws {
    try await withBus { bus in
      #expect(await failure { try await bus.client.call("No Service.work") }?.status == .notFound)
    }
  }

  @Test func aClientConnectsByItsConfigurationFile() async throws {
    try await withBus { _, _ in
      .text("7")
    } test: { bus in
      let folder = try TemporaryFolder()
      let path = try folder.write("client.json", JSON.encode(bus.registry.configuration))
      let client = try ServiceClient.connect(configurationFile: path)
      let options = CallOptions(timeout: ampleTime, waitsForService: true)
      #expect(try await client.raw("notes.work", options: options) == 7)
      withExtendedLifetime(folder) {}
    }
  }

  @Test func aBadKeyOrEndpointIsRefusedWhenTheTransportIsMade() async throws {
    let key = try CurveKeyPair().publicKey
    #expect(
      await failure {
        try ZeroMQTransport(configuration: .init(registry: ["nowhere"], registryKey: "short"))
      }?.field == "registryKey")
    #expect(
      await failure {
        try ZeroMQTransport(configuration: .init(registry: ["nowhere"], registryKey: key))
      }?.message.contains("nowhere") == true)
  }
}
