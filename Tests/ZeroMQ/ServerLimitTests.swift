import Foundation
import GearbusTestSupport
import Testing

@testable import GearbusBusZeroMQ

@Suite(.serialized) struct ServerLimitTests {
  private let barrier = Barrier()

  @Test func aHandlerThatBlocksItsThreadHoldsUpNobody() async throws {
    let started = Locked(0)
    let resume = DispatchSemaphore(value: 0)
    let block: @Sendable () -> Void = { resume.wait() }
    try await withBus { name, request in
      guard request.text == "block" else { return .text(name) }
      started.withLock { $0 += 1 }
      block()
      return .text("unblocked")
    } test: { bus in
      let blocked = Task {
        try await concurrently(4) { _ in try await bus.client.call("notes.work", "block") }
      }
      try #require(await waitUntil { started.value == 4 })
      for _ in 0..<20 { #expect(try await bus.client.call() == "a") }
      for _ in 0..<4 { resume.signal() }
      #expect(try await blocked.value == Array(repeating: "unblocked", count: 4))
    }
  }

  @Test func aClientQueuesWhatOneConnectionCannotCarry() async throws {
    try await withBus { _, request in
      try await barrier.wait()
      return .text(request.text)
    } test: { bus in
      let calls = (0..<1500).map { number in
        Task(executorPreference: bus.client.executor) {
          try await bus.client.call("notes.work", String(number))
        }
      }
      try #require(await waitUntil { barrier.arrived == 1024 })
      barrier.open()
      var replies: [Int?] = []
      for call in calls { replies.append(Int(try await call.value)) }
      #expect(replies == Array(0..<1500))
    }
  }

  @Test func callsBeyondAConnectionsLimitAreRefusedBeforeTheyStart() async throws {
    try await withBus(serving: barrier.serve) { bus in
      defer { barrier.open() }
      let raw = try RawClient(of: bus.servers[0])
      for id in 1...1025 { raw.send(id: id, "hold") }
      let header = try await raw.receive().header
      #expect(header.id == "1025" && header.subject == "rate-limited")
      #expect(header.headers["not-started"] == "1")
      #expect(try await bus.client.call() == "a")
    }
  }

  @Test func aCallThatAFullInstanceRefusesGoesToAnotherThoughItIsNotRepeatable() async throws {
    try await withBus(of: ["a", "b"], serving: barrier.serve) { bus in
      defer { barrier.open() }
      let crowd = try (0..<4).map { _ in try RawClient(of: bus.servers[0]) }
      for raw in crowd { for id in 1...1024 { raw.send(id: id, "hold") } }
      try #require(await waitUntil { barrier.arrived == 4096 })
      #expect(
        await failure { try await bus.client.call(at: bus.servers[0].endpoint) }?.status
          == .rateLimited)
      for _ in 0..<4 { #expect(try await bus.client.call() == "b") }
      withExtendedLifetime(crowd) {}
    }
  }

  @Test func aMalformedRequestIsToldWhyAndTheServerGoesOn() async throws {
    let header = "GEAR/1 notes.work"
    let cases = [
      ([header, "{}"], "invalid", "delimiter"),
      (["", "GET / HTTP/1.1", "{}"], "invalid", "GEAR/1"),
      (["", header], "invalid", "no body frame"),
      (
        ["", header + "\nx: " + String(repeating: "y", count: 20_000), "{}"], "too-large", "header"
      ),
      (["", header, "{}"] + Array(repeating: "x", count: 65), "too-large", "attachments"),
      (["", header, "{}"] + Array(repeating: "x", count: 500), "too-large", "attachments"),
      (["", header, String(repeating: "x", count: 17 << 20)], "too-large", "bytes"),
    ]
    try await withBus(serving: barrier.serve) { bus in
      let raw = try RawClient(of: bus.servers[0])
      for (frames, status, cause) in cases {
        raw.send(frames)
        let reply = try await raw.receive()
        #expect(reply.header.subject == status && reply.body.contains(cause), "\(reply)")
      }
      #expect(bus.servers[0].requests.isEmpty)
      raw.send(["first hop", "second hop", "", header, "{}"])
      let reply = try await raw.receive()
      #expect(reply.envelope == ["first hop", "second hop"] && reply.body == "a")
    }
  }

  @Test func aHeartbeatIsAnsweredWithoutAHandler() async throws {
    try await withBus(serving: barrier.serve) { bus in
      let raw = try RawClient(of: bus.servers[0])
      raw.send(["", "GEAR/1 bus.heartbeat"])
      let header = try await raw.receive().header
      #expect(header.subject == "ok" && header.id == nil && bus.servers[0].requests.isEmpty)
    }
  }

  @Test func aReplyThatIsTooLargeFailsItsCallAlone() async throws {
    try await withBus { name, request in
      ReplyMessage(
        status: .ok, body: Array(name.utf8),
        attachments: Array(repeating: Data([1]), count: Int(request.text) ?? 0))
    } test: { bus in
      #expect(
        await failure { try await bus.client.call("notes.work", "500") }?.message
          == "The reply is broken or too large.")
      let next = try await bus.client.call()
      #expect(next == "a")
    }
  }

  @Test func unreadRepliesCountAgainstTheirConnectionUntilTheyLeave() {
    let backlog = ReplyBacklog()
    var reservations = (0..<63).map { _ in backlog.add(1 << 20, for: [1]) }
    #expect(!backlog.isFull(for: [1]) && backlog.add(4096, for: [1]) == nil)
    reservations.append(backlog.add(1 << 20, for: [1]))
    #expect(backlog.isFull(for: [1]) && !backlog.isFull(for: [2]))
    reservations.removeFirst()
    #expect(!backlog.isFull(for: [1]) && reservations.count == 63)
  }

  @Test func anEndpointThatIsTakenIsNamed() async throws {
    try await withBus(serving: barrier.serve) { bus in
      let endpoint = bus.servers[0].endpoint
      let error = await failure { try await bus.client.listen(on: endpoint) { _ in .text("") } }
      #expect(error?.message.hasPrefix("Cannot listen on \(endpoint): ") == true)
    }
  }
}
