import GearbusInk
import GearbusMessaging

/// A link that opens without a sign-in.
public struct ShareLink: Codable, Hashable, Sendable {
  /// What `RevokeLink` takes.
  public typealias ID = Identifier<ShareLink>

  /// No secret: it does not open the link.
  public var id: ID
  /// Holds the secret, so anybody who has it can see the content.
  public var url: String
  /// That of its first item.
  public var kind: ShareContent.Kind
  /// The heading of its page.
  public var title: String
  /// The username of whoever made it.
  public var by: String
  /// Lists of links are in this order.
  public var createdAt: Timestamp
  /// When it stops working. Nil if it lasts until it is revoked.
  public var expiresAt: Timestamp?
  /// Nil unless somebody has ended it.
  public var revokedAt: Timestamp?
  /// How often it has been opened.
  public var views: Int

  /// For a stub's reply. `CreateLink` and `Share` make real ones.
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

/// Shares one thing by a link. `ShareContent` says what each kind needs.
public struct CreateLink: SharingRequest {
  /// The link as it is afterwards.
  public typealias Reply = ShareLink
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.createLink", access: .member, effect: .write,
    summary: "Makes a link to an agreement, a booking, a calendar, a file or a text.")
  /// A valid request, which `gear describe` shows.
  public static let example = CreateLink(kind: .agreement, booking: "bkg_1")

  /// For a room's or a member's own calendar. Nil means the oldest room.
  public var room: Room.ID?
  /// Decides which of the other fields are read.
  public var kind: ShareContent.Kind
  /// Plain text, shown as it is written.
  public var text: String?
  /// An upload that is complete. A link to it lasts 90 days at most.
  public var file: StoredFile.ID?
  /// Raw pen input, for a drawing.
  public var strokes: [Stroke]?
  /// For a booking or its agreement.
  public var booking: Booking.ID?
  /// Which of the booking's agreements. Nil for the latest that was not voided.
  public var handOver: HandOver.ID?
  /// For a calendar of one borrower's bookings.
  public var person: Person.ID?
  /// For a calendar of one model's bookings, which is for the desk.
  public var model: GearModel.ID?
  /// The heading of its page. Nil for one that fits the content.
  public var title: String?
  /// When it stops working. Nil if it should last until it is revoked.
  public var expiresAt: Timestamp?

  /// Give the field that `kind` needs, and leave the others out.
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

  /// Throws `invalid` for a kind without the field that it needs, or a bad title.
  public func validate() throws {
    try share.content.check(prefix: "")
    try Check.name(title, field: "title")
  }
}

/// Ends a link. Whoever made it can, and so can the staff of its room.
public struct RevokeLink: SharingRequest {
  /// The link as it is afterwards.
  public typealias Reply = ShareLink
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.revokeLink", access: .member, effect: .write, summary: "Ends a link.")
  /// A valid request, which `gear describe` shows.
  public static let example = RevokeLink(id: "lnk_1")

  /// Revoking a link a second time changes nothing.
  public var id: ShareLink.ID

  /// The link's content is deleted at once.
  public init(id: ShareLink.ID) {
    self.id = id
  }
}

/// Lists the links that the caller can revoke, newest first.
public struct ListLinks: SharingRequest, ListRequest {
  /// What the list holds.
  public typealias Item = ShareLink
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<ShareLink>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.listLinks", access: .member, effect: .read,
    summary: "Lists your links, with how often each was opened.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListLinks()
  /// What `gear describe` says about the fields, by field name.
  public static let notes = ["all": "for staff: also others' links about their rooms"]

  /// Only links whose first item is of this kind. Nil for all.
  public var kind: ShareContent.Kind?
  /// True to add, for staff, other people's links about their rooms.
  public var all: Bool?
  /// The most items in a page, up to 1,000. Nil for the usual number.
  public var limit: Int?
  /// The last page's `next`. Nil for the first page.
  public var cursor: String?

  /// With no arguments, asks for the first page of the caller's own links.
  public init(
    kind: ShareContent.Kind? = nil, all: Bool? = nil, limit: Int? = nil, cursor: String? = nil
  ) {
    self.kind = kind
    self.all = all
    self.limit = limit
    self.cursor = cursor
  }

  /// Throws `invalid` for a `kind` that this release does not know.
  public func validate() throws { try Check.known(kind, field: "kind") }
}

/// Lists what crew mates have shared with the caller, newest first.
public struct ListReceived: SharingRequest, ListRequest {
  /// What the list holds.
  public typealias Item = ShareLink
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<ShareLink>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.listReceived", access: .member, effect: .read,
    summary: "Lists what your crew has shared with you.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListReceived()

  /// The most items in a page, up to 1,000. Nil for the usual number.
  public var limit: Int?
  /// The last page's `next`. Nil for the first page.
  public var cursor: String?

  /// With no arguments, asks for the first page.
  public init(limit: Int? = nil, cursor: String? = nil) {
    self.limit = limit
    self.cursor = cursor
  }
}
