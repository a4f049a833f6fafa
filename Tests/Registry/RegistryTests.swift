import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusRegistry

@Suite struct RegistryTests {
  private let bus = InProcessBus()
  private let time = Locked(MonotonicTime(nanoseconds: 0))

  init() async throws { try await bus.start(.registry { [time] in time.value }) }

  private func register(
    _ id: String, as service: String = "toy", key: String = "toy", port: Int = 1
  ) async throws {
    try await bus.client(asService: key).call(
      RegisterInstance(id: id, service: service, endpoint: "tcp://127.0.0.1:\(port)", version: "1"))
  }

  private func listed(_ service: String = "toy") async throws -> [String] {
    try await bus.client().call(Resolve(service: service)).instances.map(\.id)
  }

  @Test func aLeaseRunsOutUnlessItIsRenewed() async throws {
    try await register("a")
    try await register("b", port: 2)
    time.withLock { $0 = $0 + .seconds(2) }
    try await register("a")
    #expect(try await listed() == ["a", "b"])
    #expect(try await !bus.client().call(Resolve()).complete)
    time.withLock { $0 = $0 + .seconds(2) }
    #expect(try await listed() == ["a"])
    #expect(try await bus.client().call(Resolve()).complete)
  }

  @Test func aNewInstanceAtAnEndpointReplacesTheOld() async throws {
    try await register("old")
    try await register("new")
    #expect(try await listed() == ["new"])
  }

  @Test func nobodyCanPoseAsAnotherService() async throws {
    let request = RegisterInstance(
      id: "x", service: "auth", endpoint: "tcp://127.0.0.1:1", version: "1")
    for client in [bus.client(), bus.client(as: .admin), bus.client(asService: "inventory")] {
      #expect(await failure { try await client.call(request) }?.status == .forbidden)
    }
    #expect(try await listed("auth").isEmpty)
  }

  @Test func onlyItsOwnServiceCanEndALease() async throws {
    try await register("a")
    try await bus.client(asService: "other").call(DeregisterInstance(id: "a"))
    #expect(try await listed() == ["a"])
    try await bus.client(asService: "toy").call(DeregisterInstance(id: "a"))
    #expect(try await listed().isEmpty)
  }
}
