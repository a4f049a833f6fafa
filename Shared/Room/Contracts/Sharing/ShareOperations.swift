import GearbusInk
import GearbusMessaging

/// Something to share. Nobody can share what they may not read.
public struct ShareContent: Codable, Hashable, Sendable {
  public struct Kind: OpenEnum {
    /// With `text`.
    public static let text = Kind(name: "text")
    /// With `file`, which was uploaded to the sharing service.
    public static let file = Kind(name: "file")
    /// With `strokes`, which are smoothed.
    public static let drawing = Kind(name: "drawing")
    /// With `booking`. A link shows it as it is when opened.
    public static let booking = Kind(name: "booking")
    /// With `booking`, and `handOver` for another than the latest.
    public static let agreement = Kind(name: "agreement")
    /// With `person` or `model`. With neither it is the room's, or a member's own.
    public static let calendar = Kind(name: "calendar")
    public static let known = [text, file, drawing, booking, agreement, calendar]

    public let name: String

    public init(name: String) { self.name = name }
  }

  public static let textLimit = 100_000

  public var kind: Kind
  public var text: String?
  public var file: StoredFile.ID?
  public var strokes: [Stroke]?
  public var booking: Booking.ID?
  public var handOver: HandOver.ID?
  public var person: Person.ID?
  public var model: GearModel.ID?

  public init(
    kind: Kind, text: String? = nil, file: StoredFile.ID? = nil, strokes: [Stroke]? = nil,
    booking: Booking.ID? = nil, handOver: HandOver.ID? = nil, person: Person.ID? = nil,
    model: GearModel.ID? = nil
  ) {
    self.kind = kind
    self.text = text
    self.file = file
    self.strokes = strokes
    self.booking = booking
    self.handOver = handOver
    self.person = person
    self.model = model
  }

  func check(prefix: String) throws {
    try Check.known(kind, field: prefix + "kind")
    try Check.text(text, field: prefix + "text", maxLength: Self.textLimit)
    if let strokes {
      try Check.ink(strokes, pointLimit: Signature.pointLimit, field: prefix + "strokes")
    }
    let needs: [Kind: (field: String, isGiven: Bool)] = [
      .text: ("text", text?.isEmpty == false), .file: ("file", file != nil),
      .booking: ("booking", booking != nil),
      .drawing: ("strokes", strokes?.contains { !$0.isEmpty } == true),
      .agreement: ("booking", booking != nil),
    ]
    if let need = needs[kind], !need.isGiven {
      throw ServiceError.invalid(field: prefix + need.field, "is needed to share a \(kind)")
    }
    guard person == nil || model == nil else {
      throw ServiceError.invalid(field: prefix + "model", "cannot go with `person`")
    }
  }
}

/// A way to get content to somebody.
public struct ShareChannel: OpenEnum {
  public static let link = ShareChannel(name: "link")
  /// `to` is addresses. A member can mail only the address that the room has for them.
  public static let email = ShareChannel(name: "email")
  /// `to` is webhooks' ids. For staff.
  public static let webhook = ShareChannel(name: "webhook")
  /// The reply has an attachment for each item.
  public static let download = ShareChannel(name: "download")
  /// `to` is crew mates' accounts, who find it in `listReceived`.
  public static let crew = ShareChannel(name: "crew")
  public static let known = [link, email, webhook, download, crew]

  public let name: String

  public init(name: String) { self.name = name }
}

/// A link that opens without a sign-in.
public struct ShareLink: Codable, Hashable, Sendable {
  public typealias ID = Identifier<ShareLink>

  public var id: ID
  public var url: String
  /// That of its first item.
  public var kind: ShareContent.Kind
  public var title: String
  /// The username of whoever made it.
  public var by: String
  public var createdAt: Timestamp
  public var expiresAt: Timestamp?
  public var revokedAt: Timestamp?
  public var views: Int

