import GearbusDatabase

/// A way out for a parcel.
protocol Channel: Sendable {
  /// Whom the caller can send this parcel to. Throws when the channel does not fit it or them.
  func targets(for parcel: Parcel, _ call: Call) async throws -> [ListChannels.Target]
  /// `targets` is what that gave.
  func send(_ parcel: Parcel, _ request: Share, among targets: [ListChannels.Target], _ call: Call)
    async throws -> Response<Share.Reply>
}

/// `sharing.share`, and the channels behind it. Each is built when it is first used.
struct Sharer: Sendable {
  private typealias Key = ServiceContainer.Key<any Channel>

  let office: Office
  private let channels: [ShareChannel: Key]

  init(office: Office) {
    self.office = office
    channels = [
      .link: Key { _ in LinkChannel(office: office) },
      .email: Key { _ in MailChannel(office: office) },
      .webhook: Key { _ in WebhookChannel(office: office) },
      .download: Key { _ in DownloadChannel(office: office) },
      .crew: Key { _ in CrewChannel(office: office) },
    ]
  }

  func share(_ request: Share, _ call: Call) async throws -> Response<Share.Reply> {
    let channel = try channel(request.channel, on: await office.site())
    var parcel = try await Items(office: office).parcel(
      of: [request.content] + (request.extra ?? []), in: request.room, for: call)
    parcel.title = request.title?.trimmed ?? parcel.title
    return try await channel.send(parcel, request, among: channel.targets(for: parcel, call), call)
  }

  func listChannels(_ request: ListChannels, _ call: Call) async throws -> ListChannels.Reply {
    let parcel = try await Items(office: office).parcel(
      of: [request.content] + (request.extra ?? []), in: request.room, for: call)
    let site = try await office.site()
    var offers: [ListChannels.Offer] = []
    for name in ShareChannel.known where request.exclude?.contains(name) != true {
      do {
        offers.append(
          .init(
            channel: name, targets: try await channel(name, on: site).targets(for: parcel, call)))
      } catch let error as ServiceError
        where [.forbidden, .conflict, .tooLarge].contains(error.status)
      {
        continue
      }
    }
    return .init(channels: offers)
  }

  private func channel(_ name: ShareChannel, on site: Site) throws -> any Channel {
    guard site.isOn(name), let key = channels[name] else {
      throw ServiceError(
        .forbidden, field: "channel", "\(name.name.quoted) has been turned off by an admin")
    }
    return office.peers[key]
  }
}
