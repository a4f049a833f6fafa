import GearbusMessaging

/// A random secret that is given out once and kept only as a hash. It is too long to guess, so
/// a quick hash will do.
package struct Secret: Sendable {
  package let text: String

  /// Makes a new secret of 256 random bits.
  package init(prefix: String = "") { text = prefix + [UInt8].random(count: 32).base64URL }

  /// Wraps a secret that a caller sent, to compare its hash with the stored one.
  package init(_ text: String) { self.text = text }

  package var hash: String { Digest.sha256(text: text) }
}
