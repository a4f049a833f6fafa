import GearbusServiceHost
import Testing

@testable import GearbusSharing

/// The rule is asked as a function, and nothing is connected to.
@Suite struct AddressRuleTests {
  @Test(
    arguments: [
      ("93.184.216.34", true), ("172.32.0.1", true), ("2606:4700::1", true), ("127.0.0.1", false),
      ("127.9.9.9", false), ("10.1.2.3", false),
      ("172.31.255.255", false), ("192.168.0.1", false), ("169.254.1.1", false),
      ("100.64.0.1", false), ("0.0.0.0", false), ("255.255.255.255", false),
      ("::1", false), ("::", false), ("fe80::1", false), ("fd00::1", false),
      ("::ffff:10.0.0.1", false), ("64:ff9b::a00:1", false), ("2002:a00:1::", false),
    ])
  func aWebhookMayCallOnlyPublicAddresses(text: String, isAllowed: Bool) throws {
    let address = try #require(NetworkAddress(text))
    #expect(try AddressRule(allowing: nil).allows(address) == isAllowed)
    #expect(
      try AddressRule(allowing: "10.0.0.0/8, ::1").allows(address)
        == (isAllowed || ["10.1.2.3", "::1", "::ffff:10.0.0.1"].contains(text)))
  }

  @Test(arguments: [
    "http://localhost/x", "http://[::1]:8/", "https://10.0.0.1/", "file:///x",
    "http://a@hooks.invalid/", "http://hooks.invalid/\r\nX: y",
  ])
  func aURLThatIsPlainlyWrongIsRefusedAtOnce(url: String) {
    #expect(throws: ServiceError.self) { try AddressRule(allowing: nil).check(url: url) }
  }
}
