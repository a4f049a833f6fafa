import Foundation
import GearbusCrypto
import GearbusDatabase

/// The keys that sign tokens. They are in the database, where replicas find them.
struct SigningKeys {
  private let transaction: Transaction

  init(_ transaction: Transaction) { self.transaction = transaction }

  func current() throws -> SigningKey {
    guard let key = try keys(where: "replaced_at IS NULL").first else {
      throw ServiceError(.internal, "There is no key to sign with.")
    }
    return key
  }

  /// The present key, and those whose tokens may not have lapsed.
  func trusted() throws -> [SigningKey] {
    try keys(
      where: "replaced_at IS NULL OR replaced_at >= \(SignInTable.tokenCutoff(transaction))")
  }

  func ensureOne() throws { if try trusted().isEmpty { try rotate(distrustingOld: true) } }

  @discardableResult
  func rotate(distrustingOld: Bool) throws -> SigningKey {
    try transaction.run(
      distrustingOld
        ? "DELETE FROM signing_keys"
        : "UPDATE signing_keys SET replaced_at = \(transaction.now) WHERE replaced_at IS NULL")
    let key = try SigningKey()
    try transaction.run(
      "INSERT INTO signing_keys VALUES (\(key.id), \(Data(key.seed)), \(transaction.now), NULL)")
    transaction.recordChange("signingKey", id: key.id)
    return key
  }

  func prune() throws {
    let dropped: [String] = try transaction.rows(
      "DELETE FROM signing_keys WHERE replaced_at < \(SignInTable.tokenCutoff(transaction)) RETURNING id"
    ) { try $0["id"] }
    for id in dropped { transaction.recordChange("signingKey", id: id, version: 2) }
  }

  private func keys(where condition: SQL) throws -> [SigningKey] {
    try transaction.rows("SELECT seed FROM signing_keys WHERE \(condition)") {
      try SigningKey(seed: Array($0["seed"] as Data))
    }
  }
}
