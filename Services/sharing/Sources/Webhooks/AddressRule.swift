import GearbusDatabase

/// Which addresses a webhook may call: those of the public internet, and the operator's exceptions.
struct AddressRule: Sendable {
  /// Private, loopback, link-local, shared, multicast and reserved addresses, and those of IPv6
  /// that stand for an IPv4 one.
  private static let closed = """
    0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24
    192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3
    2001::/23 2001:db8::/32 2002::/16 3fff::/20
    """.split(whereSeparator: \.isWhitespace).compactMap { NetworkRange($0) }

  private let exceptions: [NetworkRange]

  init(allowing setting: String?) throws {
    exceptions = try NetworkRange.list(setting, named: "GEAR_WEBHOOK_NETWORKS")
  }

  func allows(_ address: NetworkAddress) -> Bool {
    // All of IPv6's public addresses are in 2000::/3.
    let isPublic =
      (address.isV4 || address.bytes[0] >> 5 == 1) && !Self.closed.contains { $0.contains(address) }
    return isPublic || exceptions.contains { $0.contains(address) }
  }

  static func refusal(of address: NetworkAddress) -> String {
    "\(address) is a private or local address. The operator can allow it in GEAR_WEBHOOK_NETWORKS"
  }

  /// What can be refused without looking a name up. The rest is checked at each call.
  func check(url: String) throws {
    guard let host = WebAddress(url, schemes: "http", "https")?.host else {
      throw ServiceError.invalid(
        field: "url", "must be an http or https URL, with no username in it")
    }
    guard
      let address = NetworkAddress(host)
        ?? (NetworkAddress.isLoopback(host: host) ? NetworkAddress("127.0.0.1") : nil),
      !allows(address)
    else { return }
    throw ServiceError.invalid(field: "url", "is refused: \(Self.refusal(of: address))")
  }
}
