import CGearbusSodium
import Foundation
import GearbusMessaging

/// Argon2id. Each hash takes tens of milliseconds and much memory, so run it on a `Lane`.
package struct PasswordHasher: Sendable {
  /// Two passes over 64 MiB, which libsodium recommends for a sign-in.
  package static let standard = PasswordHasher(passes: 2, memoryBytes: 64 << 20)

  private static let outOfMemory = ServiceError(
    .unavailable, "There is too little memory to hash a password.")

  private let passes: UInt64
  private let memoryBytes: Int

  package init(passes: UInt64, memoryBytes: Int) {
    self.passes = passes
    self.memoryBytes = memoryBytes
  }

  /// A string that holds the parameters, a random salt and the hash.
  package func hash(_ password: String) throws -> String {
    Sodium.prepare()
    let text = Self.normalized(password)
    var output = [CChar](repeating: 0, count: crypto_pwhash_strbytes())
    guard
      crypto_pwhash_str_alg(
        &output, text, UInt64(text.utf8.count), passes, memoryBytes, crypto_pwhash_alg_argon2id13())
        == 0
    else { throw Self.outOfMemory }
    return String(decoding: output.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self)
  }

  /// A hash that is always the same for one secret and salt, so that it can be looked up.
  package func hash(_ secret: String, salt: String) throws -> String {
    let text = Self.normalized(secret)
    let salt = Digest.sha256(Array(salt.utf8))
    var output = [UInt8](repeating: 0, count: 32)
    guard
      crypto_pwhash(
        &output, 32, text, UInt64(text.utf8.count), salt, passes, memoryBytes,
        crypto_pwhash_alg_argon2id13()) == 0
    else { throw Self.outOfMemory }
    return output.hex
  }

  package func verify(_ password: String, against hash: String) -> Bool {
    Sodium.prepare()
    let text = Self.normalized(password)
    return crypto_pwhash_str_verify(hash, text, UInt64(text.utf8.count)) == 0
  }

  /// Gives a password one Unicode form, since keyboards differ in how they encode an accent.
  private static func normalized(_ password: String) -> String {
    password.precomposedStringWithCanonicalMapping
  }
}
