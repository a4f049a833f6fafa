import GearbusServiceHost
import GearbusTestSupport
import GearbusZeroMQ
import Testing

@testable import GearbusGateway

@Suite struct RelayTests {
  private func start(_ endpoint: String, client: ServiceClient, settings: [String: String] = [:])
    async throws -> Relay
  {
    try await Relay(
      listeningOn: endpoint, catalog: ServiceCatalog(client: client),
      settings: GatewaySettings(.init(settings: settings)))
  }

  @Test func theRelayPassesPublicCallsOnAsTheirSendersOwn() async throws {
    // One socket stands for the whole room, and takes every caller for the gateway.
    let services = FakeServices()
    for name in ["registry", "inventory"] { try await services.start(name) }
    let keys = try CurveKeyPair()
    let room = try ZeroMQTransport(
      configuration: .init(registry: [], registryKey: keys.publicKey), keys: keys)
    let inside = services.bus.client(asService: "gateway").transport
    let endpoint = try await room.listen(on: "tcp://127.0.0.1:*") { incoming in
      let reply = try? await inside.send(incoming.message, Delivery(deadline: incoming.deadline))
      return reply ?? ReplyMessage(ServiceError(.notFound, "Not in this room."))
    }.endpoint
    services.state.withLock {
      $0.instances = (coreServices + ["inventory"]).map {
        ServiceInstance(
          id: $0, service: $0, endpoint: endpoint, publicKey: keys.publicKey, version: "1")
      }
    }

    let port = try ReservedPort()
    let gateway = try ZeroMQTransport(
      configuration: .init(registry: [endpoint], registryKey: keys.publicKey))
    let relay = try await start(
      "tcp://" + port.address, client: ServiceClient(transport: gateway),
      settings: ["GEAR_PUBLIC_URL": "http://gear.example", "GEAR_RELAY_PUBLIC_PORT": "7411"])
    #expect(relay.notice.relayPort == 7411 && relay.notice.relayKey == gateway.publicKey)
    let outsider = ServiceClient(
      transport: try ZeroMQTransport(
        configuration: .init(registry: ["tcp://" + port.address], registryKey: gateway.publicKey)),
      headers: ["caller-address": "192.0.2.7", "service": "auth"])
    // On a busy machine a service can miss the relay's short deadlines, and so seem to be down.
    func answer<Request: ServiceRequest>(_ request: Request) async throws -> Request.Reply {
      _ = await waitUntil {
        await failure { try await outsider.call(request) }?.status.isInDoubt != true
      }
      return try await outsider.call(
        request, options: .init(timeout: ampleTime, waitsForService: true))
    }

    #expect(try await answer(Echo(text: "relayed")) == Echo.Reply(text: "relayed"))
    #expect(services.calls(of: "inventory.echo").last?.request.headers["service"] == nil)
    #expect(
      await failure { try await answer(MatchCampusUser(campusId: "student")) }?.status == .notFound)
    #expect(
      try await answer(Resolve(service: "inventory")).instances == [
        ServiceInstance(
          id: "inventory-relay", service: "inventory", endpoint: "tcp://gear.example:7411",
          publicKey: gateway.publicKey, version: "1")
      ])
    await relay.stop()
    await room.close()
    await services.bus.stop()
  }

  @Test func aRelayNeedsTheRealBusAndAPort() async throws {
    let inProcess = await failure {
      try await start("tcp://127.0.0.1:7411", client: InProcessBus().client())
    }
    #expect(inProcess?.message == "GEAR_RELAY needs a gateway that runs on the real bus.")
    let transport = try ZeroMQTransport(
      configuration: .init(registry: [], registryKey: CurveKeyPair().publicKey))
    let portless = await failure {
      try await start("7411", client: ServiceClient(transport: transport))
    }
    #expect(portless?.message.hasPrefix("GEAR_RELAY must look like") == true)
  }
}