  public init(
    id: ID, url: String, kind: ShareContent.Kind, title: String, by: String, createdAt: Timestamp,
    expiresAt: Timestamp? = nil, revokedAt: Timestamp? = nil, views: Int
  ) {
    self.id = id
    self.url = url
    self.kind = kind
    self.title = title
    self.by = by
    self.createdAt = createdAt
    self.expiresAt = expiresAt
    self.revokedAt = revokedAt
    self.views = views
  }
}

/// Sends content, with any extra items, through a channel.
public struct Share: SharingRequest {
  public struct Reply: Codable, Sendable {
    /// One for a link, and one for each crew mate.
    public var links: [ShareLink]
    /// The mails or webhooks that are on their way.
    public var deliveries: [QueuedDelivery.ID]
    /// For a download, what each attachment is.
    public var files: [DrawnDocument]

    public init(
      links: [ShareLink] = [], deliveries: [QueuedDelivery.ID] = [], files: [DrawnDocument] = []
    ) {
      self.links = links
      self.deliveries = deliveries
      self.files = files
    }
  }

  public static let route = Route(
    "sharing.share", access: .member, effect: .write,
    summary: "Shares content by link, e-mail, webhook or download, or with a crew mate.")
  public static let example = Share(
    content: ShareContent(kind: .booking, booking: "bkg_1"), channel: .link)
  public static let notes = [
    "to": "the channel's targets; see listChannels", "expiresAt": "for the links that it makes",
  ]

  public var room: Room.ID?
  public var content: ShareContent
  public var extra: [ShareContent]?
  public var channel: ShareChannel
  public var to: [String]?
  public var title: String?
  public var message: String?
  public var expiresAt: Timestamp?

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

/// Lists the channels through which the caller can share some content.
public struct ListChannels: SharingRequest {
  public struct Target: Codable, Hashable, Sendable {
    /// What goes in `to`.
    public var id: String
    public var name: String

    public init(id: String, name: String) {
      self.id = id
      self.name = name
    }
  }

  public struct Offer: Codable, Hashable, Sendable {
    public var channel: ShareChannel
    /// Those that are known. Staff can also mail any other address.
    public var targets: [Target]

    public init(channel: ShareChannel, targets: [Target]) {
      self.channel = channel
      self.targets = targets
    }
  }

  public struct Reply: Codable, Sendable {
    public var channels: [Offer]

    public init(channels: [Offer]) {
      self.channels = channels
    }
  }

  public static let route = Route(
    "sharing.listChannels", access: .member, effect: .read,
    summary: "Lists the channels that fit some content.")
  public static let example = ListChannels(
    content: ShareContent(kind: .text, text: "Call time is 7:00."), exclude: [.webhook])

  public var room: Room.ID?
  public var content: ShareContent
  public var extra: [ShareContent]?
  public var exclude: [ShareChannel]?

  public init(
    room: Room.ID? = nil, content: ShareContent, extra: [ShareContent]? = nil,
    exclude: [ShareChannel]? = nil
  ) {
    self.room = room
    self.content = content
    self.extra = extra
    self.exclude = exclude
  }

  public func validate() throws {
    try Share(content: content, extra: extra, channel: .link).validate()
  }
}

/// Shares one thing by a link. `ShareContent` says what each kind needs.
public struct CreateLink: SharingRequest {
  public typealias Reply = ShareLink
  public static let route = Route(
    "sharing.createLink", access: .member, effect: .write,
    summary: "Makes a link to an agreement, a booking, a calendar, a file or a text.")
  public static let example = CreateLink(kind: .agreement, booking: "bkg_1")

  public var room: Room.ID?
  public var kind: ShareContent.Kind
  public var text: String?
  public var file: StoredFile.ID?
  public var strokes: [Stroke]?
  public var booking: Booking.ID?
  public var handOver: HandOver.ID?
  public var person: Person.ID?
  public var model: GearModel.ID?
  public var title: String?
  public var expiresAt: Timestamp?

