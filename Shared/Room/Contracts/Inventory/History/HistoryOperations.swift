import GearbusMessaging

/// Something that happened. It is never changed or deleted, and refers to people only by id.
public struct HistoryEvent: Codable, Hashable, Sendable {
  public typealias ID = Identifier<HistoryEvent>

  public struct Action: OpenEnum {
    public static let created = Action(name: "created")
    public static let changed = Action(name: "changed")
    public static let deleted = Action(name: "deleted")
    public static let merged = Action(name: "merged")
    public static let confirmed = Action(name: "confirmed")
    public static let declined = Action(name: "declined")
    public static let cancelled = Action(name: "cancelled")
    public static let released = Action(name: "released")
    /// Staff went against a room rule. The note has their reason.
    public static let overridden = Action(name: "overridden")
    public static let priced = Action(name: "priced")
    public static let prepped = Action(name: "prepped")
    public static let out = Action(name: "out")
    public static let `in` = Action(name: "in")
    public static let shelved = Action(name: "shelved")
    public static let swapped = Action(name: "swapped")
    public static let lost = Action(name: "lost")
    public static let found = Action(name: "found")
    public static let damaged = Action(name: "damaged")
    public static let repair = Action(name: "repair")
    public static let undone = Action(name: "undone")
    public static let voided = Action(name: "voided")
    /// A step that had waited in a queue arrived. This is the sender's; the step is its author's.
    public static let synced = Action(name: "synced")
    /// A ledger entry was made.
    public static let money = Action(name: "money")
    public static let known = [
      created, changed, deleted, merged, confirmed, declined, cancelled, released, overridden,
      priced, prepped, out, `in`, shelved, swapped, lost, found, damaged, repair, undone, voided,
      synced,
      money,
    ]

    public let name: String

    public init(name: String) {
      self.name = name
    }
  }

  public var id: ID
  public var room: Room.ID
  public var at: Timestamp
  public var action: Action
  /// The account and its username. Nil for what happens by itself, such as an expiry.
  public var account: Account.ID?
  public var by: String?
  public var booking: Booking.ID?
  public var number: Int?
  public var person: Person.ID?
  public var unit: GearUnit.ID?
  /// The unit's tag at the time.
  public var tag: String?
  public var model: GearModel.ID?
  public var note: String?

  public init(
    id: ID, room: Room.ID, at: Timestamp, action: Action, account: Account.ID? = nil,
    by: String? = nil, booking: Booking.ID? = nil, number: Int? = nil, person: Person.ID? = nil,
    unit: GearUnit.ID? = nil, tag: String? = nil, model: GearModel.ID? = nil, note: String? = nil
  ) {
    self.id = id
    self.room = room
    self.at = at
    self.action = action
    self.account = account
    self.by = by
    self.booking = booking
    self.number = number
    self.person = person
    self.unit = unit
    self.tag = tag
    self.model = model
    self.note = note
  }
}

/// Lists what happened, oldest first. A person's history includes that of their bookings.
public struct ListHistory: InventoryRequest, ListRequest {
  public typealias Item = HistoryEvent
  public typealias Reply = Page<HistoryEvent>
  public static let route = Route(
    "inventory.listHistory", access: .desk, effect: .read,
    summary: "Lists what happened to a unit, model, person or booking.")
  public static let example = ListHistory(booking: "bkg_1")
  public static let notes: [String: String] = .listing(sort: "at")

  public var room: Room.ID?
  public var booking: Booking.ID?
  public var person: Person.ID?
  public var unit: GearUnit.ID?
  public var model: GearModel.ID?
  public var action: HistoryEvent.Action?
  public var sort: String?
  public var limit: Int?
  public var cursor: String?

  public init(
    room: Room.ID? = nil, booking: Booking.ID? = nil, person: Person.ID? = nil,
    unit: GearUnit.ID? = nil, model: GearModel.ID? = nil, action: HistoryEvent.Action? = nil,
    sort: String? = nil, limit: Int? = nil, cursor: String? = nil
  ) {
    self.room = room
    self.booking = booking
    self.person = person
    self.unit = unit
    self.model = model
    self.action = action
    self.sort = sort
    self.limit = limit
    self.cursor = cursor
  }

  public func validate() throws { try Check.known(action, field: "action") }
}
