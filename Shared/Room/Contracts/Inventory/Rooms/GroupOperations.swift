import GearbusMessaging

/// One of a room's own words for sorting gear and people. Other things refer to it by its name.
public struct RoomGroup: Codable, Hashable, Sendable {
  public typealias ID = Identifier<RoomGroup>

  public struct Kind: OpenEnum {
    /// Of models. One is made when a model first names it.
    public static let category = Kind(name: "category")
    /// Of people. It decides which models they see.
    public static let renterType = Kind(name: "renter-type")
    /// Of people. It decides which rates they pay.
    public static let priceClass = Kind(name: "price-class")
    public static let known = [category, renterType, priceClass]

    public let name: String

    public init(name: String) {
      self.name = name
    }
  }

  public var id: ID
  public var room: Room.ID
  public var kind: Kind
  public var name: String
  public var version: Int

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
  public typealias Reply = RoomGroup
  public static let route = Route(
    "inventory.createGroup", access: .staff, effect: .write,
    summary: "Adds a category, a renter type or a price class.")
  public static let example = CreateGroup(kind: .priceClass, name: "Alumni")

  public var room: Room.ID?
  public var kind: RoomGroup.Kind
  public var name: String

  public init(room: Room.ID? = nil, kind: RoomGroup.Kind, name: String) {
    self.room = room
    self.kind = kind
    self.name = name
  }

  public func validate() throws {
    try Check.known(kind, field: "kind")
    try Check.name(name, field: "name")
  }
}

/// Renames a group, on every model and person that is in it.
public struct UpdateGroup: InventoryRequest {
  public typealias Reply = RoomGroup
  public static let route = Route(
    "inventory.updateGroup", access: .staff, effect: .write,
    summary: "Renames a group, wherever it is used.")
  public static let example = UpdateGroup(id: "grp_1", name: "Graduates")
  public static let notes: [String: String] = .editing

  public var id: RoomGroup.ID
  public var name: String?
  public var version: Int?

  public init(id: RoomGroup.ID, name: String? = nil, version: Int? = nil) {
    self.id = id
    self.name = name
    self.version = version
  }

  public func validate() throws { try Check.name(name, field: "name") }
}

/// Deletes a group that nothing is in.
public struct DeleteGroup: InventoryRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "inventory.deleteGroup", access: .staff, effect: .write,
    summary: "Deletes a group that nothing is in.")
  public static let example = DeleteGroup(id: "grp_1")

  public var id: RoomGroup.ID

  public init(id: RoomGroup.ID) {
    self.id = id
  }
}

/// Lists groups by name.
public struct ListGroups: InventoryRequest, ListRequest {
  public typealias Item = RoomGroup
  public typealias Reply = Page<RoomGroup>
  public static let route = Route(
    "inventory.listGroups", access: .member, effect: .read,
    summary: "Lists categories, renter types and price classes.")
  public static let example = ListGroups(kind: .category)
  public static let notes: [String: String] = .listing(sort: "name")

  public var room: Room.ID?
  public var kind: RoomGroup.Kind?
  public var sort: String?
  public var limit: Int?
  public var cursor: String?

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

  public func validate() throws { try Check.known(kind, field: "kind") }
}
