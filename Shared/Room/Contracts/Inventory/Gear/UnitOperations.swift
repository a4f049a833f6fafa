import GearbusMessaging

/// Adds one unit, with its particulars.
public struct CreateUnit: InventoryRequest, UnitFields {
  public typealias Reply = GearUnit
  public static let route = Route(
    "inventory.createUnit", access: .staff, effect: .write,
    summary: "Adds a tagged unit to a model.")
  public static let example = CreateUnit(model: "mod_1", tag: "CAM-003", serial: "S-1003")

  public var model: GearModel.ID
  public var tag: String
  public var name: String?
  public var serial: String?
  public var location: String?
  public var notes: String?
  public var purchaseDate: CalendarDay?
  public var purchaseCost: Money?
  public var supplier: String?
  public var condition: GearUnit.Condition?
  public var conditionNote: String?
  public var packedIn: GearUnit.ID?
  public var custom: [String: String]?

  public init(
    model: GearModel.ID, tag: String, name: String? = nil, serial: String? = nil,
    location: String? = nil, notes: String? = nil, purchaseDate: CalendarDay? = nil,
    purchaseCost: Money? = nil, supplier: String? = nil, condition: GearUnit.Condition? = nil,
    conditionNote: String? = nil, packedIn: GearUnit.ID? = nil, custom: [String: String]? = nil
  ) {
    self.model = model
    self.tag = tag
    self.name = name
    self.serial = serial
    self.location = location
    self.notes = notes
    self.purchaseDate = purchaseDate
    self.purchaseCost = purchaseCost
    self.supplier = supplier
    self.condition = condition
    self.conditionNote = conditionNote
    self.packedIn = packedIn
    self.custom = custom
  }

  public func validate() throws { try checkFields(tag: tag) }
}

/// Changes the fields that are given. A condition is never refused for the sake of bookings: those
/// that it leaves short become `atRisk`.
public struct UpdateUnit: InventoryRequest, UnitFields {
  public typealias Reply = GearUnit
  public static let route = Route(
    "inventory.updateUnit", access: .staff, effect: .write,
    summary: "Changes a unit's particulars or condition, or replaces its tag.")
  public static let example = UpdateUnit(
    id: "unt_1", condition: .minorFault, conditionNote: "Stiff zoom ring")
  public static let notes: [String: String] =
    .editing + [
      "tag": "a new tag, in place of the old",
      "packedIn": "the id of a kit's case; empty to unpack it",
      "custom": "fields to set; an empty text removes one",
    ]

  public var id: GearUnit.ID
  public var model: GearModel.ID?
  public var tag: String?
  public var name: String?
  public var serial: String?
  public var location: String?
  public var notes: String?
  public var purchaseDate: CalendarDay?
  public var purchaseCost: Money?
  public var supplier: String?
  public var condition: GearUnit.Condition?
  public var conditionNote: String?
  public var packedIn: GearUnit.ID?
  public var custom: [String: String]?
  /// The ones to keep.
  public var photos: [StoredFile.ID]?
  public var clear: [String]?
  public var version: Int?

  public init(
    id: GearUnit.ID, model: GearModel.ID? = nil, tag: String? = nil, name: String? = nil,
    serial: String? = nil, location: String? = nil, notes: String? = nil,
    purchaseDate: CalendarDay? = nil, purchaseCost: Money? = nil, supplier: String? = nil,
    condition: GearUnit.Condition? = nil, conditionNote: String? = nil,
    packedIn: GearUnit.ID? = nil, custom: [String: String]? = nil, photos: [StoredFile.ID]? = nil,
    clear: [String]? = nil,
    version: Int? = nil
  ) {
    self.id = id
    self.model = model
    self.tag = tag
    self.name = name
    self.serial = serial
    self.location = location
    self.notes = notes
    self.purchaseDate = purchaseDate
    self.purchaseCost = purchaseCost
    self.supplier = supplier
    self.condition = condition
    self.conditionNote = conditionNote
    self.packedIn = packedIn
    self.custom = custom
    self.photos = photos
    self.clear = clear
    self.version = version
  }

  public func validate() throws { try checkFields(tag: tag) }
}

/// Deletes a unit that was never on a booking. Retire one that was.
public struct DeleteUnit: InventoryRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "inventory.deleteUnit", access: .staff, effect: .write,
    summary: "Deletes a unit that was never on a booking.")
  public static let example = DeleteUnit(id: "unt_1")

  public var id: GearUnit.ID

  public init(id: GearUnit.ID) {
    self.id = id
  }
}

/// Lists tagged units.
public struct ListUnits: InventoryRequest, ListRequest {
  public typealias Item = GearUnit
  public typealias Reply = Page<GearUnit>
  public static let route = Route(
    "inventory.listUnits", access: .desk, effect: .read, summary: "Lists tagged units.")
  public static let example = ListUnits(limit: 50)
  public static let notes: [String: String] =
    .listing(sort: "tag, model or purchaseDate", include: "model, booking, repairs") + [
      "ids": "any of these, up to 1,000",
      "out": "true for units that are out, false for the others",
      "search": "any part of the tag, serial, name or model's name, whatever the case and accents",
    ]

  public var room: Room.ID?
  public var id: GearUnit.ID?
  public var ids: [GearUnit.ID]?
  public var model: GearModel.ID?
  public var tag: String?
  public var search: String?
  public var condition: GearUnit.Condition?
  public var packedIn: GearUnit.ID?
  public var out: Bool?
  public var sort: String?
  public var include: [String]?
  public var limit: Int?
  public var cursor: String?

  public init(
    room: Room.ID? = nil, id: GearUnit.ID? = nil, ids: [GearUnit.ID]? = nil,
    model: GearModel.ID? = nil, tag: String? = nil,
    search: String? = nil, condition: GearUnit.Condition? = nil, packedIn: GearUnit.ID? = nil,
    out: Bool? = nil, sort: String? = nil, include: [String]? = nil, limit: Int? = nil,
    cursor: String? = nil
  ) {
    self.room = room
    self.id = id
    self.ids = ids
    self.model = model
    self.tag = tag
    self.search = search
    self.condition = condition
    self.packedIn = packedIn
    self.out = out
    self.sort = sort
    self.include = include
    self.limit = limit
    self.cursor = cursor
  }

  public func validate() throws {
    try Check.line(search, field: "search")
    try Check.count(ids, 1...Limits.pageItems, field: "ids")
    try Check.known(condition, field: "condition")
  }
}
