import GearbusServiceHost

/// Replies with an attachment for each item.
struct DownloadChannel: Channel {
  let files: ItemFiles

  func targets(for content: ResolvedContent, _ call: Call) throws -> [Target] {
    try content.requireSmall(enoughFor: "a reply")
    return []
  }

  func send(_ content: ResolvedContent, _ request: Share, among targets: [Target], _ call: Call)
    async throws -> Response<Share.Reply>
  {
    var made: [Attachment] = []
    for item in content.items { made.append(try await files.file(of: item)) }
    return Response(.init(files: made.map(\.document)), attachments: made.map(\.data))
  }
}
