import GearbusMessaging

/// A period in which a unit cannot be lent.
public struct Repair: Codable, Hashable, Sendable {
  public typealias ID = Identifier<Repair>

  public var id: ID
  public var room: Room.ID
  public var unit: GearUnit.ID
  public var tag: String
  public var from: Timestamp
  /// Nil until somebody knows when it will be back.
  public var to: Timestamp?
  public var note: String?
  public var version: Int

  public init(
    id: ID, room: Room.ID, unit: GearUnit.ID, tag: String, from: Timestamp, to: Timestamp? = nil,
    note: String? = nil, version: Int
  ) {
    self.id = id
    self.room = room
    self.unit = unit
    self.tag = tag
    self.from = from
    self.to = to
    self.note = note
    self.version = version
  }
}

/// Takes a unit out of the pool for a period. Bookings that this leaves short become `atRisk`.
public struct CreateRepair: InventoryRequest {
  public typealias Reply = Repair
  public static let route = Route(
    "inventory.createRepair", access: .desk, effect: .write,
    summary: "Takes a unit out of the pool for a period.")
  public static let example = CreateRepair(
    tag: "CAM-001", to: .at(.exampleEnd), note: "Sensor cleaning")
  public static let notes = ["from": "now if left out", "to": "open-ended if left out"]

  public var tag: String
  public var from: RoomTime?
  public var to: PeriodEnd?
  public var note: String?

  public init(tag: String, from: RoomTime? = nil, to: PeriodEnd? = nil, note: String? = nil) {
    self.tag = tag
    self.from = from
    self.to = to
    self.note = note
  }

  public func validate() throws { try Check.note(note, field: "note") }
}

/// Moves or ends a repair.
public struct UpdateRepair: InventoryRequest {
  public typealias Reply = Repair
  public static let route = Route(
    "inventory.updateRepair", access: .staff, effect: .write, summary: "Moves or ends a repair.")
  public static let example = UpdateRepair(id: "rep_1", to: .at(.exampleEnd))
  public static let notes: [String: String] = .editing + ["to": "null for open-ended"]

  public var id: Repair.ID
  public var from: RoomTime?
  public var to: PeriodEnd?
  public var note: String?
  public var version: Int?

  public init(
    id: Repair.ID, from: RoomTime? = nil, to: PeriodEnd? = nil, note: String? = nil,
    version: Int? = nil
  ) {
    self.id = id
    self.from = from
    self.to = to
    self.note = note
    self.version = version
  }

  public func validate() throws { try Check.note(note, field: "note") }
}

/// Calls a repair off. The unit's history keeps a record of it.
public struct DeleteRepair: InventoryRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "inventory.deleteRepair", access: .staff, effect: .write, summary: "Calls a repair off.")
  public static let example = DeleteRepair(id: "rep_1")

  public var id: Repair.ID

  public init(id: Repair.ID) {
    self.id = id
  }
}

/// Lists repairs.
public struct ListRepairs: InventoryRequest, ListRequest {
  public typealias Item = Repair
  public typealias Reply = Page<Repair>
  public static let route = Route(
    "inventory.listRepairs", access: .desk, effect: .read, summary: "Lists repairs.")
  public static let example = ListRepairs(over: false)
  public static let notes: [String: String] =
    .listing(sort: "from or to") + ["over": "true for those that have ended, false for the others"]

  public var room: Room.ID?
  public var unit: GearUnit.ID?
  public var over: Bool?
  public var sort: String?
  public var limit: Int?
  public var cursor: String?

  public init(
    room: Room.ID? = nil, unit: GearUnit.ID? = nil, over: Bool? = nil, sort: String? = nil,
    limit: Int? = nil, cursor: String? = nil
  ) {
    self.room = room
    self.unit = unit
    self.over = over
    self.sort = sort
    self.limit = limit
    self.cursor = cursor
  }
}