  public init(
    room: Room.ID? = nil, kind: ShareContent.Kind, text: String? = nil, file: StoredFile.ID? = nil,
    strokes: [Stroke]? = nil, booking: Booking.ID? = nil, handOver: HandOver.ID? = nil,
    person: Person.ID? = nil, model: GearModel.ID? = nil, title: String? = nil,
    expiresAt: Timestamp? = nil
  ) {
    self.room = room
    self.kind = kind
    self.text = text
    self.file = file
    self.strokes = strokes
    self.booking = booking
    self.handOver = handOver
    self.person = person
    self.model = model
    self.title = title
    self.expiresAt = expiresAt
  }

  package var share: Share {
    let content = ShareContent(
      kind: kind, text: text, file: file, strokes: strokes, booking: booking, handOver: handOver,
      person: person, model: model)
    return Share(room: room, content: content, channel: .link, title: title, expiresAt: expiresAt)
  }

  public func validate() throws {
    try share.content.check(prefix: "")
    try Check.name(title, field: "title")
  }
}

/// Ends a link. Whoever made it can, and so can the staff of its room.
public struct RevokeLink: SharingRequest {
  public typealias Reply = ShareLink
  public static let route = Route(
    "sharing.revokeLink", access: .member, effect: .write, summary: "Ends a link.")
  public static let example = RevokeLink(id: "lnk_1")

  public var id: ShareLink.ID

  public init(id: ShareLink.ID) {
    self.id = id
  }
}

/// Lists the links that the caller can revoke, newest first.
public struct ListLinks: SharingRequest, ListRequest {
  public typealias Item = ShareLink
  public typealias Reply = Page<ShareLink>
  public static let route = Route(
    "sharing.listLinks", access: .member, effect: .read,
    summary: "Lists your links, with how often each was opened.")
  public static let example = ListLinks()
  public static let notes = ["all": "for staff: also others' links about their rooms"]

  public var kind: ShareContent.Kind?
  public var all: Bool?
  public var limit: Int?
  public var cursor: String?

  public init(
    kind: ShareContent.Kind? = nil, all: Bool? = nil, limit: Int? = nil, cursor: String? = nil
  ) {
    self.kind = kind
    self.all = all
    self.limit = limit
    self.cursor = cursor
  }

  public func validate() throws { try Check.known(kind, field: "kind") }
}

/// Lists what crew mates have shared with the caller, newest first.
public struct ListReceived: SharingRequest, ListRequest {
  public typealias Item = ShareLink
  public typealias Reply = Page<ShareLink>
  public static let route = Route(
    "sharing.listReceived", access: .member, effect: .read,
    summary: "Lists what your crew has shared with you.")
  public static let example = ListReceived()

  public var limit: Int?
  public var cursor: String?

  public init(limit: Int? = nil, cursor: String? = nil) {
    self.limit = limit
    self.cursor = cursor
  }
}

/// Opens a link, for the gateway's `/s/SECRET`. The attachment is its page, or up to 1 MiB of an item.
public struct OpenLink: SharingRequest {
  public struct Reply: Codable, Sendable {
    public var document: DrawnDocument
    /// Whether it is the page, which the service wrote, and not anything that was uploaded.
    public var isPage: Bool
    /// The offset that continues it. Nil at its end.
    public var next: Int64?

    public init(document: DrawnDocument, isPage: Bool, next: Int64? = nil) {
      self.document = document
      self.isPage = isPage
      self.next = next
    }
  }

  public static let route = Route(
    "sharing.openLink", access: .anyone, effect: .read,
    summary: "Gives a link's page, or one of its items.")
  public static let example = OpenLink(secret: "what follows /s/")
  public static let notes = [
    "item": "from 0; the page if left out", "counts": "false for a part of a page that was counted",
  ]

  public var secret: String
  public var item: Int?
  public var offset: Int64?
  public var counts: Bool?

  public init(secret: String, item: Int? = nil, offset: Int64? = nil, counts: Bool? = nil) {
    self.secret = secret
    self.item = item
    self.offset = offset
    self.counts = counts
  }

  public func validate() throws {
    try Check.secret(secret, field: "secret")
    try Check.range(offset, 0...StoredFile.sizeLimit, field: "offset")
  }
}
