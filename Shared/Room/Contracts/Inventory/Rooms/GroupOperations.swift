import GearbusMessaging

/// A category, renter type or price class that a room defines. Models and people refer to it by its
/// name.
public struct RoomGroup: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<RoomGroup>

  /// What a group is used for.
  public struct Kind: OpenEnum {
    /// Sorts models in the catalogue. One is created when a model first names it.
    public static let category = Kind(name: "category")
    /// Sorts people by which models they may see and book, such as students and faculty.
    public static let renterType = Kind(name: "renter-type")
    /// Sorts people by which rates they pay.
    public static let priceClass = Kind(name: "price-class")
    /// The values that this release knows. A later release may send others.
    public static let known = [category, renterType, priceClass]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) {
      self.name = name
    }
  }

  /// The permanent id, which stays the same when the group is renamed.
  public var id: ID
  /// The room that it belongs to.
  public var room: Room.ID
  /// What it is used for.
  public var kind: Kind
  /// Its name, which is unique among the room's groups of this kind.
  public var name: String
  /// Goes up with each change. Send it with an edit to detect somebody else's change.
  public var version: Int

  /// Builds one from its fields, as the service or a test's stub does.
  public init(id: ID, room: Room.ID, kind: Kind, name: String, version: Int) {
    self.id = id
    self.room = room
    self.kind = kind
    self.name = name
    self.version = version
  }
}

/// Adds a category, a renter type or a price class.
public struct CreateGroup: InventoryRequest {
  /// The new group, with its id.
  public typealias Reply = RoomGroup
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.createGroup", access: .staff, effect: .write,
    summary: "Adds a category, a renter type or a price class.")
  /// A valid request, which `gear describe` shows.
  public static let example = CreateGroup(kind: .priceClass, name: "Alumni")

  /// The room to add it to. Nil means the oldest room.
  public var room: Room.ID?
  /// Whether it is a category, a renter type or a price class.
  public var kind: RoomGroup.Kind
  /// Its name. One that a group of this kind already has is a `conflict`.
  public var name: String

  /// Asks for a new group.
  public init(room: Room.ID? = nil, kind: RoomGroup.Kind, name: String) {
    self.room = room
    self.kind = kind
    self.name = name
  }

  /// Throws `invalid`, naming the field, for an unknown kind, or a blank or overlong name.
  public func validate() throws {
    try Check.known(kind, field: "kind")
    try Check.name(name, field: "name")
  }
}

/// Renames a group, on every model and person that is in it.
public struct UpdateGroup: InventoryRequest {
  /// The group as it is afterwards.
  public typealias Reply = RoomGroup
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.updateGroup", access: .staff, effect: .write,
    summary: "Renames a group, wherever it is used.")
  /// A valid request, which `gear describe` shows.
  public static let example = UpdateGroup(id: "grp_1", name: "Graduates")
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = .editing

  /// The group to rename.
  public var id: RoomGroup.ID
  /// The new name. Nil keeps the name.
  public var name: String?
  /// The version last read, to get `conflict` if it has changed since. Nil skips the check.
  public var version: Int?

  /// Asks to rename one group.
  public init(id: RoomGroup.ID, name: String? = nil, version: Int? = nil) {
    self.id = id
    self.name = name
    self.version = version
  }

  /// Throws `invalid` for a name that is blank, too long or more than one line.
  public func validate() throws { try Check.name(name, field: "name") }
}

/// Deletes a group that nothing is in.
public struct DeleteGroup: InventoryRequest {
  /// Success carries no data.
  public typealias Reply = NoReply
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.deleteGroup", access: .staff, effect: .write,
    summary: "Deletes a group that nothing is in.")
  /// A valid request, which `gear describe` shows.
  public static let example = DeleteGroup(id: "grp_1")

  /// The group to delete. One that a model or person uses is a `conflict`.
  public var id: RoomGroup.ID

  /// Asks to delete one group.
  public init(id: RoomGroup.ID) {
    self.id = id
  }
}

/// Lists groups by name.
public struct ListGroups: InventoryRequest, ListRequest {
  /// What the list holds.
  public typealias Item = RoomGroup
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<RoomGroup>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listGroups", access: .member, effect: .read,
    summary: "Lists categories, renter types and price classes.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListGroups(kind: .category)
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = .listing(sort: "name")

  /// The room to look in. Nil means the oldest room.
  public var room: Room.ID?
  /// Only groups of this kind.
  public var kind: RoomGroup.Kind?
  /// The order: `name` (the default), or `-name` for the reverse.
  public var sort: String?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for a room's groups, of all kinds or of one.
  public init(
    room: Room.ID? = nil, kind: RoomGroup.Kind? = nil, sort: String? = nil, limit: Int? = nil,
    cursor: String? = nil
  ) {
    self.room = room
    self.kind = kind
    self.sort = sort
    self.limit = limit
    self.cursor = cursor
  }

  /// Throws `invalid` for a `kind` that this release does not know.
  public func validate() throws { try Check.known(kind, field: "kind") }
}
