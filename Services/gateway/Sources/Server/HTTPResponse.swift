import Foundation
import GearbusServiceHost

struct HTTPResponse: Sendable {
  typealias Write = @Sendable ([UInt8]) async throws -> Void

  var status = 200
  var contentType: String
  var headers: [(name: String, value: String)] = []
  var body: [UInt8] = []
  /// Writes the body in place of `body`. If it throws, the connection is cut, so that the client
  /// cannot take a part for the whole.
  var stream: (@Sendable (Write) async throws -> Void)?

  static let json = "application/json"
  /// Nothing in a response may run or load anything, unless it brings a policy of its own.
  static let inertPolicy = "default-src 'none'; frame-ancestors 'none'; sandbox"
  static let pagePolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

  /// Those that it has, and the safe ones for those that it has not.
  var allHeaders: [(name: String, value: String)] {
    let standard = [
      ("Content-Type", contentType), ("Cache-Control", "no-store"),
      ("X-Content-Type-Options", "nosniff"), ("Content-Security-Policy", Self.inertPolicy),
    ]
    return headers.isEmpty
      ? standard : headers + standard.filter { name, _ in !headers.contains { $0.name == name } }
  }

  func with(_ name: String, _ value: String) -> HTTPResponse {
    var response = self
    response.headers.append((name, value))
    return response
  }
}

extension HTTPResponse {
  init(json value: some Encodable) throws {
    self.init(contentType: Self.json, body: try JSON.encode(value, writesNulls: true))
  }

  init(_ error: ServiceError, code: Int? = nil) {
    let body: JSONValue = [
      "status": .string(error.status.rawValue), "message": .string(error.message),
      "details": .object(error.details),
    ]
    self.init(
      status: code ?? error.status.httpCode, contentType: Self.json,
      body: (try? JSON.encode(body)) ?? [])
    if error.status == .unauthenticated { headers.append(("WWW-Authenticate", "Bearer")) }
    addRetryTime(of: error)
  }

  private mutating func addRetryTime(of error: ServiceError) {
    guard error.status == .rateLimited || error.status == .unavailable else { return }
    let seconds = ((error.retryAfter?.wholeMilliseconds ?? 0) + 999) / 1000
    headers.append(("Retry-After", String(max(1, seconds))))
  }

  init(page: some Sequence<UInt8>, status: Int = 200) {
    self.init(
      status: status, contentType: "text/html; charset=utf-8",
      headers: [("Content-Security-Policy", Self.pagePolicy), ("Referrer-Policy", "no-referrer")],
      body: Array(page))
  }

  /// A failure as a person's browser shows it.
  init(pageFor error: ServiceError) {
    let willPass = error.status.isInDoubt || error.retryAfter != nil
    let title =
      error.status == .notFound
      ? "Nothing here" : willPass ? "Try again in a moment" : "That did not work"
    self.init(
      page: HTML.page(title: title, "<p>\(error.message)</p>").markup.utf8,
      status: error.status.httpCode)
    addRetryTime(of: error)
  }

  init(redirectTo place: String) {
    self.init(status: 303, contentType: "text/plain", headers: [("Location", place)])
  }

  /// A file that a user may have made. Only a type that a browser cannot run is shown as itself.
  init(file name: String?, type: String?, body: [UInt8] = []) {
    let type = ContentName.safe(type: type ?? "")
    let viewable = [
      "image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf", "text/plain",
    ]
    let inert =
      viewable + [
        "text/calendar", "text/csv", Self.json,
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "image/svg+xml",
      ]
    let media = type.prefix { $0 != ";" }.lowercased()
    let disposition =
      (viewable.contains(media) ? "inline" : "attachment")
      + (name.map { "; " + ContentName.parameter($0) } ?? "")
    self.init(
      contentType: inert.contains(media) ? type : "application/octet-stream",
      headers: [("Content-Disposition", disposition)], body: body)
    // A browser's PDF viewer does not run in a sandboxed response. It has a sandbox of its own.
    if media == "application/pdf" {
      headers.append(
        ("Content-Security-Policy", "default-src 'none'; object-src 'self'; frame-ancestors 'none'")
      )
    }
  }
}
