import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusBusZeroMQ

@Suite(.serialized) struct DeadlineTests {
  private struct Outer: ServiceRequest {
    typealias Reply = NoReply
    static let route = Route("notes.outer", access: .anyone, effect: .read)
    static let example = Outer()
  }

  private let barrier = Barrier()

  /// A hosted service, whose `notes.outer` makes a call over the bus that is held at the barrier.
  private func withNestedCall(_ test: (LoopbackBus) async throws -> Void) async throws {
    let host = Latch<InProcessBus>()
    try await withBus { name, request in
      guard request.message.operation == Outer.route.name else {
        return try await barrier.serve(name, request)
      }
      // The host's own time limit is set later, so that it is the bus that ends the call.
      return try await host.wait().client().transport.send(
        request.message, Delivery(deadline: request.deadline + .seconds(60)))
    } test: { bus in
      let services = InProcessBus()
      try await services.start(
        ServiceDefinition("notes") { service in
          service.handle(Outer.self) { _, _ in
            try await ServiceClient(transport: bus.client).raw(
              "notes.work", "hold", options: CallOptions(timeout: .seconds(3600)))
            return NoReply()
          }
        })
      host.open(services)
      try await test(bus)
      await services.stop()
    }
  }

  @Test func aDeadlineTravelsAlongNestedCalls() async throws {
    try await withNestedCall { bus in
      let latest = MonotonicTime.now + ampleTime * 2
      let call = Task { try await bus.client.call("notes.outer") }
      try #require(await waitUntil { barrier.arrived == 1 })
      #expect(bus.servers[0].requests.map { $0.deadline < latest } == [true, true])
      call.cancel()
      try #require(await waitUntil { barrier.cancelled == 1 })

      // On a busy machine the deadline can pass before the nested call is made.
      var timeout = Duration.milliseconds(50)
      while barrier.arrived == 1 {
        timeout *= 2
        let error = await failure { try await bus.client.call("notes.outer", timeout: timeout) }
        try #require(error?.status == .timeout)
      }
      #expect(await waitUntil { barrier.cancelled == barrier.arrived })
    }
  }

  @Test func cancellationTravelsAlongNestedCalls() async throws {
    try await withNestedCall { bus in
      let call = Task { try await bus.client.call("notes.outer") }
      try #require(await waitUntil { barrier.arrived == 1 })
      call.cancel()
      await #expect(throws: CancellationError.self) { try await call.value }
      #expect(await waitUntil { barrier.cancelled == 1 })
    }
  }

  @Test func aCallThatIsAlreadyLateOrCancelledIsNotSent() async throws {
    try await withBus(serving: barrier.serve) { bus in
      #expect(await failure { try await bus.client.call(timeout: .zero) }?.status == .timeout)
      let cancelled = Task {
        withUnsafeCurrentTask { $0?.cancel() }
        try await bus.client.call()
      }
      await #expect(throws: CancellationError.self) { try await cancelled.value }
      try await bus.client.call("notes.work", "last")
      #expect(bus.servers[0].requests.map(\.text) == ["last"])
    }
  }

  @Test func aServerEndsACallAtItsDeadlineWithOneReply() async throws {
    try await withBus(serving: barrier.serve) { bus in
      let raw = try RawClient(of: bus.servers[0])
      raw.send(id: 1, "hold", timeout: .milliseconds(30))
      let header = try await raw.receive().header
      #expect(header.id == "1" && header.subject == "timeout")
      try #require(await waitUntil { barrier.cancelled == 1 })
      // A second reply to that call would come in place of this one's.
      raw.send(id: 2)
      #expect(try await raw.receive().header.id == "2")
    }
  }

  @Test func aCancellationEndsOnlyThatCallOfThatConnectionAndHasNoReply() async throws {
    try await withBus(serving: barrier.serve) { bus in
      let other = try RawClient(of: bus.servers[0])
      let raw = try RawClient(of: bus.servers[0])
      other.send(id: 2, "hold")
      try #require(await waitUntil { barrier.arrived == 1 })
      raw.send(id: 1, "hold")
      raw.send(id: 2, "hold")
      raw.send(["", "GEAR/1 bus.cancel\nid: 2"])
      try #require(await waitUntil { barrier.cancelled == 1 })
      barrier.open()
      #expect(try await raw.receive().header.id == "1")
      #expect(try await other.receive().body == "a")
    }
  }

  @Test func aRequestGetsTheDefaultTimeAndNoMoreThanTheLongest() {
    let start = MonotonicTime(nanoseconds: 0)
    #expect(
      [nil, 1500, .max].map { start.deadline(afterMilliseconds: $0) - start }
        == [.seconds(30), .milliseconds(1500), .seconds(3600)])
  }
}
