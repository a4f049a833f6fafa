import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusGateway

@Suite struct SettingsTests {
  @Test func byDefaultOnlyThisMachineIsServed() throws {
    let settings = try GatewaySettings(.init(settings: ["GEAR_HTTP": "", "GEAR_RELAY": ""]))
    #expect(settings.http == "127.0.0.1:7410" && settings.https == nil && settings.relay == nil)
    #expect(settings.trustedProxies.isEmpty && !settings.sharesPorts)
  }

  @Test(
    arguments: [
      (["GEAR_PUBLIC_URL": "http://gear.example"], nil),
      (["GEAR_PUBLIC_URL": "https://gear.example"], "0.0.0.0:443"),
      (["GEAR_PUBLIC_URL": "https://gear.example:7443"], "0.0.0.0:7443"),
      (["GEAR_PUBLIC_URL": "https://gear.example", "GEAR_TRUSTED_PROXIES": "10.0.0.1"], nil),
      (["GEAR_TLS_CERT": "a", "GEAR_TLS_KEY": "b", "GEAR_HTTPS": "[::]:8443"], "[::]:8443"),
    ] as [([String: String], String?)])
  func theGatewaySpeaksTLSUnlessAProxyDoes(settings: [String: String], address: String?) throws {
    #expect(try GatewaySettings(.init(settings: settings)).https == address)
  }

  @Test(arguments: [
    ("GEAR_PUBLIC_URL", "https://gear.example/desk"), ("GEAR_PUBLIC_URL", "gear.example"),
    ("GEAR_HTTP_RATE", "0"), ("GEAR_HTTP_PATIENCE", "long"), ("GEAR_TLS_KEY", "alone"),
    ("GEAR_CAMPUS_HEADER", "X-Remote-User"), ("GEAR_TRUSTED_PROXIES", "10.0.0.0/99"),
  ])
  func aWrongSettingIsNamed(name: String, value: String) async {
    let error = await failure { try GatewaySettings(.init(settings: [name: value])) }
    #expect(error?.status == .invalid && error?.message.contains(name) == true)
  }
}
