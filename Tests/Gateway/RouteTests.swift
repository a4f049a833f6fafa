import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusGateway

/// Where a request is from, where it is sent, and how much one address may ask.
@Suite struct RouteTests {
  @Test func aPathIsServedByItsOwnMethodOrNotAtAll() async throws {
    let gateway = try await TestGateway(running: [])
    #expect(try await gateway.get("/").text == "front page")
    #expect(try await gateway.send("HEAD", "/").status == 200)
    #expect(try await gateway.get("/.well-known/gearbus").value?["version"] == "1")
    for path in ["/other", "/assets/../index.html", "/trust"] {
      #expect(try await gateway.get(path).value?["status"] == "not-found")
    }
    let refusal = try await gateway.send("POST", "/healthz")
    #expect(refusal.status == 405 && refusal["Allow"] == "GET, HEAD")
  }

  @Test(arguments: [
    ("192.0.2.7", "198.51.100.2", "192.0.2.7"),
    ("10.0.0.1", "203.0.113.1, 198.51.100.2, 10.0.0.2", "198.51.100.2"),
    ("10.0.0.1", "203.0.113.1, unknown", "10.0.0.1"),
  ])
  func onlyATrustedProxyCanSayWhereACallIsFrom(peer: String, forwarded: String, address: String)
    async throws
  {
    let gateway = try await TestGateway(settings: ["GEAR_TRUSTED_PROXIES": "10.0.0.0/24"])
    let response = try await gateway.call(
      "inventory.echo", headers: ["x-forwarded-for": forwarded], from: peer)
    #expect(response.echo == Echo.Reply(address: address))
  }

  @Test func aPlainRequestFromAnotherMachineIsSentToHTTPS() async throws {
    let gateway = try await TestGateway(
      settings: ["GEAR_PUBLIC_URL": "https://gear.example:7443"], authority: "c2FtcGxl")
    let host = ["host": "gear.example:7410"]
    #expect(
      try await gateway.get("/s/a b?c=d", headers: host)["Location"]
        == "https://gear.example:7443/s/a%20b?c=d")
    #expect(try await gateway.get("/", headers: host)["Location"] == "/trust")
    #expect(try await gateway.get("/trust", headers: host).status == 200)
    #expect(try await gateway.call("inventory.ping", headers: host).status == 403)
    #expect(
      try await gateway.call("inventory.ping", headers: ["host": "127.0.0.1:7410"]).status == 200)
  }

  @Test func anAddressThatAsksTooOftenIsRefusedAndNoOtherIs() async throws {
    let gateway = try await TestGateway(running: [], settings: ["GEAR_HTTP_RATE": "1"])
    var codes: [Int] = []
    while codes.last != 429, codes.count < 1000 { codes.append(try await gateway.get("/").status) }
    #expect(codes.count > 10 && codes.last == 429)
    #expect(try await gateway.send("GET", "/", from: "192.0.2.7").status == 200)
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
    let clients = (0..<ConnectionLimits.connectionsPerAddress).map { _ in
      limits.open(peer: peer, descriptor: -1)
    }
    #expect(try !limits.admits(peer) && limits.admits(#require(NetworkAddress("192.0.2.8"))))
    limits.close(clients[0])
    #expect(limits.admits(peer))
  }
}
