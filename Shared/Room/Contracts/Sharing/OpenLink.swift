import GearbusMessaging

/// Opens a link, for the gateway's `/s/SECRET`. The attachment is its page, or up to 1 MiB of
/// an item.
public struct OpenLink: SharingRequest {
  /// Describes the attachment.
  public struct Reply: Codable, Sendable {
    /// The name and type to serve it under.
    public var document: DrawnDocument
    /// Whether it is the page, which the service wrote, and not anything that was uploaded.
    public var isPage: Bool
    /// The offset that continues it. Nil at its end.
    public var next: Int64?
    /// For a calendar, what to send as `version` the next time.
    public var version: String?
    /// True if the request's `version` is still right. Then there is no attachment.
    public var isUnchanged: Bool?

    /// For a stub's reply.
    public init(
      document: DrawnDocument, isPage: Bool, next: Int64? = nil, version: String? = nil,
      isUnchanged: Bool? = nil
    ) {
      self.document = document
      self.isPage = isPage
      self.next = next
      self.version = version
      self.isUnchanged = isUnchanged
    }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.openLink", access: .anyone, effect: .read,
    summary: "Gives a link's page, or one of its items.")
  /// A valid request, which `gear describe` shows.
  public static let example = OpenLink(secret: "what follows /s/")
  /// What `gear describe` says about the fields, by field name.
  public static let notes = [
    "item": "from 0; the page if left out", "counts": "false for a part of a page that was counted",
    "version": "that of a calendar which the caller has",
  ]

  /// What follows `/s/` in the link's address.
  public var secret: String
  /// Which item to give, from 0. Nil for the page.
  public var item: Int?
  /// Where to go on in an uploaded file, in bytes: the last reply's `next`. Nil for its start.
  public var offset: Int64?
  /// False for a part of a page whose view has been counted. Nil counts it.
  public var counts: Bool?
  /// The `version` of a calendar that the caller has, so that it is not sent again unchanged.
  public var version: String?

  /// With the secret alone, asks for the page.
  public init(
    secret: String, item: Int? = nil, offset: Int64? = nil, counts: Bool? = nil,
    version: String? = nil
  ) {
    self.secret = secret
    self.item = item
    self.offset = offset
    self.counts = counts
    self.version = version
  }

  /// Throws `invalid` for a secret or an offset that no link could have.
  public func validate() throws {
    try Check.secret(secret, field: "secret")
    try Check.range(offset, 0...StoredFile.sizeLimit, field: "offset")
  }
}
