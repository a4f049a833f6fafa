import Foundation

/// An absolute URL with a host, taken apart.
package struct WebAddress: Sendable {
  package let scheme: String
  /// In lower case, and for IPv6 without its brackets.
  package let host: String
  package let port: Int?
  /// Whether nothing follows the host and port.
  package let isBare: Bool

  /// Nil for another scheme, or a URL that has a username in it.
  package init?(_ text: String, schemes: String...) {
    guard text.utf8.allSatisfy({ (33...126).contains($0) }),
      let parts = URLComponents(string: text),
      let scheme = parts.scheme?.lowercased(), schemes.contains(scheme), parts.user == nil,
      let host = parts.encodedHost?.lowercased().filter({ $0 != "[" && $0 != "]" }), !host.isEmpty,
      host.allSatisfy({ $0.isLetter || $0.isNumber || ".-_:".contains($0) }),
      (1...65_535).contains(parts.port ?? 1)
    else { return nil }
    self.scheme = scheme
    self.host = host
    port = parts.port
    isBare = ["", "/"].contains(parts.path) && parts.query == nil && parts.fragment == nil
  }

  /// The host as it stands in a URL.
  package var bracketedHost: String { host.contains(":") ? "[\(host)]" : host }
  package var origin: String { "\(scheme)://\(bracketedHost)\(port.map { ":\($0)" } ?? "")" }
}
