import Foundation
import GearbusCLI
import GearbusServiceHost
import GearbusTestSupport
import GearbusZeroMQ
import Testing

/// Overload and credentials, against one real instance.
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
}
