import Foundation
import GearbusDatabase

/// A file that is ready to leave.
struct Attachment: Sendable {
  var document: DrawnDocument
  var data: Data

  init(_ data: Data, named name: String, type: String) {
    self.data = data
    document = DrawnDocument(fileName: name, contentType: type)
  }
}

/// A mail as RFC 5322 has it. Users' text reaches a header only in an encoded word, and the body
/// only in base64, so none of it can become a header or a boundary.
struct MIMEMessage: Sendable {
  /// Without its angle brackets.
  var id: String
  var date: Timestamp
  var fromName: String
  var from: String
  var to: String
  var replyTo: String?
  var subject: String
  var text: String
  var attachments: [Attachment] = []

  var data: Data {
    let boundary = "=_" + id.filter { $0.isLetter || $0.isNumber }.prefix(40)
    var lines = [
      "Message-ID: <\(id)>", "Date: \(Self.date(date))",
      "From: \(Self.words(fromName, isName: true)) <\(from)>", "To: <\(to)>",
      replyTo.map { "Reply-To: <\($0)>" }, "Subject: \(Self.words(subject, isName: false))",
      "Auto-Submitted: auto-generated", "MIME-Version: 1.0",
    ].compactMap(\.self)
    let text = Self.part(
      Data(
        (text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline) + [""]).joined(
          separator: "\r\n"
        ).utf8), type: "text/plain; charset=utf-8")
    guard !attachments.isEmpty else {
      return Data((lines + text + [""]).joined(separator: "\r\n").utf8)
    }
    lines +=
      ["Content-Type: multipart/mixed;\r\n boundary=\"\(boundary)\"", "", "--\(boundary)"] + text
    for file in attachments {
      lines += [
        "--\(boundary)",
        "Content-Disposition: attachment;\r\n \(ContentName.parameter(file.document.fileName))",
      ]
      lines += Self.part(file.data, type: ContentName.safe(type: file.document.contentType))
    }
    return Data((lines + ["--\(boundary)--", ""]).joined(separator: "\r\n").utf8)
  }

  private static func part(_ data: Data, type: String) -> [String] {
    [
      "Content-Type: \(type)", "Content-Transfer-Encoding: base64", "",
      data.base64EncodedString(options: .lineLength76Characters),
    ]
  }

  /// Plain words as they are, and anything else as RFC 2047 has it.
  private static func words(_ given: String, isName: Bool) -> String {
    let text = given.split(whereSeparator: \.isWhitespace).joined(separator: " ").prefix(250)
    let isPlain = text.utf8.allSatisfy {
      isName
        ? $0 == 32 || Character(Unicode.Scalar($0)).isLetter && $0 < 128 : (32...126).contains($0)
    }
    guard !isPlain || text.utf8.count > 66 || text.contains("=?") else { return String(text) }
    var pieces = [[UInt8]()]
    for scalar in text.unicodeScalars.prefix(1000) {
      if pieces[pieces.count - 1].count + scalar.utf8.count > 39 { pieces.append([]) }
      pieces[pieces.count - 1] += scalar.utf8
    }
    return pieces.map { "=?utf-8?b?\(Data($0).base64EncodedString())?=" }.joined(separator: "\r\n ")
  }

  private static func date(_ time: Timestamp) -> String {
    let utc = Timestamp(millisecondsSince1970: time.millisecondsSince1970)
    let month = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(separator: " ")[
      utc.day.month - 1]
    return
      "\(utc.day.day) \(month) \(utc.day.year) \(utc.description.dropFirst(11).prefix(8)) +0000"
  }
}
