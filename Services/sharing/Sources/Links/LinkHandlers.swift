import GearbusDatabase

/// Lists and revokes links.
struct LinkHandlers: Sendable {
  let database: Database
  let links: LinkStore

  func revoke(_ request: RevokeLink, _ call: Call) async throws -> ShareLink {
    let condition: SQL = "id = \(request.id) AND (\(try Self.manageable(by: call.caller)))"
    return try await database.write(for: call) { try links.revoke(where: condition, in: $0) }
  }

  func list(_ request: ListLinks, _ call: Call) async throws -> Page<ShareLink> {
    let whose: SQL =
      try request.all == true
      ? Self.manageable(by: call.caller) : "account = \(call.caller.requireUser().id)"
    let condition = SQL.all(whose, request.kind.map { "kind = \($0.name)" })
    return try await database.read { try links.page(request, where: condition, in: $0) }
  }

  func listReceived(_ request: ListReceived, _ call: Call) async throws -> Page<ShareLink> {
    let user = try call.caller.requireUser()
    return try await database.read {
      try links.page(
        request, where: "recipient = \(user.id) AND \(LinkStore.isActive(at: $0.now))", in: $0)
    }
  }

  /// The caller's own links, and those about the rooms that they are staff of.
  private static func manageable(by caller: Caller) throws -> SQL {
    guard !caller.isAdmin else { return "1 = 1" }
    let ofTheirRooms = SQL.all("room IS NOT NULL", caller.rooms("room", whereAtLeast: .staff))
    return "account = \(try caller.requireUser().id) OR (\(ofTheirRooms))"
  }
}
