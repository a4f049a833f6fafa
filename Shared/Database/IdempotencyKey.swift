import Foundation
import GearbusCrypto
import GearbusServiceHost

/// A caller's key for one write, and a fingerprint of what they asked for.
struct IdempotencyKey {
  private let caller: String
  private let key: String
  private let fingerprint: String

  /// Nil when the call has no key, or has a secret: even a hash of that is not to be kept.
  init?(of call: Call) throws {
    guard call.route.effect == .write, let key = call.request.headers.idempotencyKey?.nonEmpty
    else { return nil }
    (caller, self.key) = (call.caller.owner, key)
    // Spacing and the order of fields do not make another request.
    let body =
      (try? JSON.encode(JSON.decode(JSONValue.self, from: call.request.body))) ?? call.request.body
    let parts = [Array(call.request.operation.utf8), body] + call.attachments.map { Array($0) }
    fingerprint = Digest.sha256(parts.flatMap(Digest.sha256)).hex
  }

  func storedReply<Reply: Decodable>(_ type: Reply.Type, in transaction: Transaction) throws
    -> Reply?
  {
    try transaction.first(
      "SELECT fingerprint, reply FROM gearbus_keys WHERE caller = \(caller) AND key = \(key)"
    ) { row in
      guard try row["fingerprint"] == fingerprint else {
        throw ServiceError(
          .invalid, "The `idempotency-key` \(key.quoted) was already used for a different request.",
          details: ["field": "idempotency-key"])
      }
      guard let reply = try? JSON.decode(type, from: Array(row["reply"] as Data)) else {
        throw DatabaseError(description: "A stored reply does not decode as \(type).")
      }
      return reply
    }
  }

  func store(_ reply: some Encodable, in transaction: Transaction) throws {
    try transaction.run(
      "INSERT INTO gearbus_keys VALUES (\(caller), \(key), \(fingerprint), \(Data(JSON.encode(reply))), \(transaction.now))"
    )
  }
}
