import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusSharing

@Suite struct MailMessageTests {
  /// Has `words` as its sender's name and its subject.
  private func written(
    words: String, text: String = "", _ attachments: GearbusSharing.Attachment...
  ) -> Data {
    var mail = MailRecord(
      to: "a@example.edu", from: words, subject: words, text: text, host: "example.edu")
    mail.messageID = "1@example.edu"
    let data = MailMessage(
      mail: mail, from: "room@example.edu", date: Sample.now, attachments: attachments
    ).encoded()
    let lines = String(decoding: data, as: UTF8.self).split(separator: "\r\n")
    #expect(data.allSatisfy { $0 < 128 })
    #expect(lines.allSatisfy { $0.utf8.count <= 998 && !$0.contains(where: \.isNewline) })
    return data
  }

  @Test func aPlainMailHasItsHeadersAndNoOthers() async throws {
    let mail = try await ReadMail.of(written(words: #"Film, "A" <b> \"#, text: "One\nTwo"))
    #expect(mail.text == "One\r\nTwo\r\n" && mail.files.isEmpty)
    #expect(
      mail.headers == [
        "from": #""Film, \"A\" <b> \\" <room@example.edu>"#, "to": "a@example.edu",
        "subject": #"Film, "A" <b> \"#, "message-id": "<1@example.edu>",
        "date": "Sat, 01 Mar 2031 12:00:00 +0000", "auto-submitted": "auto-generated",
        "mime-version": "1.0", "content-type": #"text/plain; charset="utf-8""#,
        "content-transfer-encoding": "base64",
      ])
  }

  @Test(arguments: ["Пример имени", "示例 نموذج 🎥", "Zoë"])
  func anyScriptArrivesWhole(words: String) async throws {
    let bytes = Data(0...255)
    let mail = try await ReadMail.of(
      written(
        words: words, text: words, Attachment(bytes, named: words + ".pdf", type: "image/png")))
    #expect(
      [mail.senderName, mail.headers["subject"], mail.text] == [words, words, words + "\r\n"])
    #expect(mail.files.map { [$0.name, $0.type] } == [[words + ".pdf", "image/png"]])
    #expect(mail.files.first?.data == bytes)
  }

  @Test func longTextIsFoldedAndOnlyAHeaderIsCut() async throws {
    let long = String(repeating: "漢", count: 2000)
    let mail = try await ReadMail.of(
      written(words: long, text: long, Attachment(Data(), named: long + ".txt", type: "text/csv")))
    #expect(mail.headers["subject"] == String(long.prefix(250)) && mail.text == long + "\r\n")
    #expect(mail.files.map(\.name) == [long.prefix(66) + ".txt"])
    #expect(mail.files.first?.data == Data())
  }

  @Test func lineBreaksInUsersTextBecomeNoHeaderOrPart() async throws {
    let words = "One\r\nBcc: b@example.org\n\nTwo"
    let text = "One\r\n.\r\n--\r\nContent-Type: text/html"
    let file = Attachment(Data([0]), named: "../a\"\r\nX: b.pdf", type: "text/html\r\nBcc: x")
    let mail = try await ReadMail.of(written(words: words, text: text, file))
    #expect(mail.headers["bcc"] == nil && mail.text == text + "\r\n")
    #expect(mail.headers["subject"] == "One Bcc: b@example.org Two")
    #expect(mail.senderName == "One Bcc: b@example.org Two")
    #expect(
      mail.files.map { [$0.name, $0.type] } == [[".._a\" X: b.pdf", "application/octet-stream"]])
  }

  @Test func textThatLooksEncodedIsShownAsItWasTyped() async throws {
    let words = "=?utf-8?q?=0ABcc?="
    let mail = try await ReadMail.of(
      written(words: words, Attachment(Data([0]), named: words, type: "image/png")))
    for shown in [mail.headers["subject"], mail.files.first?.name] {
      #expect(shown?.unicodeScalars.filter { $0 != "\u{2060}" }.map(String.init).joined() == words)
    }
    #expect(mail.senderName == "＝?utf-8?q?＝0ABcc?＝")
  }
}
