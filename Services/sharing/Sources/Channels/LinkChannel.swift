import GearbusDatabase

/// Replies with a link that anybody can open.
struct LinkChannel: Channel {
  let database: Database
  let links: LinkStore

  func targets(for content: ResolvedContent, _ call: Call) -> [Target] { [] }

  func send(_ content: ResolvedContent, _ request: Share, among targets: [Target], _ call: Call)
    async throws -> Response<Share.Reply>
  {
    let user = try call.caller.requireUser()
    let reply = try await database.write(for: call) {
      Share.Reply(links: [try links.add(content, request, by: user, in: $0)])
    }
    return Response(reply)
  }
}
