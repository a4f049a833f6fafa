import GearbusMessaging

/// Sends content, with any extra items, through a channel.
public struct Share: SharingRequest {
  /// What the channel made. The lists that do not apply to it are empty.
  public struct Reply: Codable, Sendable {
    /// One for a link, and one for each crew mate.
    public var links: [ShareLink]
    /// The mails or webhooks that are on their way.
    public var deliveries: [QueuedDelivery.ID]
    /// For a download, what each attachment is.
    public var files: [DrawnDocument]

    /// For a stub's reply.
    public init(
      links: [ShareLink] = [], deliveries: [QueuedDelivery.ID] = [], files: [DrawnDocument] = []
    ) {
      self.links = links
      self.deliveries = deliveries
      self.files = files
    }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.share", access: .member, effect: .write,
    summary: "Shares content by link, e-mail, webhook or download, or with a crew mate.")
  /// A valid request, which `gear describe` shows.
  public static let example = Share(
    content: ShareContent(kind: .booking, booking: "bkg_1"), channel: .link)
  /// What `gear describe` says about the fields, by field name.
  public static let notes = [
    "to": "the channel's targets; see listChannels", "expiresAt": "for the links that it makes",
  ]

  /// For content that belongs to no room by itself. Nil means the oldest room.
  public var room: Room.ID?
  /// The first item, which gives the title unless there is one.
  public var content: ShareContent
  /// Up to 20 more items that go with it.
  public var extra: [ShareContent]?
  /// One of those that `ListChannels` offers for this content.
  public var channel: ShareChannel
  /// Ids of the channel's targets. It can be nil where there is only one.
  public var to: [String]?
  /// The page's heading or the mail's subject. Nil for the first item's.
  public var title: String?
  /// Plain text that is shown above the content.
  public var message: String?
  /// When the links that it makes stop working. Nil for never, or for a webhook after 7 days.
  public var expiresAt: Timestamp?

  /// A link or a download needs only `content` and `channel`.
  public init(
    room: Room.ID? = nil, content: ShareContent, extra: [ShareContent]? = nil,
    channel: ShareChannel, to: [String]? = nil, title: String? = nil, message: String? = nil,
    expiresAt: Timestamp? = nil
  ) {
    self.room = room
    self.content = content
    self.extra = extra
    self.channel = channel
    self.to = to
    self.title = title
    self.message = message
    self.expiresAt = expiresAt
  }

  /// Throws `invalid` for an item without the field that its kind needs, or anything too long.
  public func validate() throws {
    try content.check(prefix: "content.")
    try Check.count(extra, 0...20, field: "extra")
    for (index, item) in (extra ?? []).enumerated() { try item.check(prefix: "extra[\(index)].") }
    try Check.known(channel, field: "channel")
    try Check.count(to, 1...20, field: "to")
    for (index, target) in (to ?? []).enumerated() {
      try Check.name(target, field: "to[\(index)]", maxLength: 254)
    }
    try Check.name(title, field: "title")
    try Check.text(message, field: "message", maxLength: 5000)
  }
}
