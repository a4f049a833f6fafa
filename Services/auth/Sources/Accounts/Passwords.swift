import GearbusCrypto
import GearbusServiceHost

/// Hashes on a narrow lane, so that a flood of sign-ins takes two hashes' memory and no more.
struct Passwords: Sendable {
  private let hasher: PasswordHasher
  private let lane = Lane("a password check", width: 2, queueLimit: 128)
  /// Checked in place of a missing account's hash, so that both refusals take the same time.
  private let decoy: String

  init(hasher: PasswordHasher) throws {
    self.hasher = hasher
    decoy = try hasher.hash([UInt8].random(count: 16).hex)
  }

  func hash(_ password: String) async throws -> String {
    try await lane.run { try hasher.hash(password) }
  }

  func matches(_ password: String, _ hash: String?) async throws -> Bool {
    try await lane.run { hasher.verify(password, against: hash ?? decoy) && hash != nil }
  }
}
