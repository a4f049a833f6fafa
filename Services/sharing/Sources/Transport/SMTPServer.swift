import CGearbusCurl
import Foundation
import GearbusServiceHost

/// A mail server, and how to sign in to it.
struct SMTPServer: Sendable {
  var url: String
  var username: String?
  var password: String?
  var allowsPlain: Bool
  /// A file of the authorities to trust, in place of the system's.
  var authorities: String?

  func send(_ message: MailMessage, greeting host: String) throws {
    let address = WebAddress(url, schemes: "smtp", "smtps")
    let data = message.encoded()
    // The path is the name that the server is greeted with.
    let transfer = CurlTransfer(
      url:
        "\(address?.origin ?? url)/\(NetworkAddress(host) == nil && host.contains(".") ? host : "localhost")",
      protocols: "smtp,smtps",
      body: data, authorities: authorities)
    let mayBePlain = allowsPlain || NetworkAddress.isLoopback(host: address?.host ?? "")
    transfer.set(CURLOPT_USE_SSL, Int((mayBePlain ? CURLUSESSL_TRY : CURLUSESSL_ALL).rawValue))
    if let username {
      transfer.set(CURLOPT_USERNAME, username)
      transfer.set(CURLOPT_PASSWORD, password ?? "")
    }
    transfer.set(CURLOPT_MAIL_FROM, "<\(message.from)>")
    transfer.set(CURLOPT_MAIL_RCPT, ["<\(message.mail.to)>"])
    transfer.set(CURLOPT_UPLOAD, 1)
    transfer.set(CURLOPT_INFILESIZE, data.count)
    let (status, failure) = transfer.perform()
    // These refuse the address or the message. Any other may be the settings' fault, and can be mended.
    if let failure { throw DeliveryFailure(reason: failure, isFinal: (550...553).contains(status)) }
  }
}
