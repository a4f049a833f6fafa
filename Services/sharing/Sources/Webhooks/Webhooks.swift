import Foundation
import GearbusCrypto
import GearbusDatabase

/// Webhooks, as standardwebhooks.com specifies them.
struct Webhooks: Sendable {
  static let limit = 50
  private static let lane = Lane("a webhook", width: 8, queueLimit: limit)
  private static let secretPrefix = "whsec_"

  let office: Office

  func create(_ request: CreateWebhook, _ call: Call) async throws -> Webhook {
    try office.addressRule.check(url: request.url)
    if let room = request.onlyRoom { _ = try await office.room(room) }
    return try await office.database.write { transaction in
      let earlier = try transaction.first("SELECT * FROM webhooks WHERE origin = \(call.origin)") {
        try ($0.json("record") as Webhook, $0["secret"] as String)
      }
      var (hook, secret) =
        earlier ?? (
          Webhook(
            id: .unique(prefix: "whk"), name: request.name.trimmed, url: request.url,
            kinds: request.kinds ?? ["booking", "handOver"],
            onlyRoom: request.onlyRoom, enabled: true),
          Self.secretPrefix + Data([UInt8].random(count: 32)).base64EncodedString()
        )
      if earlier == nil {
        guard try transaction.count("webhooks") < Self.limit else {
          throw ServiceError(.conflict, "There are \(Self.limit) webhooks. Delete one first.")
        }
        try transaction.run(
          "INSERT INTO webhooks VALUES (\(hook.id), \(secret), \(call.origin), \(JSON.text(hook)))")
      }
      hook.secret = secret
      return hook
    }
  }

  func update(_ request: UpdateWebhook, _ call: Call) async throws -> Webhook {
    if let url = request.url { try office.addressRule.check(url: url) }
    return try await office.database.write(for: call) { transaction in
      var hook = try Self.find(request.id, in: transaction)
      hook.name = request.name?.trimmed ?? hook.name
      hook.url = request.url ?? hook.url
      hook.kinds = request.kinds ?? hook.kinds
      hook.enabled = request.enabled ?? hook.enabled
      try transaction.run("UPDATE webhooks SET record = \(JSON.text(hook)) WHERE id = \(hook.id)")
      try office.queue(transaction).hurry(lane: hook.id.description)
      return hook
    }
  }

  func delete(_ request: DeleteWebhook, _ call: Call) async throws -> NoReply {
    try await office.database.write(for: call) { transaction in
      try transaction.run(
        "DELETE FROM webhooks WHERE id = \(Self.find(request.id, in: transaction).id)")
      try office.queue(transaction).delete(where: "lane = \(request.id)")
      return NoReply()
    }
  }

  func list(_ request: ListWebhooks, _ call: Call) async throws -> Page<Webhook> {
    try await office.database.read {
      try $0.page(request, of: "SELECT id, record, id AS sort_key FROM webhooks") {
        try $0.json("record")
      }
    }
  }

  /// Those that are on, and hear of a room.
  static func listening(to room: Room.ID?, in transaction: Transaction) throws -> [Webhook] {
    try transaction.rows("SELECT record FROM webhooks ORDER BY id") {
      try $0.json("record") as Webhook
    }.filter { $0.enabled && $0.onlyRoom ?? room == room }
  }

  /// Like the feed, it says only what changed. The receiver reads the thing with an API key.
  func announce(_ change: Change, in transaction: Transaction) throws {
    let room = change.room.map { Room.ID($0) }
    for hook in try Self.listening(to: room, in: transaction)
    where try hook.kinds.contains(change.kind) && office.site(in: transaction).isOn(.webhook) {
      let data: JSONValue = [
        "id": .string(change.id), "version": .integer(Int64(change.version)),
        "room": change.room.map(JSONValue.string) ?? .null,
      ]
      try queue(
        "\(change.kind.replacing("-", with: "_")).changed", data: data, for: hook, label: .init(),
        in: transaction)
    }
  }

  @discardableResult
  func queue(
    _ type: String, data: JSONValue, for hook: Webhook, label: JobQueue.Label,
    in transaction: Transaction
  ) throws -> QueuedDelivery.ID {
    let body: JSONValue = [
      "type": .string(type), "timestamp": .string(transaction.now.description), "data": data,
    ]
    return try office.queue(transaction).add(
      .webhook(id: hook.id, body: JSON.text(body)),
      .init(room: label.room, account: label.account, recipient: hook.name, subject: type))
  }

  func call(_ id: Webhook.ID, body: String, messageID: String) async throws {
    let (hook, secret) = try await office.database.read { transaction in
      try (
        Self.find(id, in: transaction),
        transaction.first("SELECT secret FROM webhooks WHERE id = \(id)") {
          try $0["secret"] as String
        }
      )
    }
    guard hook.enabled else {
      throw DeliveryFailure(reason: "The webhook is turned off", isFinal: true)
    }
    let time = office.environment.now().millisecondsSince1970 / 1000
    let headers = [
      "webhook-id: \(messageID)", "webhook-timestamp: \(time)",
      "webhook-signature: \(Self.signature(of: "\(messageID).\(time).\(body)", secret: secret ?? ""))",
    ]
    let status = try await Self.lane.run {
      try Transfer.post(
        Data(body.utf8), to: hook.url, headers: headers, rule: office.addressRule,
        authorities: office.environment.settings["GEAR_CA_FILE"]?.nonEmpty)
    }
    guard !(200...299).contains(status) else { return }
    // The receiver's way of saying that it wants no more.
    if status == 410 {
      var off = hook
      off.enabled = false
      try await office.database.write { [off] in
        try $0.run("UPDATE webhooks SET record = \(JSON.text(off)) WHERE id = \(id)")
      }
    }
    throw DeliveryFailure(
      reason:
        "It answered \(status)\((300...399).contains(status) ? ", and redirects are not followed" : "")",
      isFinal: status == 410)
  }

  static func signature(of content: String, secret: String) -> String {
    let key = Array(Data(base64Encoded: String(secret.trimmingPrefix(secretPrefix))) ?? Data())
    return "v1," + Data(Digest.hmacSHA256(Array(content.utf8), key: key)).base64EncodedString()
  }

  private static func find(_ id: Webhook.ID, in transaction: Transaction) throws -> Webhook {
    try transaction.record("webhooks", id: id).orNotFound("id", "names no webhook")
  }
}
