import Foundation
import GearbusDatabase

/// Links that open without a sign-in. The secret is kept, so that a calendar's address can be shown again.
struct Links: Sendable {
  /// What a link opens.
  struct Contents: Codable, Sendable {
    var items: [Item]
    var message: String?
  }

  /// Of one account's links that are still good.
  static let limit = 2000
  /// How long an upload is kept, and so the longest that a link to one lasts.
  static let fileLifetime = Duration.days(90)
  private static let gone = ServiceError(
    .notFound, "This link has expired, was revoked, or is not whole.")

  let office: Office

  func make(
    _ parcel: Parcel, _ request: Share, _ call: Call, for recipient: Account.ID? = nil,
    in transaction: Transaction
  ) throws -> ShareLink {
    let user = try call.caller.requireUser()
    let now = transaction.now
    let id = ShareLink.ID.unique(prefix: "lnk")
    guard request.expiresAt.map({ $0 > now }) ?? true else {
      throw ServiceError.invalid(field: "expiresAt", "must not be in the past")
    }
    try transaction.run(
      "DELETE FROM links WHERE account = \(user.id) AND (revoked_at < \(now - .days(30)) OR expires_at < \(now - .days(30)))"
    )
    guard
      try transaction.count("links WHERE account = \(user.id) AND \(Self.isGood(at: now))")
        < Self.limit
    else {
      throw ServiceError(.conflict, "You have \(Self.limit) links. Revoke one first.")
    }
    let end = [
      request.expiresAt, parcel.items.contains { $0.kind == .file } ? now + Self.fileLifetime : nil,
    ].compactMap(\.self).min()
    try transaction.run(
      """
      INSERT INTO links VALUES (
        \(id), \([UInt8].random(count: 24).base64URL), \(user.id), \(user.username), \(recipient), \(parcel.room), \(parcel.items[0].kind.name),
        \(parcel.title), \(JSON.text(Contents(items: parcel.items, message: request.message?.nonEmpty))), \(now), \(end), NULL, 0)
      """)
    return try find(where: "id = \(id)", in: transaction)
  }

  func revoke(_ request: RevokeLink, _ call: Call) async throws -> ShareLink {
    let condition: SQL = "id = \(request.id) AND (\(try Self.manageable(by: call)))"
    return try await office.database.write(for: call) { transaction in
      // What it showed goes at once.
      try transaction.run(
        "UPDATE links SET revoked_at = \(transaction.now), record = \(JSON.text(Contents(items: []))) WHERE revoked_at IS NULL AND \(condition)"
      )
      return try find(where: condition, in: transaction)
    }
  }

  func list(_ request: ListLinks, _ call: Call) async throws -> Page<ShareLink> {
    let whose: SQL =
      try request.all == true
      ? Self.manageable(by: call) : "account = \(call.caller.requireUser().id)"
    return try await page(request) { _ in .all(whose, request.kind.map { "kind = \($0.name)" }) }
  }

  func listReceived(_ request: ListReceived, _ call: Call) async throws -> Page<ShareLink> {
    let user = try call.caller.requireUser()
    return try await page(request) { "recipient = \(user.id) AND \(Self.isGood(at: $0))" }
  }

  func open(_ request: OpenLink, _ call: Call) async throws -> Response<OpenLink.Reply> {
    let found = try await office.database.read { transaction in
      let site = try office.site(in: transaction)
      return try transaction.first(
        "SELECT * FROM links WHERE secret = \(request.secret) AND \(Self.isGood(at: transaction.now))"
      ) {
        try (
          link: Self.present($0, on: site), contents: $0.json("record") as Contents,
          account: $0["account"] as Account.ID,
          isOn: site.isOn(.link) || $0["recipient"] as String? != nil
        )
      }
    }
    guard let (link, contents, account, isOn) = found, isOn else { throw Self.gone }
    try await requireStillAllowed(contents.items, by: account)
    let response: Response<OpenLink.Reply>
    if let index = request.item {
      guard contents.items.indices.contains(index) else { throw Self.gone }
      response = try await part(of: contents.items[index], from: request.offset ?? 0)
    } else {
      let page = try await LinkPage(office: office, link: link, contents: contents).html()
      response = Response(
        .init(
          document: .init(fileName: "page.html", contentType: "text/html; charset=utf-8"),
          isPage: true), attachments: [Data(page.utf8)])
    }
    if request.counts != false, request.offset ?? 0 == 0 {
      try await office.database.write {
        try $0.run("UPDATE links SET views = views + 1 WHERE id = \(link.id)")
      }
    }
    return response
  }

  private func part(of item: Item, from offset: Int64) async throws -> Response<OpenLink.Reply> {
    guard case .file(let file) = item else {
      let made = try await Items(office: office).file(of: item)
      return Response(.init(document: made.document, isPage: false), attachments: [made.data])
    }
    let chunk = try await office.database.read {
      try $0.files.chunk(of: $0.files.find(file.id), from: min(offset, file.size))
    }
    let end = offset + Int64(chunk.count)
    return Response(
      .init(
        document: .init(fileName: file.name, contentType: file.contentType), isPage: false,
        next: end < file.size ? end : nil), attachments: [chunk])
  }

  /// A room's or a model's calendar keeps telling of other people, so it lasts only as long as its maker's role.
  private func requireStillAllowed(_ items: [Item], by maker: Account.ID) async throws {
    for case .calendar(let room, nil, _, _) in items {
      let account = try await office.auth.call(ListAccounts(id: maker)).items.first
      guard let account, account.status == .active, account.identity.role(in: room).includes(.desk)
      else { throw Self.gone }
    }
  }

  private func page<Request: ListRequest>(
    _ request: Request, where condition: @escaping @Sendable (Timestamp) -> SQL
  ) async throws -> Page<ShareLink>
  where Request.Item == ShareLink {
    try await office.database.read { transaction in
      let site = try office.site(in: transaction)
      return try transaction.page(
        request,
        of: "SELECT *, created_at AS sort_key FROM links WHERE \(condition(transaction.now))",
        descending: true
      ) {
        try Self.present($0, on: site)
      }
    }
  }

  private func find(where condition: SQL, in transaction: Transaction) throws -> ShareLink {
    let site = try office.site(in: transaction)
    return try transaction.first("SELECT * FROM links WHERE \(condition)") {
      try Self.present($0, on: site)
    }.orNotFound("id", "names no link of yours")
  }

  private static func manageable(by call: Call) throws -> SQL {
    call.caller.isAdmin
      ? "1 = 1"
      : "account = \(try call.caller.requireUser().id) OR (\(.all("room IS NOT NULL", call.caller.rooms("room", whereAtLeast: .staff))))"
  }

  private static func isGood(at now: Timestamp) -> SQL {
    "revoked_at IS NULL AND (expires_at IS NULL OR expires_at > \(now))"
  }

  private static func present(_ row: Row, on site: Site) throws -> ShareLink {
    try ShareLink(
      id: row["id"], url: "\(site.address)/s/\(row["secret"] as String)",
      kind: .init(name: row["kind"]), title: row["title"], by: row["username"],
      createdAt: row["created_at"], expiresAt: row["expires_at"], revokedAt: row["revoked_at"],
      views: row["views"])
  }
}
