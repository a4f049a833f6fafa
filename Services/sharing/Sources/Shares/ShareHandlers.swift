import GearbusServiceHost

/// Resolves content, and gives it to the channel that the caller chose.
struct ShareHandlers: Sendable {
  let settings: SettingsStore
  let resolver: ContentResolver
  let channels: [ShareChannel: any Channel]

  func share(_ request: Share, _ call: Call) async throws -> Response<Share.Reply> {
    let channel = try channel(request.channel, under: await settings.current())
    var content = try await resolver.resolve(
      request.content, and: request.extra, in: request.room, for: call)
    content.title = request.title?.trimmed ?? content.title
    let targets = try await channel.targets(for: content, call)
    return try await channel.send(content, request, among: targets, call)
  }

  func createLink(_ request: CreateLink, _ call: Call) async throws -> ShareLink {
    try await share(request.share, call).reply.links[0]
  }

  func listChannels(_ request: ListChannels, _ call: Call) async throws -> ListChannels.Reply {
    let content = try await resolver.resolve(
      request.content, and: request.extra, in: request.room, for: call)
    let settings = try await settings.current()
    var offers: [ListChannels.Offer] = []
    for name in ShareChannel.known where request.exclude?.contains(name) != true {
      do {
        let targets = try await channel(name, under: settings).targets(for: content, call)
        offers.append(.init(channel: name, targets: targets))
      } catch let error as ServiceError
        where [.forbidden, .conflict, .tooLarge].contains(error.status)
      {
        continue
      }
    }
    return .init(channels: offers)
  }

  private func channel(_ name: ShareChannel, under settings: GlobalSettings) throws -> any Channel {
    guard settings.isOn(name), let channel = channels[name] else {
      throw ServiceError(
        .forbidden, field: "channel", "\(name.name.quoted) has been turned off by an admin")
    }
    return channel
  }
}
