import Foundation
import GearbusCLI
import GearbusServiceHost
import GearbusTestSupport
import GearbusZeroMQ
import Testing

/// Deadlines, overload and credentials, against one real instance.
@Suite(.serialized) struct LimitTests {
  private func withProbe(_ test: (Site, ChildProcess, ServiceClient) async throws -> Void)
    async throws
  {
    try await withSite { site in
      try await site.initialize()
      try await site.start("registry")
      let probe = try await site.start("probe")
      let client = try site.client()
      try await client.call(Ping(service: "probe"), options: CallOptions(waitsForService: true))
      try await test(site, probe, client)
    }
  }

  @Test func aDeadlineTravelsAlongNestedCalls() async throws {
    try await withProbe { _, _, client in
      let reply = try await client.raw(
        "probe.work", #"{"nested": true}"#, options: CallOptions(timeout: .seconds(4)))
      guard case .integer(let left)? = reply["millisecondsLeft"] else {
        throw ServiceError(.internal, "\(reply)")
      }
      #expect((1...4002).contains(left))
      #expect(
        await failure {
          try await client.work(#"{"nested": true, "sleepMs": 60000}"#, timeout: .milliseconds(500))
        }?.status == .timeout)
      #expect(try await eventually { try await client.tally("cancelled") == 1 })
    }
  }

  @Test func cancellationTravelsAlongNestedCalls() async throws {
    try await withProbe { _, _, client in
      let call = Task {
        try await client.work(#"{"nested": true, "sleepMs": 60000}"#, timeout: .seconds(60))
      }
      try #require(try await eventually { try await client.tally("started") == 2 })
      call.cancel()
      await #expect(throws: CancellationError.self) { try await call.value }
      #expect(try await eventually { try await client.tally("cancelled") == 1 })
    }
  }

  @Test func aHandlerThatBlocksItsThreadHoldsUpNobody() async throws {
    try await withProbe { _, _, client in
      let finished = Locked(0)
      let slow = Task {
        try await concurrently(4) { _ in
          try await client.work(#"{"blockMs": 3000}"#, timeout: .seconds(20))
          finished.withLock { $0 += 1 }
        }
      }
      #expect(try await eventually { try await client.tally("started") == 4 })
      for _ in 0..<50 { try await client.work() }
      #expect(finished.value == 0)
      #expect(try await slow.value.count == 4)
    }
  }

  @Test func aClientQueuesWhatOneConnectionCannotCarry() async throws {
    try await withProbe { _, probe, client in
      let answers = try await concurrently(3000) { _ in
        try await client.work(#"{"sleepMs": 200}"#, timeout: .seconds(60))
      }
      #expect(answers == Array(repeating: probe.id, count: 3000))
    }
  }

  @Test(arguments: ["overload", "expiry", "stalled_client"]) func aRawClientMeetsTheLimitsOn(
    scenario: String
  ) async throws {
    try await withProbe { site, probe, client in
      try await site.python(scenario)
      #expect(try await client.work() == probe.id)
      // The stalled client asks for 2 GiB of replies.
      if let status = try? Files.read("/proc/\(probe.id)/status"),
        let peak = String(decoding: status, as: UTF8.self).firstMatch(of: /VmHWM:\s+(\d+)/)
      {
        #expect(Int(peak.1) ?? .max < 400 << 10)
      }
    }
  }

  @Test func aCredentialIsForOneNameAndCanBeRevoked() async throws {
    try await withProbe { site, _, client in
      let credential = try JSON.decode(
        ServiceCredential.self, fromFile: site.data + "/probe/credential.json")
      let own = ServiceClient(
        transport: try ZeroMQTransport(
          configuration: .init(contentsOfFile: site.configurationFile), keys: credential.keys))
      func register(as name: String) async -> Status? {
        await failure {
          try await own.call(
            RegisterInstance(id: "x", service: name, endpoint: site.endpoint(9), version: "1"))
        }?.status
      }
      #expect(await [register(as: "probe"), register(as: "auth")] == [nil, .forbidden])
      #expect(try await site.gear("service", "add", "auth").status == 7)

      try await site.json("service", "revoke", "probe")
      #expect(await eventually { await register(as: "probe") == .forbidden })
      #expect(await client.instances(of: "probe") == 0)
      #expect(
        await eventually { await failure { try await client.work() }?.status == .unavailable })
    }
  }

  @Test func aRegistryWithAnotherKeyIsNotBelieved() async throws {
    try await withProbe { site, _, _ in
      let configuration = BusConfiguration(
        registry: [site.endpoint(0)], registryKey: try CurveKeyPair().publicKey)
      #expect(
        await failure {
          try await ServiceClient(transport: ZeroMQTransport(configuration: configuration)).work()
        }?.message.contains("registryKey") == true)
    }
  }
}
