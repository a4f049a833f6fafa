import Foundation
import GearbusCrypto
import GearbusServiceHost

/// Secrets and signatures, as standardwebhooks.com specifies them.
enum WebhookSignature {
  private static let secretPrefix = "whsec_"

  static func newSecret() -> String {
    secretPrefix + Data([UInt8].random(count: 32)).base64EncodedString()
  }

  static func headers(for body: String, id: String, at now: Timestamp, secret: String) -> [String] {
    let time = now.millisecondsSince1970 / 1000
    let key = Array(Data(base64Encoded: String(secret.trimmingPrefix(secretPrefix))) ?? Data())
    let digest = Digest.hmacSHA256(Array("\(id).\(time).\(body)".utf8), key: key)
    return [
      "webhook-id: \(id)", "webhook-timestamp: \(time)",
      "webhook-signature: v1,\(Data(digest).base64EncodedString())",
    ]
  }
}
