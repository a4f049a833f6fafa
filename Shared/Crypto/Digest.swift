import CGearbusSodium
import GearbusMessaging

/// SHA-256.
package enum Digest {
  package static func sha256(_ bytes: [UInt8]) -> [UInt8] {
    Sodium.prepare()
    var digest = [UInt8](repeating: 0, count: crypto_hash_sha256_bytes())
    crypto_hash_sha256(&digest, bytes, UInt64(bytes.count))
    return digest
  }

  /// The digest of a text's UTF-8, in hexadecimal.
  package static func sha256(text: String) -> String { sha256(Array(text.utf8)).hex }
}
