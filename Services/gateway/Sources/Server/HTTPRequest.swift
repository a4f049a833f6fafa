import Foundation
import GearbusServiceHost

struct HTTPRequest: Sendable {
  var method: String
  /// With its escapes undone.
  var path: String
  /// As it was sent, without its `?`.
  var query = ""
  /// By their names in lower case.
  var headers: [String: String] = [:]
  var peer: NetworkAddress
  var isSecure = false
  /// Empty where the body streams.
  var body: [UInt8] = []
  /// Gives the next part of a body that streams, or nil at its end.
  var nextPart: @Sendable () async throws -> [UInt8]? = { nil }

  var parameters: [String: String] {
    query.split(separator: "&").reduce(into: [:]) { parameters, pair in
      let parts = pair.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map {
        $0.replacing("+", with: " ").removingPercentEncoding ?? ""
      }
      parameters[parts[0]] = parts.dropFirst().first ?? ""
    }
  }

  /// The path and query, fit for a `Location`.
  var target: String {
    let escaped = path.addingPercentEncoding(withAllowedCharacters: .urlPathAllowed) ?? "/"
    return (escaped.hasPrefix("/") ? escaped : "/") + (query.isEmpty ? "" : "?" + query)
  }

  var mediaType: String {
    headers["content-type"].map { String($0.prefix { $0 != ";" }).matchKey } ?? ""
  }

  /// The one of these types that `Accept` likes best. Nil if it names none of them.
  func preferred(among types: [String]) -> String? {
    guard let accept = headers["accept"], accept != "*/*" else { return nil }
    let accepted = accept.split(separator: ",").map { entry in
      let parts = entry.split(separator: ";").map { String($0).matchKey }
      return (
        type: parts.first ?? "",
        weight: parts.first { $0.hasPrefix("q=") }.flatMap { Double($0.dropFirst(2)) } ?? 1
      )
    }
    return accepted.filter { $0.weight > 0 && types.contains($0.type) }.max {
      $0.weight < $1.weight
    }?
    .type
  }

  func cookie(_ name: String) -> String? {
    headers["cookie"]?.split(separator: ";").lazy.map { $0.drop { $0 == " " } }.first {
      $0.hasPrefix(name + "=")
    }
    .flatMap { String($0.dropFirst(name.utf8.count + 1)).nonEmpty }
  }
}
