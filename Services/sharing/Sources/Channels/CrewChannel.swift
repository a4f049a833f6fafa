import GearbusDatabase

/// Makes a link for each chosen crew mate, who finds it among those that they have received.
struct CrewChannel: Channel {
  let database: Database
  let auth: any AuthenticationService
  let links: LinkStore

  func targets(for content: ResolvedContent, _ call: Call) async throws -> [Target] {
    let mates = try await auth.items(ListCrew(limit: Limits.pageItems), options: call.asCaller)
      .all()
    guard !mates.isEmpty else {
      throw ServiceError(.conflict, field: "channel", "needs a crew mate, and you have none")
    }
    return mates.map { .init(id: $0.account?.description ?? "", name: $0.name) }
  }

  func send(_ content: ResolvedContent, _ request: Share, among targets: [Target], _ call: Call)
    async throws -> Response<Share.Reply>
  {
    let user = try call.caller.requireUser()
    let mates = try request.chosen(among: targets, otherwise: "is not in your crew")
    let reply = try await database.write(for: call) { transaction in
      Share.Reply(
        links: try mates.map {
          try links.add(content, request, by: user, for: Account.ID($0), in: transaction)
        })
    }
    return Response(reply)
  }
}
