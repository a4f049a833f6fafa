import Foundation

/// An encoded request, as a transport or an interceptor sees it.
public struct RequestMessage: Sendable {
  /// The name of the operation to call, in the form `service.operation`.
  public var operation: String
  /// The header lines, such as the token and the idempotency key.
  public var headers: Headers
  /// The request's fields, as JSON in UTF-8.
  public var body: [UInt8]
  /// Bytes that travel beside the body without being encoded, such as a file.
  public var attachments: [Data]

  /// Makes a request from a body that is already encoded.
  public init(
    operation: String, headers: Headers = Headers(), body: [UInt8], attachments: [Data] = []
  ) {
    self.operation = operation
    self.headers = headers
    self.body = body
    self.attachments = attachments
  }

  /// Refuses a request that the protocol cannot carry.
  package func checkSendable() throws(ServiceError) {
    guard HeaderFrame.isSafe(operation), !operation.isEmpty else {
      throw ServiceError(.invalid, "\(operation.quoted) is not the name of an operation.")
    }
    var headerBytes = operation.utf8.count + HeaderFrame.transportBytes
    for line in headers.lines {
      let name = line.name
      let value = line.value
      guard HeaderFrame.isSafe(name), HeaderFrame.isSafe(value), !name.utf8.contains(58) else {
        throw ServiceError(.invalid, "The header \(name.quoted) must be one `name: value` line.")
      }
      headerBytes += name.utf8.count + value.utf8.count + 3
    }
    try checkMessageSize(header: headerBytes, body: body, attachments: attachments, of: "request")
  }
}

/// An encoded reply, as a transport or an interceptor sees it.
public struct ReplyMessage: Sendable {
  private struct Failure: Codable {
    var message: String
    var details: [String: JSONValue]?
  }

  /// How the call ended, which decides what the body holds.
  public var status: Status
  /// JSON in UTF-8: the operation's reply if the status is `ok`, and otherwise the error.
  public var body: [UInt8]
  /// Bytes that travel beside the body without being encoded, such as a file.
  public var attachments: [Data]

  /// Makes a reply from a body that is already encoded.
  public init(status: Status, body: [UInt8], attachments: [Data] = []) {
    self.status = status
    self.body = body
    self.attachments = attachments
  }

  /// Makes the reply that reports an error. An error whose status is `ok` is sent as `internal`.
  public init(_ error: ServiceError) {
    let bare = Failure(message: error.message, details: [:])
    let body =
      (try? JSON.encode(Failure(message: error.message, details: error.details)))
      ?? (try? JSON.encode(bare)) ?? []
    self.init(status: error.status == .ok ? .internal : error.status, body: body)
  }

  /// The failure that this reply reports, or nil when it is `ok`.
  public var error: ServiceError? {
    guard status != .ok else { return nil }
    let failure = try? JSON.decode(Failure.self, from: body)
    return ServiceError(
      status, failure?.message ?? "The service gave no reason.", details: failure?.details ?? [:])
  }
}

package func checkMessageSize(header: Int, body: [UInt8], attachments: [Data], of what: String)
  throws(ServiceError)
{
  guard header <= Limits.headerBytes else {
    throw ServiceError(.tooLarge, "The \(what)'s header is over \(Limits.headerBytes) bytes.")
  }
  guard attachments.count <= Limits.attachments else {
    throw ServiceError(.tooLarge, "The \(what) has more than \(Limits.attachments) attachments.")
  }
  let bytes = attachments.reduce(header + body.count) { $0 + $1.count }
  guard bytes <= Limits.messageBytes else { throw .tooLarge(what, bytes: bytes) }
}

extension ServiceError {
  package static func tooLarge(_ what: String, bytes: Int) -> ServiceError {
    ServiceError(
      .tooLarge, "The \(what) is \(bytes) bytes, and a message may be \(Limits.messageBytes).")
  }
}
