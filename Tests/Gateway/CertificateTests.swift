import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusGateway

/// OpenSSL, which shares no code with the gateway, judges the certificates.
@Suite struct CertificateTests {
  private let folder: TemporaryFolder

  init() throws { folder = try TemporaryFolder() }

  private func certificates(for host: String) throws -> Certificates {
    try Certificates(
      settings: GatewaySettings(
        .init(settings: ["GEAR_PUBLIC_URL": "https://\(host)"], dataDirectory: folder.path)))
  }

  private func verify(_ pair: Certificates.Pair, by authority: String?, _ options: String...)
    async throws -> Outcome
  {
    try await execute(
      [
        "openssl", "verify", "-x509_strict", "-purpose", "sslserver", "-CAfile",
        folder.write("authority.crt", #require(authority).utf8),
      ] + options, input: pair.certificate)
  }

  /// What a client that trusts the authority gets over TLS. Empty if it does not trust the server.
  private func get(_ path: String, from port: ReservedPort, trusting authority: String) async throws
    -> String
  {
    try await execute(
      [
        "openssl", "s_client", "-quiet", "-verify_return_error", "-verify_hostname", "gear.example",
        "-connect", port.address, "-CAfile", folder.write("authority.crt", authority.utf8),
      ], input: TestConnection.head("GET " + path)
    ).output
  }

  @Test(arguments: [
    ("gear.example", "-verify_hostname", "gear.example"), ("192.0.2.7", "-verify_ip", "192.0.2.7"),
    ("[fd00::7]", "-verify_ip", "fd00::7"),
  ])
  func theLocalAuthorityVouchesForItsHost(host: String, option: String, name: String) async throws {
    let certificates = try certificates(for: host)
    let outcome = try await verify(
      certificates.current(replacing: nil), by: certificates.authority, option, name)
    #expect(outcome.status == 0, "\(outcome)")
  }

  @Test(arguments: ["other.example", "192.0.2.8"])
  func theLocalAuthorityCannotVouchForAnyOtherHost(host: String) async throws {
    let authority = try certificates(for: "gear.example").authority
    try FileManager.default.copyItem(
      atPath: "\(folder.path)/authority-gear.example.json",
      toPath: "\(folder.path)/authority-\(host).json")
    let outcome = try await verify(certificates(for: host).current(replacing: nil), by: authority)
    #expect((outcome.output + outcome.errors).contains("permitted subtree violation"))
  }

  @Test func theAuthorityIsKeptInASecretFileAndACertificateUntilItIsDue() throws {
    let first = try certificates(for: "gear.example")
    #expect(try certificates(for: "gear.example").authority == first.authority)
    #expect(
      try FileManager.default.contentsOfDirectory(atPath: folder.path) == [
        "authority-gear.example.json"
      ])
    let attributes = try FileManager.default.attributesOfItem(
      atPath: "\(folder.path)/authority-gear.example.json")
    #expect((attributes[.posixPermissions] as? NSNumber)?.intValue == 0o600)

    var pair = try first.current(replacing: nil)
    #expect(try first.current(replacing: pair) == pair)
    pair.renewAt = .now - .seconds(1)
    #expect(try first.current(replacing: pair).key != pair.key)
  }

  @Test func aLocalAuthorityNeedsADataFolder() async {
    let error = await failure { try Certificates(settings: GatewaySettings(.init())) }
    #expect(error?.message.contains("GEAR_DATA") == true)
  }

  @Test func theOperatorsNewCertificateIsTakenUpUnlessItIsHalfWritten() async throws {
    let old = try certificates(for: "gear.example")
    try FileManager.default.removeItem(atPath: "\(folder.path)/authority-gear.example.json")
    let new = try certificates(for: "gear.example")
    let oldPair = try old.current(replacing: nil)
    let newPair = try new.current(replacing: nil)
    let files = try Certificates(
      settings: GatewaySettings(
        .init(settings: [
          "GEAR_TLS_CERT": folder.write("own.crt", oldPair.certificate.utf8),
          "GEAR_TLS_KEY": folder.write("own.key", oldPair.key.utf8),
        ])))
    #expect(files.authority == nil)
    let port = try ReservedPort()
    let listener = try TLSListener(certificates: files) {
      try HTTPServer(
        address: port.address, tls: $0, limits: ConnectionLimits(), sharesPort: false,
        application: ClosureApplication { HTTPResponse(page: "secure: \($0.isSecure)".utf8) })
    }

    _ = try folder.write("own.crt", newPair.certificate.utf8)
    try await listener.renew()
    #expect(
      try await get("/", from: port, trusting: #require(old.authority)).hasSuffix("secure: true"))
    _ = try folder.write("own.key", newPair.key.utf8)
    try await listener.renew()
    #expect(
      try await get("/", from: port, trusting: #require(new.authority)).hasSuffix("secure: true"))
    await listener.stop()
  }

  @Test func aGatewayWithAPublicHTTPSAddressOffersItsAuthorityAndSpeaksTLS() async throws {
    let plain = try ReservedPort()
    let secure = try ReservedPort()
    let bus = InProcessBus()
    let settings = [
      "GEAR_HTTP": plain.address, "GEAR_HTTPS": secure.address,
      "GEAR_PUBLIC_URL": "https://gear.example",
      "GEAR_HTTP_PATIENCE": "600",
    ]
    try await bus.start(
      .gateway, environment: .init(settings: settings, dataDirectory: folder.path))
    let authority = try await TestConnection.request("GET /trust/authority.crt", to: plain).text
    let page = try await get("/trust", from: secure, trusting: authority)
    await bus.stop()
    let printed = try await execute(
      ["openssl", "x509", "-noout", "-fingerprint", "-sha256"], input: authority
    ).output
    let fingerprint = try #require(printed.split(separator: "=").last).replacing(":", with: " ")
      .dropLast()
    #expect(
      page.contains("<code>\(fingerprint)</code>") && page.contains("<strong>gear.example</strong>")
    )
  }
}
