import Foundation
import GearbusMessaging

/// One call to `gear-smoothing --once`, over its standard input and output.
///
/// That is how a `gear` without a room makes a PNG or a PDF. Linking cairo, qpdf and what they need
/// would double the time that every other command takes to start.
package struct OneCall {
  package static let flag = "--once"
  /// The largest file that can be signed or made so.
  package static let byteLimit = 512 << 20

  /// The operation, or in the answer the status.
  package var subject: String
  /// JSON, which has no line break.
  package var body: [UInt8]
  package var attachment: Data

  package init(subject: String, body: [UInt8], attachment: Data) {
    self.subject = subject
    self.body = body
    self.attachment = attachment
  }

  package init(parsing bytes: Data) throws {
    let parts = bytes.split(separator: 10, maxSplits: 2, omittingEmptySubsequences: false)
    guard parts.count == 3 else {
      throw ServiceError(.internal, "The exchange with gear-smoothing was cut short.")
    }
    self.init(
      subject: String(decoding: parts[0], as: UTF8.self), body: Array(parts[1]),
      attachment: Data(parts[2]))
  }

  package var bytes: [UInt8] { Array(subject.utf8) + [10] + body + [10] + Array(attachment) }
}
