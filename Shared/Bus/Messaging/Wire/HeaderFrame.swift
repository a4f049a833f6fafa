/// The first frame of a message: `GEAR/1 subject`, then `name: value` lines.
package struct HeaderFrame: Sendable {
  /// Room for the lines that a transport adds to a request.
  static let transportBytes = 64
  private static let lineLimit = 64

  /// The operation in a request, the status in a reply.
  package var subject: String
  package var id: String?
  package var timeoutMilliseconds: Int64?
  /// Every other line.
  package var headers: Headers
  /// What is wrong with a frame that was read. Its `id` can still be used to send the error back.
  package private(set) var fault: ServiceError?

  package init(
    subject: String, id: String? = nil, timeoutMilliseconds: Int64? = nil,
    headers: Headers = Headers()
  ) {
    self.subject = subject
    self.id = id
    self.timeoutMilliseconds = timeoutMilliseconds
    self.headers = headers
  }

  package init(parsing frame: [UInt8]) {
    self.init(subject: "")
    if frame.count > Limits.headerBytes {
      fault = ServiceError(.tooLarge, "The header is over \(Limits.headerBytes) bytes.")
    }
    frame.withUnsafeBufferPointer { whole in
      let bytes = Bytes(rebasing: whole.prefix(Limits.headerBytes))
      var start = 0
      repeat {
        let end = bytes.position(of: 10, from: start)
        let line = bytes.trimmed(start, end)
        if start == 0 { readFirst(line) } else { readField(line) }
        start = end + 1
      } while start < bytes.count
    }
  }

  package var encoded: [UInt8] {
    var bytes: [UInt8] = []
    bytes.reserveCapacity(
      headers.lines.reduce(Self.transportBytes + subject.utf8.count) {
        $0 + $1.name.utf8.count + $1.value.utf8.count + 3
      })
    bytes.appendText("GEAR/1 ")
    bytes.appendText(subject)
    if let id {
      bytes.appendText("\nid: ")
      bytes.appendText(id)
    }
    if let timeoutMilliseconds {
      bytes.appendText("\ntimeout-ms: ")
      bytes.appendDecimal(timeoutMilliseconds)
    }
    for line in headers.lines {
      bytes.append(10)
      bytes.appendText(line.name)
      bytes.appendText(": ")
      bytes.appendText(line.value)
    }
    return bytes
  }

  /// Whether the text stays within one header line.
  static func isSafe(_ text: String) -> Bool {
    var text = text
    return text.withUTF8 {
      $0.position(of: 10, from: 0) == $0.count && $0.position(of: 13, from: 0) == $0.count
    }
  }

  private mutating func readFirst(_ line: Bytes) {
    guard line.count > 7, line.starts(with: "GEAR/1 ".utf8) else {
      return refuse("The header must start with `GEAR/1 service.operation`.")
    }
    subject = line.trimmed(7, line.count).text
  }

  private mutating func readField(_ line: Bytes) {
    let colon = line.position(of: 58, from: 0)
    guard colon < line.count else { return }
    let rawName = line.trimmed(0, colon)
    let name = rawName.contains { $0 &- 65 < 26 } ? rawName.text.lowercased() : rawName.text
    let value = line.trimmed(colon + 1, line.count).text
    switch name {
    case "id":
      id = value
    case "timeout-ms":
      guard !value.isEmpty, value.utf8.allSatisfy({ $0 &- 48 < 10 }) else {
        return refuse("The header `timeout-ms` must be a whole number, not \(value.quoted).")
      }
      timeoutMilliseconds = Int64(value) ?? .max
    default:
      guard headers.lines.count < Self.lineLimit else {
        return refuse("The header has more than \(Self.lineLimit) lines.")
      }
      headers[lowerCased: name] = value
    }
  }

  private mutating func refuse(_ message: String) {
    fault = fault ?? ServiceError(.invalid, message)
  }
}
