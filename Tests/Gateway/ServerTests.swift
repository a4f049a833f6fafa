import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusGateway

struct ClosureApplication: HTTPApplication {
  var handler: @Sendable (HTTPRequest) async -> HTTPResponse = { _ in
    HTTPResponse(page: "done".utf8)
  }

  var executor: (any TaskExecutor)? { nil }
  func streamsBody(of request: HTTPRequest) -> Bool { false }
  func respond(to request: HTTPRequest) async -> HTTPResponse { await handler(request) }
}

extension ConnectionLimits {
  convenience init(readSeconds: Int = 600) throws {
    self.init(
      settings: try GatewaySettings(.init(settings: ["GEAR_HTTP_PATIENCE": String(readSeconds)])))
  }
}

/// The real HTTP server, on a loopback port.
@Suite struct ServerTests {
  private let port: ReservedPort

  init() throws { port = try ReservedPort() }

  private func start(_ application: any HTTPApplication, limits: ConnectionLimits? = nil) throws
    -> HTTPServer
  {
    try HTTPServer(
      address: port.address, tls: nil, limits: limits ?? ConnectionLimits(), sharesPort: false,
      application: application)
  }

  private func serving(
    _ application: any HTTPApplication, limits: ConnectionLimits? = nil,
    _ test: () async throws -> Void
  ) async throws {
    let server = try start(application, limits: limits)
    do { try await test() } catch { Issue.record(error) }
    await server.stop()
  }

