import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusGateway

@Suite struct HealthTests {
  private func get(_ path: String, method: String = "GET", down: String? = nil) async throws -> (
    code: Int, body: JSONValue
  ) {
    let bus = InProcessBus()
    for name in coreServices where name != down {
      try await bus.start(ServiceDefinition(name) { _ in })
    }
    let response = await Routes(client: bus.client()).respond(
      to: HTTPRequest(method: method, path: path))
    await bus.stop()
    return (response.status, try JSON.decode(JSONValue.self, from: response.body))
  }

  @Test(
    arguments: [(nil, 200, "ok"), ("sharing", 200, "degraded"), ("inventory", 503, "unavailable")]
      as [(String?, Int, String)])
  func healthSaysWhetherGearCanBeLent(down: String?, code: Int, status: String) async throws {
    let health = try await get("/healthz", down: down)
    #expect((health.code, health.body["status"]?.string) == (code, status))
    #expect(health.body["services"]?[down ?? "auth"] == (down == nil ? "ok" : "unavailable"))
  }

  @Test func otherPathsAndMethodsAreRefused() async throws {
    #expect(try await [get("/other").code, get("/healthz", method: "POST").code] == [404, 405])
  }
}
