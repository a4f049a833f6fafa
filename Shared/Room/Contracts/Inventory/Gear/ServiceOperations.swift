import GearbusMessaging

/// Ends a repair that is under way. A unit that was marked as faulty or broken is in order again.
public struct FinishRepair: InventoryRequest {
  /// The repair as it is afterwards.
  public typealias Reply = Repair
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.finishRepair", access: .staff, effect: .write,
    summary: "Ends a repair now, and makes its unit lendable.")
  /// A valid request, which `gear describe` shows.
  public static let example = FinishRepair(id: "rep_1", cost: 12_000)

  /// The repair. One that has ended keeps its end.
  public var id: Repair.ID
  /// What it cost in the end. Nil keeps the cost.
  public var cost: Money?
  /// What was done. Nil keeps the note.
  public var note: String?

  /// Makes the request from its fields.
  public init(id: Repair.ID, cost: Money? = nil, note: String? = nil) {
    self.id = id
    self.cost = cost
    self.note = note
  }

  /// Throws `invalid`, naming the field, for a value outside its limits.
  public func validate() throws {
    try Check.amount(cost, field: "cost")
    try Check.note(note, field: "note")
  }
}

/// Where a unit stands against its model's `serviceDays` and `serviceLoans`.
public struct ServiceDue: Codable, Hashable, Sendable {
  /// The unit.
  public var unit: GearUnit.ID
  /// Its current tag.
  public var tag: String
  /// Its model.
  public var model: GearModel.ID
  /// That model's name.
  public var modelName: String
  /// The day from which it is counted: that of its last service, or else of its purchase, or else
  /// on which it was added.
  public var since: CalendarDay
  /// When it falls due by time. Nil if the model has no `serviceDays`.
  public var dueOn: CalendarDay?
  /// How often it has gone out since.
  public var loans: Int
  /// After how many more loans it falls due, which may be below zero. Nil if the model has no
  /// `serviceLoans`.
  public var loansLeft: Int?
  /// Whether either has been reached.
  public var isDue: Bool
  /// A service that is planned or under way.
  public var repair: Repair.ID?

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    unit: GearUnit.ID, tag: String, model: GearModel.ID, modelName: String, since: CalendarDay,
    dueOn: CalendarDay? = nil, loans: Int, loansLeft: Int? = nil, isDue: Bool,
    repair: Repair.ID? = nil
  ) {
    self.unit = unit
    self.tag = tag
    self.model = model
    self.modelName = modelName
    self.since = since
    self.dueOn = dueOn
    self.loans = loans
    self.loansLeft = loansLeft
    self.isDue = isDue
    self.repair = repair
  }
}

/// Lists the units whose service is due, by tag. Being due does not stop a unit from being lent.
public struct ListServiceDue: InventoryRequest, ListRequest {
  /// What the list holds.
  public typealias Item = ServiceDue
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<ServiceDue>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listServiceDue", access: .desk, effect: .read,
    summary: "Lists the units whose service is due.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListServiceDue(withinDays: 14)

  /// The room to look in. Nil means the oldest.
  public var room: Room.ID?
  /// Also those that fall due within so many days, up to 3,650. A page may have fewer items than
  /// its limit.
  public var withinDays: Int?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for those that match every filter given.
  public init(
    room: Room.ID? = nil, withinDays: Int? = nil, limit: Int? = nil, cursor: String? = nil
  ) {
    self.room = room
    self.withinDays = withinDays
    self.limit = limit
    self.cursor = cursor
  }

  /// Throws `invalid`, naming the field, for a value outside its limits.
  public func validate() throws {
    try Check.range(withinDays, 0...3650, field: "withinDays")
  }
}