  @Test func aRequestReachesTheApplicationWhole() async throws {
    let seen = Latch<HTTPRequest>()
    let application = ClosureApplication { request in
      seen.open(request)
      return HTTPResponse(status: 201, contentType: "text/plain", body: request.body.reversed())
        .with("X-Good", "yes").with("X-Bad", "a\r\nX-Injected: b")
    }
    try await serving(application) {
      let reply = try await TestConnection.request(
        "POST /a%20b?c=d+e%26&f", ["X-Twice: 1", "x-twice: 2", "Cookie: xa=0; a=1", "Cookie: b=2"],
        body: Data("abc".utf8), to: port)
      #expect(reply.status == 201 && reply.text == "cba")
      #expect(
        reply.headers.keys.filter { $0.hasPrefix("X-") }.sorted() == [
          "X-Content-Type-Options", "X-Good",
        ])
      let request = try #require(seen.value)
      #expect(request.method == "POST" && request.path == "/a b" && !request.isSecure)
      #expect(request.parameters == ["c": "d e&", "f": ""] && request.headers["x-twice"] == "1, 2")
      #expect(request.cookie("a") == "1" && request.cookie("b") == "2")
      #expect(request.peer.description == "127.0.0.1")
    }
  }

  @Test func aFileGoesUpAndComesDownAChunkAtATime() async throws {
    let gateway = try await TestGateway(running: ["sharing"])
    let bearer = "Authorization: Bearer " + gateway.services.signIn("sample").token
    let pattern = Data((0..<251).map { UInt8($0) })
    var content = Data()
    while content.count < 2_200_000 { content += content + pattern }
    content = content.prefix(2_200_000)
    try await serving(gateway.routes) { [content] in
      let stored = try await TestConnection.request(
        "PUT /api/v1/files/sharing?name=a+b.html", [bearer, "Content-Type: text/html"],
        body: content, to: port)
      #expect(
        try JSON.decode(StoredFile.self, from: Array(stored.body))
          == StoredFile(
            id: "fil_1", name: "a b.html", contentType: "text/html", size: 2_200_000,
            received: 2_200_000))
      #expect(
        gateway.services.calls(of: "sharing.uploadChunk").map { $0.attachments[0].count }
          == [1 << 20, 1 << 20, 102_848])
      let fetched = try await TestConnection.request(
        "GET /api/v1/files/sharing/fil_1", [bearer], to: port)
      #expect(fetched.body == content)
      #expect(fetched.headers["Content-Type"] == "application/octet-stream")
      #expect(fetched.headers["Content-Disposition"] == "attachment; filename*=UTF-8''a%20b.html")

      let empty = try await TestConnection.request("PUT /api/v1/files/sharing", [bearer], to: port)
      #expect(try JSON.decode(StoredFile.self, from: Array(empty.body)).size == 0)
    }
  }

  @Test(arguments: [
    ("PUT /api/v1/files/sharing", 99_999_999, 401), ("PUT /api/v1/files/sharing", 1 << 30 + 1, 413),
    ("POST /api/v1/sharing.ping", 16 << 20 + 1, 413),
  ])
  func aRefusalComesBeforeTheBodyIsSent(line: String, length: Int, code: Int) async throws {
    let gateway = try await TestGateway(running: ["sharing"])
    try await serving(gateway.routes) {
      let connection = try TestConnection(to: port)
      await connection.send(TestConnection.head(line, ["Content-Length: \(length)"]))
      #expect(try await connection.reply().status == code)
    }
  }

  @Test func aBodyOfNoStatedLengthIsRefusedOnceItIsTooLarge() async throws {
    try await serving(ClosureApplication()) {
      let connection = try TestConnection(to: port)
      await connection.send(
        TestConnection.head("POST /", ["Transfer-Encoding: chunked"]) + "1000001\r\n")
      await connection.send(Data(count: 16 << 20 + 1))
      await connection.send("\r\n0\r\n\r\n")
      #expect(try await connection.reply().status == 413)
    }
  }

  @Test func bodiesShareOneAllowanceOfMemoryAndGiveItBack() async throws {
    let limits = try ConnectionLimits()
    limits.reserve(bytes: ConnectionLimits.bufferLimit - 100)
    try await serving(ClosureApplication(), limits: limits) {
      var codes: [Int] = []
      for size in [101, 100, 100] {
        codes.append(
          try await TestConnection.request("POST /", body: Data(count: size), to: port).status)
      }
      #expect(codes == [429, 200, 200])
    }
  }

  @Test(arguments: [
    "", "POST / HTTP/1.1\r\nX: ", TestConnection.head("POST /", ["Content-Length: 999999"]),
  ])
  func aClientThatSendsNothingOrAByteNowAndThenIsCutOff(start: String) async throws {
    try await serving(ClosureApplication(), limits: ConnectionLimits(readSeconds: 1)) {
      let connection = try TestConnection(to: port)
      await connection.send(start)
      if !start.isEmpty { try #require(await waitUntil { await !connection.send("x") }) }
      #expect(await connection.rest().isEmpty)
    }
  }

  @Test func clientsThatSendNothingHoldNobodyUp() async throws {
    try await serving(ClosureApplication()) {
      let idle = try (0..<50).map { _ in try TestConnection(to: port) }
      await idle[0].send("POST / HTTP/1.1\r\nX: ")
      #expect(try await TestConnection.request("GET /", to: port).text == "done")
      withExtendedLifetime(idle) {}
    }
  }

  @Test(arguments: [true, false]) func aStreamThatFailsIsCutOffWithoutItsEnd(fails: Bool)
    async throws
  {
    let application = ClosureApplication { _ in
      HTTPResponse(contentType: "text/plain") { write in
        for part in ["a", "b"] { try await write(Array(part.utf8)) }
        if fails { throw ServiceError(.unavailable, "Gone.") }
      }
    }
    try await serving(application) {
      let connection = try TestConnection(to: port)
      // The second request makes the server close a connection that it kept open.
      await connection.send(
        "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n" + TestConnection.head("HEAD /"))
      let reply = try await connection.reply()
      #expect(reply.text == "ab" && reply.isWhole == !fails)
    }
  }

  @Test func aStreamEndsWhenItsClientHasGone() async throws {
    let started = Latch<Void>()
    let ended = Latch<Void>()
    let application = ClosureApplication { _ in
      HTTPResponse(contentType: "text/plain") { write in
        defer { ended.open(()) }
        started.open(())
        while true { try await write([UInt8](repeating: 32, count: 1000)) }
      }
    }
    try await serving(application) {
      let connection = try TestConnection(to: port)
      await connection.send(TestConnection.head("GET /"))
      try await started.wait()
      connection.hangUp()
      #expect(await waitUntil { ended.value != nil })
    }
  }

  @Test func stoppingEndsOpenStreamsAndFreesThePort() async throws {
    let started = Latch<Void>()
    let cancelled = Latch<Void>()
    let server = try start(
      ClosureApplication { _ in
        HTTPResponse(contentType: "text/plain") { _ in
          started.open(())
          defer { cancelled.open(()) }
          try await Latch<Void>().wait()
        }
      })
    let connection = try TestConnection(to: port)
    await connection.send(TestConnection.head("GET /"))
    try await started.wait()
    #expect(
      await failure { try start(ClosureApplication()) }?.message
        == "Cannot listen on \(port.address): Address already in use.")
    await server.stop()
    #expect(await waitUntil { cancelled.value != nil })
    try await start(ClosureApplication()).stop()
  }

  @Test(arguments: ["localhost:7410", "127.0.0.1", "7410"])
  func anAddressNeedsANumericHostAndAPort(address: String) async throws {
    let error = await failure {
      try HTTPServer(
        address: address, tls: nil, limits: ConnectionLimits(), sharesPort: false,
        application: ClosureApplication())
    }
    #expect(error?.message.hasPrefix("GEAR_HTTP must look like") == true)
  }
}
