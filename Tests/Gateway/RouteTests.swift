import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusGateway

/// What the routes make of a request, with no socket. The system tests have the rest.
@Suite struct RouteTests {
  private struct WhereFrom: ServiceRequest {
    typealias Reply = [String: String]
    static let route = Route("auth.whereFrom", access: .anyone, effect: .read)
    static let example = WhereFrom()
  }

  private func send(
    _ path: String, method: String = "GET", from peer: String = "127.0.0.1",
    headers: [String: String] = [:], settings: [String: String] = [:], down: String? = nil
  ) async throws -> (code: Int, body: JSONValue?, headers: [String: String]) {
    let bus = InProcessBus()
    for name in coreServices where name != down {
      try await bus.start(
        ServiceDefinition(name) {
          if name == "auth" {
            $0.handle(WhereFrom.self) { _, call in
              ["address": call.caller.address ?? "", "service": call.caller.service ?? ""]
            }
          }
        })
    }
    let settings = try GatewaySettings(.init(settings: settings))
    let routes = try Routes(
      bus: Bus(client: bus.client(asService: "gateway")), settings: settings,
      files: WebFiles(folder: settings.webFolder), authority: nil, notice: RelayNotice(version: "1")
    )
    let response = try await routes.respond(
      to: HTTPRequest(
        method: method, path: path, headers: headers, peer: #require(NetworkAddress(peer))))
    await bus.stop()
    return (
      response.status, try? JSON.decode(JSONValue.self, from: response.body),
      Dictionary(response.allHeaders.map { ($0, $1) }) { $1 }
    )
  }

  @Test(
    arguments: [(nil, 200, "ok"), ("sharing", 200, "degraded"), ("inventory", 503, "unavailable")]
      as [(String?, Int, String)])
  func healthSaysWhetherGearCanBeLent(down: String?, code: Int, status: String) async throws {
    var health = try await send("/healthz", down: down)
    // Beside the other tests, a service that is up can miss the check's short deadline.
    _ = try await eventually(within: .seconds(240)) {
      if health.body?["status"]?.string == status { return true }
      health = try await send("/healthz", down: down)
      return false
    }
    #expect((health.code, health.body?["status"]?.string) == (code, status))
    #expect(health.body?["services"]?[down ?? "auth"] == (down == nil ? "ok" : "unavailable"))
  }

  @Test func whatIsNotThereIsToldFromWhatIsDown() async throws {
    #expect(
      try await [
        send("/other").code, send("/assets/../index.html").code,
        send("/healthz", method: "POST").code,
      ] == [404, 404, 405])
    #expect(
      try await send("/api/v1/auth.pnig", method: "POST").body?["message"]?.string?.contains(
        "Did you mean auth.ping?") == true)
    #expect(
      try await [
        send("/api/v1/other.ping", method: "POST").code,
        send("/api/v1/sharing.ping", method: "POST", down: "sharing").code,
      ] == [404, 503])
  }

  @Test(arguments: [("192.0.2.7", "192.0.2.7"), ("10.0.0.1", "198.51.100.2")])
  func onlyATrustedProxyCanSayWhereACallIsFrom(peer: String, address: String) async throws {
    let reply = try await send(
      "/api/v1/auth.whereFrom", method: "POST", from: peer,
      headers: ["x-forwarded-for": "203.0.113.1, 198.51.100.2, 10.0.0.2"],
      settings: ["GEAR_TRUSTED_PROXIES": "10.0.0.0/24"])
    #expect(reply.body == ["address": .string(address), "service": ""])
  }

  @Test func aPlainRequestFromAnotherMachineIsSentToHTTPS() async throws {
    let settings = ["GEAR_PUBLIC_URL": "https://cage.example.edu:7443"]
    let host = ["host": "cage.example.edu:7410"]
    #expect(
      try await send("/s/a b", headers: host, settings: settings).headers["Location"]
        == "https://cage.example.edu:7443/s/a%20b")
    #expect(
      try await send("/api/v1/auth.ping", method: "POST", headers: host, settings: settings).code
        == 403)
    #expect(
      try await send(
        "/api/v1/auth.ping", method: "POST", headers: ["host": "127.0.0.1:7410"], settings: settings
      ).code == 200)
  }

  @Test(arguments: [
    "text/html", "TEXT/HTML; charset=utf-8", "image/svg+xml", "application/xhtml+xml",
    "text/javascript", "text/plain\r\nX: y", "text/plain, text/html", "",
  ])
  func aFileThatCouldRunIsOnlyEverADownload(type: String) {
    let headers = Dictionary(
      HTTPResponse(file: "a\"\r\n.html", type: type).allHeaders.map { ($0, $1) }
    ) { $1 }
    #expect(headers["Content-Disposition"] == "attachment; filename*=UTF-8''a%22%0D%0A.html")
    #expect(
      headers["Content-Type"] == (type == "image/svg+xml" ? type : "application/octet-stream"))
    #expect(
      headers["Content-Security-Policy"]?.contains("sandbox") == true
        && headers["X-Content-Type-Options"] == "nosniff")
  }

  @Test func anAddressGetsTenSecondsOfItsRateAtOnce() {
    let limit = RateLimit(perSecond: 5)
    let now = MonotonicTime.now
    #expect((0..<80).count { _ in limit.admits("a", at: now) } == 50)
    #expect(
      limit.admits("b", at: now)
        && (0..<80).count { _ in limit.admits("a", at: now + .seconds(2)) } == 10)
  }

  @Test func oneAddressCannotTakeEveryConnection() throws {
    let limits = try ConnectionLimits(settings: GatewaySettings(.init()))
    let peer = try #require(NetworkAddress("192.0.2.7"))
    let lines = (0..<ConnectionLimits.connectionsPerAddress).map { _ in
      limits.open(peer: peer, descriptor: -1)
    }
    #expect(try !limits.admits(peer) && limits.admits(#require(NetworkAddress("192.0.2.8"))))
    limits.close(lines[0])
    #expect(limits.admits(peer))
  }
}
