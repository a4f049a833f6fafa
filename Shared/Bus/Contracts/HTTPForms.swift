import Foundation
import GearbusMessaging

extension Status {
  /// The HTTP status code that stands for this status at a gateway.
  public var httpCode: Int {
    switch self {
    case .ok: 200
    case .invalid: 400
    case .unauthenticated: 401
    case .forbidden: 403
    case .notFound: 404
    case .conflict: 409
    case .tooLarge: 413
    case .rateLimited: 429
    case .unavailable: 503
    case .timeout: 504
    case .internal: 500
    }
  }
}

/// A message's body and attachments as one HTTP body, for callers that need several attachments or
/// both parts whole: each part's length in four bytes, high byte first, and then the part.
package enum MessageFrames {
  package static let contentType = "application/vnd.gearbus.message"

  package static func pack(body: [UInt8], attachments: [Data]) -> [UInt8] {
    ([Data(body)] + attachments).reduce(into: []) { bytes, part in
      withUnsafeBytes(of: UInt32(part.count).bigEndian) { bytes += $0 }
      bytes += part
    }
  }

  package static func unpack(_ bytes: [UInt8]) throws(ServiceError) -> (
    body: [UInt8], attachments: [Data]
  ) {
    var parts = [Data]()
    var rest = bytes[...]
    repeat {
      let count = rest.prefix(4).reduce(0) { $0 << 8 | Int($1) }
      guard rest.count >= 4 + count else {
        throw ServiceError(.invalid, "The body is not \(contentType): a part is cut short.")
      }
      guard parts.count <= Limits.attachments else {
        throw ServiceError(.tooLarge, "There are more than \(Limits.attachments) attachments.")
      }
      parts.append(Data(rest.dropFirst(4).prefix(count)))
      rest.removeFirst(4 + count)
    } while !rest.isEmpty
    return (Array(parts[0]), Array(parts[1...]))
  }
}
