import GearbusMessaging

/// A way to get content to somebody.
public struct ShareChannel: OpenEnum {
  /// The reply has an address that anybody can open.
  public static let link = ShareChannel(name: "link")
  /// `to` is addresses. A member can mail only the address that the room has for them.
  public static let email = ShareChannel(name: "email")
  /// `to` is webhooks' ids. For staff.
  public static let webhook = ShareChannel(name: "webhook")
  /// The reply has an attachment for each item.
  public static let download = ShareChannel(name: "download")
  /// `to` is crew mates' accounts, who find it in `listReceived`.
  public static let crew = ShareChannel(name: "crew")
  /// The values that this release knows. A later release may send others.
  public static let known = [link, email, webhook, download, crew]

  /// The value as it is written in JSON.
  public let name: String

  /// Wraps a name, whether or not this release knows it.
  public init(name: String) { self.name = name }
}

/// Lists the channels through which the caller can share some content.
public struct ListChannels: SharingRequest {
  /// A recipient that the caller can choose.
  public struct Target: Codable, Hashable, Sendable {
    /// What goes in `to`.
    public var id: String
    /// What to show in a list of choices.
    public var name: String

    /// For a stub's reply.
    public init(id: String, name: String) {
      self.id = id
      self.name = name
    }
  }

  /// A channel that fits, with its recipients.
  public struct Offer: Codable, Hashable, Sendable {
    /// What goes in `Share.channel`.
    public var channel: ShareChannel
    /// Those that are known. Staff can also mail any other address.
    public var targets: [Target]

    /// For a stub's reply.
    public init(channel: ShareChannel, targets: [Target]) {
      self.channel = channel
      self.targets = targets
    }
  }

  /// What a share menu should show.
  public struct Reply: Codable, Sendable {
    /// Leaves out those that are off, forbidden to the caller, or too small for the content.
    public var channels: [Offer]

    /// For a stub's reply.
    public init(channels: [Offer]) {
      self.channels = channels
    }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.listChannels", access: .member, effect: .read,
    summary: "Lists the channels that fit some content.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListChannels(
    content: ShareContent(kind: .text, text: "Call time is 7:00."), exclude: [.webhook])

  /// As it will be given to `Share`.
  public var room: Room.ID?
  /// The first item. It is checked as `Share` would check it.
  public var content: ShareContent
  /// The items that will go with it.
  public var extra: [ShareContent]?
  /// Channels that the caller does not want offered.
  public var exclude: [ShareChannel]?

  /// Give the same content as `Share` will get.
  public init(
    room: Room.ID? = nil, content: ShareContent, extra: [ShareContent]? = nil,
    exclude: [ShareChannel]? = nil
  ) {
    self.room = room
    self.content = content
    self.extra = extra
    self.exclude = exclude
  }

  /// Throws `invalid` for content that `Share` would refuse as invalid.
  public func validate() throws {
    try Share(content: content, extra: extra, channel: .link).validate()
  }
}
