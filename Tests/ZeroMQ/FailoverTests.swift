import Foundation
import GearbusTestSupport
import Testing

@testable import GearbusBusZeroMQ

/// Which instance gets a call, and when another gets it again.
@Suite(.serialized) struct FailoverTests {
  private let barrier = Barrier()

  @Test func aCallGoesToTheInstanceWithTheFewestInFlight() async throws {
    try await withBus(of: ["a", "b", "c"], serving: barrier.serve) { bus in
      let held = Task {
        try await bus.client.call("notes.work", "hold", at: bus.servers[0].endpoint)
      }
      try #require(await waitUntil { barrier.arrived == 1 })
      var names: Set<String> = []
      for _ in 0..<6 { names.insert(try await bus.client.call()) }
      #expect(names == ["b", "c"])
      barrier.open()
      #expect(try await held.value == "a")
    }
  }

  @Test(arguments: [
    (Status.unavailable, true, 2), (.unavailable, false, 1), (.internal, true, 1),
    (.conflict, true, 1),
  ])
  func onlyARepeatableCallThatWasUnavailableIsTriedOnAnotherInstance(
    status: Status, isRepeatable: Bool, attempts: Int
  ) async throws {
    try await withBus(of: ["a", "b"]) { name, request in
      guard request.message.headers.isRepeat else { throw ServiceError(status, "Refused.") }
      return .text(name)
    } test: { bus in
      let error = await failure {
        try await bus.client.call(headers: ["idempotency-key": "k"], isRepeatable: isRepeatable)
      }
      #expect(error?.status == (attempts == 2 ? nil : status))
      #expect(bus.servers.map(\.requests.count).sorted() == [attempts - 1, 1])
    }
  }

  @Test(arguments: [(2, 2), (5, 4)])
  func aCallIsTriedOnceOnAnInstanceAndFourTimesAtMost(instances: Int, attempts: Int) async throws {
    try await withBus(of: (1...instances).map(String.init)) { _, _ in
      throw ServiceError(.unavailable, "Faulty.")
    } test: { bus in
      #expect(await failure { try await bus.client.call(isRepeatable: true) }?.message == "Faulty.")
      #expect(
        bus.servers.map(\.requests.count).filter { $0 > 0 } == Array(repeating: 1, count: attempts))
    }
  }

  @Test func anInstanceThatKeepsFailingLosesItsTurn() async throws {
    try await withBus(of: ["faulty", "sound"]) { name, _ in
      guard name == "sound" else { throw ServiceError(.internal, "Faulty.") }
      return .text(name)
    } test: { bus in
      var successesInARow = 0
      for _ in 0..<500 where successesInARow < 3 {
        let error = await failure { try await bus.client.call() }
        successesInARow = error == nil ? successesInARow + 1 : 0
      }
      #expect(successesInARow == 3)
      #expect(bus.servers[0].requests.count >= CircuitBreaker.failuresToOpen)
    }
  }

  @Test func retriesStopWhenTheirBudgetIsSpent() async throws {
    try await withBus(of: ["a", "b"]) { _, _ in
      throw ServiceError(.unavailable, "Faulty.")
    } test: { bus in
      _ = try await concurrently(150) { _ in
        await failure { try await bus.client.call(isRepeatable: true) }
      }
      #expect(bus.servers.flatMap(\.requests).count == 150 + 100)
    }
  }

  @Test(arguments: [true, false])
  func aCallWhoseInstanceDiesGoesToAnotherOnlyIfItIsRepeatable(isRepeatable: Bool) async throws {
    try await withBus(of: ["a", "b"]) { name, request in
      if !request.message.headers.isRepeat { try await barrier.wait() }
      return .text(name)
    } test: { bus in
      defer { barrier.open() }
      let call = Task {
        try await bus.client.call(headers: ["idempotency-key": "k"], isRepeatable: isRepeatable)
      }
      try #require(await waitUntil { barrier.arrived == 1 })
      let dying = try #require(bus.servers.first { !$0.requests.isEmpty })
      let other = try #require(bus.servers.first { $0 !== dying })
      await dying.transport.close()
      if isRepeatable {
        #expect(try await call.value == other.name)
      } else {
        #expect(
          await failure { try await call.value }
            == ServiceError(.unavailable, "The notes instance went away during the call."))
      }
      #expect(other.requests.map(\.message.headers.idempotencyKey) == (isRepeatable ? ["k"] : []))
    }
  }

  @Test func anInstanceThatHangsIsGivenUpAndUsedAgainOnceItAnswers() async throws {
    try await withBus(serving: barrier.serve) { bus in
      let server = bus.servers[0]
      let client = try ZeroMQTransport(configuration: bus.registry.configuration)
      try await client.call(isRepeatable: true)
      let resume = DispatchSemaphore(value: 0)
      try #require(server.transport.executor as? EventLoop).perform { resume.wait() }
      let error = await failure { try await client.call("notes.work", "hold") }
      resume.signal()
      #expect(error?.message == "The notes instance stopped answering during the call.")
      #expect(try await client.call(isRepeatable: true) == "a")
      #expect(await waitUntil { barrier.cancelled == 1 })
    }
  }

  @Test func aDrainingInstanceFinishesWhatItAcceptedAndSendsNewCallsElsewhere() async throws {
    try await withBus(of: ["a", "b"], serving: barrier.serve) { bus in
      let draining = bus.servers[0]
      // Equal loads, so that it is not its load that keeps calls from the one that drains.
      let held = bus.servers.map { server in
        Task { try await bus.client.call("notes.work", "hold", at: server.endpoint) }
      }
      try #require(await waitUntil { barrier.arrived == 2 })
      let closed = Latch<Void>()
      let isDrained = Locked(false)
      let drain = Task {
        await draining.server.drain(within: ampleTime) { closed.open(()) }
        isDrained.withLock { $0 = true }
      }
      try await closed.wait()

      let raw = try RawClient(of: draining)
      raw.send(id: 1)
      let refusal = try await raw.receive().header
      #expect(refusal.subject == "unavailable")
      #expect(refusal.headers == ["draining": "1", "not-started": "1"])
      for _ in 0..<4 { #expect(try await bus.client.call() == "b") }
      #expect(!isDrained.value && draining.requests.count == 1)

      barrier.open()
      #expect(try await held[0].value == "a")
      await drain.value
    }
  }

  @Test func drainingEndsAtItsLimitThoughACallGoesOn() async throws {
    try await withBus(serving: barrier.serve) { bus in
      let held = Task { try await bus.client.call("notes.work", "hold") }
      try #require(await waitUntil { barrier.arrived == 1 })
      await bus.servers[0].server.drain(within: .zero) {}
      barrier.open()
      #expect(try await held.value == "a")
    }
  }

  @Test func closingATransportFailsItsCallsAndAllLaterOnes() async throws {
    try await withBus(serving: barrier.serve) { bus in
      defer { barrier.open() }
      let held = Task { try await bus.client.call("notes.work", "hold") }
      try #require(await waitUntil { barrier.arrived == 1 })
      await bus.client.close()
      #expect(await failure { try await held.value } == .closed)
      #expect(await failure { try await bus.client.call() } == .closed)
    }
  }
}
