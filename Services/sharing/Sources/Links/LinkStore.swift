import GearbusDatabase

/// What a link opens.
struct LinkRecord: Codable, Sendable {
  var items: [ItemRecord]
  var message: String?
}

/// The table of links. The secret is kept, so that a calendar's address can be shown again.
struct LinkStore: Sendable {
  /// A link that can be opened.
  struct Active: Sendable {
    var link: ShareLink
    var record: LinkRecord
    var maker: Account.ID
  }

  /// Of one account's links that still work.
  static let limit = 2000
  /// How long an upload is kept, and so the longest that a link to one lasts.
  static let fileLifetime = Duration.days(90)
  /// How long a link that has ended is still listed.
  private static let retention = Duration.days(30)

  let settings: SettingsStore

  static func isActive(at now: Timestamp) -> SQL {
    "revoked_at IS NULL AND (expires_at IS NULL OR expires_at > \(now))"
  }

  func add(
    _ content: ResolvedContent, _ request: Share, by user: Identity,
    for recipient: Account.ID? = nil, in transaction: Transaction
  ) throws -> ShareLink {
    let now = transaction.now
    guard request.expiresAt.map({ $0 > now }) ?? true else {
      throw ServiceError.invalid(field: "expiresAt", "must not be in the past")
    }
    let cutoff = now - Self.retention
    try transaction.run(
      "DELETE FROM links WHERE account = \(user.id) AND (revoked_at < \(cutoff) OR expires_at < \(cutoff))"
    )
    let active = try transaction.count(
      "links WHERE account = \(user.id) AND \(Self.isActive(at: now))")
    guard active < Self.limit else {
      throw ServiceError(.conflict, "You have \(Self.limit) links. Revoke one first.")
    }
    let id = ShareLink.ID.unique(prefix: "lnk")
    let secret = [UInt8].random(count: 24).base64URL
    let hasFile = content.items.contains { $0.kind == .file }
    let end = [request.expiresAt, hasFile ? now + Self.fileLifetime : nil].compactMap(\.self).min()
    let record = LinkRecord(items: content.items, message: request.message?.nonEmpty)
    try transaction.run(
      """
      INSERT INTO links VALUES (
        \(id), \(secret), \(user.id), \(user.username), \(recipient), \(content.room),
        \(content.items[0].kind.name), \(content.title), \(JSON.text(record)), \(now), \(end),
        NULL, 0)
      """)
    return try find(where: "id = \(id)", in: transaction)
  }

  /// What it showed is deleted at once.
  func revoke(where condition: SQL, in transaction: Transaction) throws -> ShareLink {
    try transaction.run(
      """
      UPDATE links SET revoked_at = \(transaction.now), record = \(JSON.text(LinkRecord(items: [])))
      WHERE revoked_at IS NULL AND \(condition)
      """)
    return try find(where: condition, in: transaction)
  }

  /// While the link channel is off, only those that were made for a crew mate open.
  func active(secret: String, in transaction: Transaction) throws -> Active? {
    let settings = try settings.current(in: transaction)
    let condition = SQL.all(
      "secret = \(secret)", Self.isActive(at: transaction.now),
      settings.isOn(.link) ? nil : "recipient IS NOT NULL")
    return try transaction.first("SELECT * FROM links WHERE \(condition)") {
      try Active(
        link: ShareLink($0, address: settings.address), record: $0.json("record"),
        maker: $0["account"])
    }
  }

  func countView(of id: ShareLink.ID, in transaction: Transaction) throws {
    try transaction.run("UPDATE links SET views = views + 1 WHERE id = \(id)")
  }

  func page<Request: ListRequest>(
    _ request: Request, where condition: SQL, in transaction: Transaction
  ) throws -> Page<ShareLink> where Request.Item == ShareLink {
    let address = try settings.current(in: transaction).address
    return try transaction.page(
      request, of: "SELECT *, created_at AS sort_key FROM links WHERE \(condition)",
      descending: true
    ) { try ShareLink($0, address: address) }
  }

  private func find(where condition: SQL, in transaction: Transaction) throws -> ShareLink {
    let address = try settings.current(in: transaction).address
    return try transaction.first("SELECT * FROM links WHERE \(condition)") {
      try ShareLink($0, address: address)
    }.orNotFound("id", "names no link of yours")
  }
}

extension ShareLink {
  fileprivate init(_ row: Row, address: String) throws {
    try self.init(
      id: row["id"], url: "\(address)/s/\(row["secret"] as String)",
      kind: .init(name: row["kind"]), title: row["title"], by: row["username"],
      createdAt: row["created_at"], expiresAt: row["expires_at"], revokedAt: row["revoked_at"],
      views: row["views"])
  }
}
