import Foundation
import GearbusCLI
import GearbusTestSupport
import Testing

/// What callers see when instances and registries die, hang, move and drain.
@Suite(.serialized) struct FailureTests {
  /// Runs a test against a registry and two replicas of the probe.
  private func withTwoReplicas(
    _ test: (Site, _ registry: ChildProcess, _ probes: [ChildProcess], ServiceClient) async throws
      -> Void
  ) async throws {
    try await withSite { site in
      try await site.initialize()
      let registry = try await site.start("registry")
      let probes = try await [site.start("probe"), site.start("probe")]
      let client = try site.client()
      try #require(await eventually { await client.instances(of: "probe") == 2 })
      try await test(site, registry, probes, client)
    }
  }

  @Test func callsGoWhereFewestAreInFlight() async throws {
    try await withTwoReplicas { _, _, _, client in
      #expect(try await eventually { try await Set([client.work(), client.work()]).count == 2 })
      let slow = Task { try await client.work(#"{"sleepMs": 1500}"#) }
      #expect(try await eventually { try await client.work() == client.work() })
      var quick: Set<Int32> = []
      for _ in 0..<20 { quick.insert(try await client.work()) }
      let busy = try await slow.value
      #expect(quick.count == 1 && !quick.contains(busy))
    }
  }

  @Test(arguments: [SIGKILL, SIGSTOP]) func noCallFailsWhenAReplicaDiesOrHangs(signal: Int32)
    async throws
  {
    try await withTwoReplicas { _, _, probes, client in
      let load = Load(client)
      #expect(await load.reaches(probes[0].id, probes[1].id))
      probes[0].send(signal)
      #expect(await load.reaches(probes[1].id))
      #expect(await eventually { await client.instances(of: "probe") == 1 })
      if signal == SIGSTOP {
        probes[0].send(SIGCONT)
        #expect(await load.reaches(probes[0].id))
      }
      let record = await load.stop()
      #expect(record.failures == [] && record.slowest < .seconds(2))
    }
  }

  @Test(arguments: [SIGTERM, SIGKILL]) func noCallFailsWhileEveryReplicaMovesToANewAddress(
    signal: Int32
  ) async throws {
    try await withTwoReplicas { site, _, probes, client in
      let load = Load(client)
      for old in probes {
        #expect(await load.reaches(old.id))
        try await site.stop(old, with: signal)
        #expect(await load.reaches(try await site.start("probe").id))
      }
      #expect(await load.stop().failures == [])
    }
  }

  @Test func drainingDeregistersFirstAndFinishesWhatWasAccepted() async throws {
    try await withTwoReplicas { site, _, probes, client in
      try await site.stop(probes[1])
      let slow = Task { try await client.work(#"{"sleepMs": 2500}"#) }
      #expect(try await eventually { try await client.tally("started") == 1 })
      probes[0].send(SIGTERM)
      #expect(
        await eventually { await client.instances(of: "probe") == 0 } && probes[0].ending == nil)
      #expect(try await slow.value == probes[0].id)
      try await site.stop(probes[0])
    }
  }

  @Test func withNoneLeftACallFailsWithinASecondUnlessItWaits() async throws {
    try await withTwoReplicas { site, _, probes, client in
      try await client.work()
      for probe in probes { try await site.stop(probe, with: SIGKILL) }
      let patient = Task { try await client.work(timeout: .seconds(30), waits: true) }
      for caller in [client, try site.client()] {
        let start = MonotonicTime.now
        #expect(await failure { try await caller.work() }?.status == .unavailable)
        #expect(.now - start < .seconds(1))
      }
      #expect(try await site.start("probe").id == patient.value)
    }
  }

  @Test func aWriteWhoseReplyIsLostHappensOnceOnTheOtherReplica() async throws {
    try await withTwoReplicas { site, _, probes, client in
      try await site.stop(probes[1])
      let write = Task { try await client.raw("probe.count", #"{"sleepMs": 2500}"#) }
      #expect(try await eventually { try await client.tally("counted") == 1 })
      try await site.start("probe")
      try await site.stop(probes[0], with: SIGKILL)
      #expect(try await write.value == 1)
      #expect(try await client.tally("counted") == 1)
    }
  }

  @Test func aWriteThatWasRefusedDoesNotHappenLaterInAReplicaThatHung() async throws {
    try await withTwoReplicas { site, _, probes, client in
      let options = CallOptions(waitsForService: true, idempotencyKey: "key")
      @Sendable func follow() async -> Status? {
        await failure {
          try await client.raw("probe.count", #"{"follows": true}"#, options: options)
        }?
        .status
      }
      try await site.stop(probes[1])
      #expect(try await client.work() == probes[0].id)
      kill(probes[0].id, SIGSTOP)
      let first = Task { await follow() }
      try await site.start("probe")
      #expect(await first.value == .conflict)
      #expect(try await client.raw("probe.count") == 1)
      kill(probes[0].id, SIGCONT)
      // The copy in the replica may be cancelled in time, so here is one that is not.
      #expect(await follow() == .conflict)
      #expect(try await client.tally("counted") == 1)
    }
  }

  @Test func aFaultyReplicaIsRetriedAroundAndThenAvoided() async throws {
    try await withTwoReplicas { site, _, probes, client in
      try await site.stop(probes[0])
      let faulty = site.endpoint(9)
      try await site.start("probe", settings: ["PROBE_FAULTY": "1", "GEAR_LISTEN": faulty])
      #expect(
        await eventually {
          await failure {
            try await client.raw("probe.ping", options: CallOptions(endpoint: faulty))
          } == nil
        })
      for _ in 0..<100 { #expect(try await client.work() == probes[1].id) }
      let tried = try await client.raw("probe.tally", options: CallOptions(endpoint: faulty))[
        "started"]
      #expect((5...8).map { JSONValue.integer($0) }.contains { $0 == tried })
    }
  }

  @Test func callsGoOnWithoutARegistryAndARestartedOneFillsWithinTwoSeconds() async throws {
    try await withTwoReplicas { site, registry, probes, client in
      let load = Load(client)
      #expect(await load.reaches(probes[0].id, probes[1].id))
      try await site.stop(registry, with: SIGKILL)
      // Longer than a lease, after which a client might wrongly forget what it knew.
      let end = MonotonicTime.now + RegisterInstance.lease + .seconds(1)
      while .now < end { try #require(await load.reaches(probes[0].id, probes[1].id)) }
      #expect(await failure { try await site.client().work() }?.details["service"] == "registry")
      try await site.start("registry")
      #expect(await eventually(within: .seconds(2)) { await client.instances(of: "probe") == 2 })
      #expect(await load.stop().failures == [])
    }
  }

  @Test func eitherOfTwoRegistriesIsEnough() async throws {
    try await withSite { site in
      try await site.initialize(registries: 2)
      let first = try await site.start("registry")
      try await site.start("registry", settings: ["GEAR_LISTEN": site.endpoint(1)])
      let probe = try await site.start("probe")
      let client = try site.client()
      for index in 0...1 {
        #expect(
          await eventually { await client.instances(of: "probe", at: site.endpoint(index)) == 1 })
      }
      try await site.stop(first, with: SIGKILL)
      #expect(try await site.client().work() == probe.id)
    }
  }
}
