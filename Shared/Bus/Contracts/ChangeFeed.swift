import GearbusMessaging

/// One write that a service made. It holds no content: read the thing itself for that.
public struct Change: Codable, Hashable, Sendable {
  /// What changed, such as `booking`.
  public var kind: String
  public var id: String
  public var version: Int
  /// The room that it belongs to, if any.
  public var room: String?
  /// The cursor that continues after this change.
  public var cursor: String

  public init(kind: String, id: String, version: Int, room: String? = nil, cursor: String) {
    self.kind = kind
    self.id = id
    self.version = version
    self.room = room
    self.cursor = cursor
  }
}

/// Reads a service's change feed, in the order of the writes. Refused with `conflict` when the
/// cursor is older than the 30 days that are kept, or from another database: list afresh then.
/// A user gets only the changes to what they may read, so a reply can be empty and still move on.
public struct ReadChanges: StandardRequest {
  public struct Reply: Codable, Sendable {
    public var items: [Change]
    /// Where to go on from.
    public var next: String

    public init(items: [Change], next: String) {
      self.items = items
      self.next = next
    }
  }

  public static let route = Route(
    "*.changes", access: .member.or(.anyService), effect: .read,
    summary: "Reads the change feed from a cursor, waiting for news if asked.")
  public static let example = ReadChanges(service: "inventory", cursor: beginning)
  public static let notes = [
    "cursor": "\"beginning\" for the oldest change kept; leave out to get the present position",
    "waitMs": "how long to wait when there is nothing new, up to 25,000",
  ]
  /// The cursor before the oldest change that is kept.
  public static let beginning = "beginning"

  private enum CodingKeys: String, CodingKey { case cursor, limit, waitMs }

  public var service = ""
  public var cursor: String?
  public var limit: Int?
  public var waitMs: Int?

  public init(service: String, cursor: String? = nil, limit: Int? = nil, waitMs: Int? = nil) {
    self.service = service
    self.cursor = cursor
    self.limit = limit
    self.waitMs = waitMs
  }

  public func validate() throws {
    try Check.range(limit, 1...Limits.pageItems, field: "limit")
    try Check.range(waitMs, 0...25_000, field: "waitMs")
  }
}
