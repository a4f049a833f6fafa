import GearbusMessaging

/// A period in which a unit cannot be lent.
public struct Repair: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<Repair>

  /// The permanent id by which requests refer to it.
  public var id: ID
  /// The room that the unit belongs to.
  public var room: Room.ID
  /// The unit that is being repaired.
  public var unit: GearUnit.ID
  /// That unit's current tag.
  public var tag: String
  /// When the unit stops being available.
  public var from: Timestamp
  /// When the unit is available again. Nil while that is not known.
  public var to: Timestamp?
  /// What is being done, in free text.
  public var note: String?
  /// Who does the work.
  public var vendor: String?
  /// What it costs, in the room's currency.
  public var cost: Money?
  /// The day by which it should be done. That alone does not free the unit.
  public var due: CalendarDay?
  /// True for a regular service, from whose end the next one is counted.
  public var isService: Bool?
  /// Goes up with each change. Send it with an edit to detect somebody else's change.
  public var version: Int

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    id: ID, room: Room.ID, unit: GearUnit.ID, tag: String, from: Timestamp, to: Timestamp? = nil,
    note: String? = nil, vendor: String? = nil, cost: Money? = nil, due: CalendarDay? = nil,
    isService: Bool? = nil, version: Int
  ) {
    self.id = id
    self.room = room
    self.unit = unit
    self.tag = tag
    self.from = from
    self.to = to
    self.note = note
    self.vendor = vendor
    self.cost = cost
    self.due = due
    self.isService = isService
    self.version = version
  }
}

/// The fields that adding and changing a repair share.
package protocol RepairFields {
  var from: RoomTime? { get }
  var to: PeriodEnd? { get }
  var note: String? { get }
  var vendor: String? { get }
  var cost: Money? { get }
  var due: CalendarDay? { get }
  var isService: Bool? { get }
}

extension RepairFields {
  fileprivate func checkWork() throws {
    try Check.note(note, field: "note")
    try Check.line(vendor, field: "vendor")
    try Check.amount(cost, field: "cost")
  }
}

/// Makes a unit unavailable for a period. Bookings that this leaves short become `atRisk`.
public struct CreateRepair: InventoryRequest, RepairFields {
  /// The new repair, with its id.
  public typealias Reply = Repair
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.createRepair", access: .desk, effect: .write,
    summary: "Takes a unit out of the pool for a period.")
  /// A valid request, which `gear describe` shows.
  public static let example = CreateRepair(
    tag: "CAM-001", to: .at(.exampleEnd), note: "Sensor cleaning")
  /// What `gear describe` says about the fields, by field name.
  public static let notes = ["from": "now if left out", "to": "open-ended if left out"]

  /// The tag of the unit to repair. A unit's repairs cannot overlap.
  public var tag: String
  /// When the repair starts. Nil means now.
  public var from: RoomTime?
  /// When the repair ends. Nil leaves it open-ended.
  public var to: PeriodEnd?
  /// What is to be done, in free text.
  public var note: String?
  /// Who does the work.
  public var vendor: String?
  /// What it costs, in the room's currency.
  public var cost: Money?
  /// The day by which it should be done. That alone does not free the unit.
  public var due: CalendarDay?
  /// True for a regular service, from whose end the next one is counted.
  public var isService: Bool?

  /// Asks to schedule a repair of one unit.
  public init(
    tag: String, from: RoomTime? = nil, to: PeriodEnd? = nil, note: String? = nil,
    vendor: String? = nil, cost: Money? = nil, due: CalendarDay? = nil, isService: Bool? = nil
  ) {
    self.tag = tag
    self.from = from
    self.to = to
    self.note = note
    self.vendor = vendor
    self.cost = cost
    self.due = due
    self.isService = isService
  }

  /// Throws `invalid`, naming the field, for a text or a cost outside its limits.
  public func validate() throws { try checkWork() }
}

/// Moves or ends a repair.
public struct UpdateRepair: InventoryRequest, RepairFields {
  /// The repair as it is afterwards.
  public typealias Reply = Repair
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.updateRepair", access: .staff, effect: .write, summary: "Moves or ends a repair.")
  /// A valid request, which `gear describe` shows.
  public static let example = UpdateRepair(id: "rep_1", to: .at(.exampleEnd))
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = .editing + ["to": "null for open-ended"]

  /// The repair to change.
  public var id: Repair.ID
  /// A new start. Nil keeps the start.
  public var from: RoomTime?
  /// A new end, or `.open` for none. Nil keeps the end.
  public var to: PeriodEnd?
  /// A new note. Empty text removes it.
  public var note: String?
  /// Who does the work. Empty text removes it.
  public var vendor: String?
  /// What it costs, in the room's currency.
  public var cost: Money?
  /// The day by which it should be done. That alone does not free the unit.
  public var due: CalendarDay?
  /// True for a regular service, from whose end the next one is counted.
  public var isService: Bool?
  /// The names of optional numbers and dates to remove. A field cannot be both set and cleared.
  public var clear: [String]?
  /// The version last read, to get `conflict` if it has changed since. Nil skips the check.
  public var version: Int?

  /// Asks to change only the fields that are given.
  public init(
    id: Repair.ID, from: RoomTime? = nil, to: PeriodEnd? = nil, note: String? = nil,
    vendor: String? = nil, cost: Money? = nil, due: CalendarDay? = nil, isService: Bool? = nil,
    clear: [String]? = nil,
    version: Int? = nil
  ) {
    self.id = id
    self.from = from
    self.to = to
    self.note = note
    self.vendor = vendor
    self.cost = cost
    self.due = due
    self.isService = isService
    self.clear = clear
    self.version = version
  }

  /// Throws `invalid`, naming the field, for a text or a cost outside its limits.
  public func validate() throws { try checkWork() }
}

/// Calls a repair off. The unit's history keeps a record of it.
public struct DeleteRepair: InventoryRequest {
  /// Success carries no data.
  public typealias Reply = NoReply
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.deleteRepair", access: .staff, effect: .write, summary: "Calls a repair off.")
  /// A valid request, which `gear describe` shows.
  public static let example = DeleteRepair(id: "rep_1")

  /// The repair to call off.
  public var id: Repair.ID

  /// Asks to call off one repair.
  public init(id: Repair.ID) {
    self.id = id
  }
}

/// Lists the past, current and planned repairs of a room or of one unit.
public struct ListRepairs: InventoryRequest, ListRequest {
  /// What the list holds.
  public typealias Item = Repair
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<Repair>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listRepairs", access: .desk, effect: .read, summary: "Lists repairs.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListRepairs(over: false)
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] =
    .listing(sort: "from, to or due") + [
      "over": "true for those that have ended, false for the others"
    ]

  /// The room to look in. Nil means the room of `unit`, or else the oldest.
  public var room: Room.ID?
  /// Only the repairs of this unit.
  public var unit: GearUnit.ID?
  /// True lists those that have ended, false the others, and nil both.
  public var over: Bool?
  /// The order: `from` (the default), `to` or `due`. A leading `-` reverses it.
  public var sort: String?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for the repairs that match every filter given.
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
