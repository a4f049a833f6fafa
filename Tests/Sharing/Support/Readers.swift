import Foundation
import GearbusServiceHost
import GearbusTestSupport

// What the service writes is read here by programs that share no code with it.

/// With each run of spaces as one.
func pdfText(_ pdf: Data) async throws -> String {
  try await output(of: "pdftotext -layout $0 - | tr -s ' '", on: pdf)
}

/// Its pages, their size and its pictures.
func pdfFacts(_ pdf: Data) async throws -> String {
  try await output(of: "{ pdfinfo $0; pdfimages -list $0; } | tr -s ' '", on: pdf)
}

/// The QR codes in the top left corner of each page: 4.5 by 3 inches, at 200 dots an inch.
func cornerCodes(_ pdf: Data) async throws -> [String] {
  let script =
    "pdftoppm -r 200 -W 900 -H 600 -gray $0 $0-page && zbarimg --quiet --raw --nodbus -Sdisable -Sqrcode.enable $0-page*"
  return try await output(of: script, on: pdf).split(separator: "\n").map(String.init)
}

private func output(of script: String, on file: Data) async throws -> String {
  let folder = try TemporaryFolder()
  let outcome = try await execute(["sh", "-c", script, folder.write("file", file)])
  return withExtendedLifetime(folder) { outcome.output }
}

/// A mail as Python's `email` reads it, which refuses any defect.
struct ReadMail: Decodable {
  struct File: Decodable {
    var name: String
    var type: String
    var method: String?
    var base64: String

    var data: Data? { Data(base64Encoded: base64) }
  }

  /// By lower-case name.
  var headers: [String: String]
  var senderName: String
  var text: String
  var files: [File]

  static func of(_ mail: Data) async throws -> ReadMail {
    let script = """
      import base64, email, email.policy, json
      mail = email.message_from_bytes(open(path, 'rb').read(), policy=email.policy.strict)
      # RFC 2231 lets a file's name be continued in the middle of a character, which Python remarks on.
      for value in (value for part in mail.walk() for value in part.values()):
        assert all(isinstance(defect, email.errors.UndecodableBytesDefect) for defect in value.defects)
      print(json.dumps({
        'headers': {name.lower(): value for name, value in mail.items()},
        'senderName': mail['From'].addresses[0].display_name,
        'text': mail.get_body(['plain']).get_content(),
        'files': [{
          'name': part.get_filename(), 'type': part.get_content_type(), 'method': part.get_param('method'),
          'base64': base64.b64encode(part.get_payload(decode=True)).decode(),
        } for part in mail.iter_attachments()]}))
      """
    return try await JSON.decode(Self.self, from: Array(python(script, on: mail).output.utf8))
  }
}
