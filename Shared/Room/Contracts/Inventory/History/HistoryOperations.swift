import GearbusMessaging

/// One entry in a room's history. It is never deleted, and only the erasure of a person or an
/// account changes it.
public struct HistoryEvent: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<HistoryEvent>

  /// What happened. The event's ids say to what.
  public struct Action: OpenEnum {
    /// A booking, model, unit or person was added.
    public static let created = Action(name: "created")
    /// Something was edited. The note says what.
    public static let changed = Action(name: "changed")
    /// A model, unit or person was deleted.
    public static let deleted = Action(name: "deleted")
    /// A duplicate model or person was merged into this one.
    public static let merged = Action(name: "merged")
    /// A member's request was accepted.
    public static let confirmed = Action(name: "confirmed")
    /// A member's request was turned down.
    public static let declined = Action(name: "declined")
    /// A booking was cancelled by somebody, or because it expired or was not collected.
    public static let cancelled = Action(name: "cancelled")
    /// Gear that had not been collected stopped being held.
    public static let released = Action(name: "released")
    /// Staff went against a room rule. The note has their reason.
    public static let overridden = Action(name: "overridden")
    /// Staff changed a booking's price, or its borrower signed for a different total.
    public static let priced = Action(name: "priced")
    /// Gear was picked and put ready at the desk.
    public static let prepped = Action(name: "prepped")
    /// Gear was handed over to the borrower.
    public static let out = Action(name: "out")
    /// Gear came back to the desk.
    public static let `in` = Action(name: "in")
    /// Returned gear was put back in its place.
    public static let shelved = Action(name: "shelved")
    /// One unit took the place of another on a booking.
    public static let swapped = Action(name: "swapped")
    /// Gear that was out was declared lost.
    public static let lost = Action(name: "lost")
    /// Lost gear turned up again.
    public static let found = Action(name: "found")
    /// Damage to a unit was reported.
    public static let damaged = Action(name: "damaged")
    /// A unit's repair was scheduled, changed or called off.
    public static let repair = Action(name: "repair")
    /// A unit's last scan was taken back.
    public static let undone = Action(name: "undone")
    /// A hand-over or a ledger entry was reversed.
    public static let voided = Action(name: "voided")
    /// A step that was done offline reached the service. This event names who sent it, and the
    /// step's own events name who did it.
    public static let synced = Action(name: "synced")
    /// A ledger entry was made.
    public static let money = Action(name: "money")
    /// Staff entered a step at an earlier time. This event is at the time when they did so.
    public static let backdated = Action(name: "backdated")
    /// A loan went from one borrower to another.
    public static let passed = Action(name: "passed")
    /// A unit went to another room.
    public static let moved = Action(name: "moved")
    /// Stock arrived.
    public static let delivered = Action(name: "delivered")
    /// Stock was written off.
    public static let writtenOff = Action(name: "written-off")
    /// Consumables came back unused.
    public static let unused = Action(name: "unused")
    /// A rule was added, changed or removed.
    public static let rule = Action(name: "rule")
    /// A training was granted or taken back.
    public static let training = Action(name: "training")
    /// Somebody joined or left the waiting list, or was offered or accepted its gear.
    public static let waitlist = Action(name: "waitlist")
    /// A draw was announced, entered, adjusted, confirmed or called off.
    public static let draw = Action(name: "draw")
    /// A borrower reported a problem, or it was dealt with.
    public static let problem = Action(name: "problem")
    /// The values that this release knows. A later release may send others.
    public static let known = [
      created, changed, deleted, merged, confirmed, declined, cancelled, released, overridden,
      priced, prepped, out, `in`, shelved, swapped, lost, found, damaged, repair, undone, voided,
      synced, money, backdated, passed, moved, delivered, writtenOff, unused, rule, training,
      waitlist, draw, problem,
    ]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) {
      self.name = name
    }
  }

  /// An id that is unique among the events of all rooms.
  public var id: ID
  /// The room in which it happened.
  public var room: Room.ID
  /// When it happened, on the room's clock.
  public var at: Timestamp
  /// What happened.
  public var action: Action
  /// The account of whoever did it. Nil for what happens by itself, such as an expiry.
  public var account: Account.ID?
  /// That account's username at the time. Nil without an account, or once it is erased.
  public var by: String?
  /// The booking that it concerns, if any.
  public var booking: Booking.ID?
  /// That booking's short number.
  public var number: Int?
  /// The person whom it concerns, who for a booking is the borrower.
  public var person: Person.ID?
  /// The unit that it concerns, if any.
  public var unit: GearUnit.ID?
  /// The unit's tag at the time.
  public var tag: String?
  /// The model, in an event about the model itself.
  public var model: GearModel.ID?
  /// Details in words, such as the fields that changed or the reason that was given.
  public var note: String?

  /// Builds one from its fields, as the service or a test's stub does.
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
  /// What the list holds.
  public typealias Item = HistoryEvent
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<HistoryEvent>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listHistory", access: .desk, effect: .read,
    summary: "Lists what happened to a unit, model, person or booking.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListHistory(booking: "bkg_1")
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = .listing(sort: "at")

  /// The room to look in. Nil means the oldest, or any if one of the ids is given.
  public var room: Room.ID?
  /// Only the events of this booking.
  public var booking: Booking.ID?
  /// Only the events of this person, of duplicates merged into them, and of their bookings.
  public var person: Person.ID?
  /// Only the events of this unit.
  public var unit: GearUnit.ID?
  /// Only the events of this model itself, and of duplicates merged into it.
  public var model: GearModel.ID?
  /// Only events of this kind.
  public var action: HistoryEvent.Action?
  /// The order: `at` (the default) for oldest first, or `-at` for newest first.
  public var sort: String?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for the events that match every filter given.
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

  /// Throws `invalid` for an `action` that this release does not know.
  public func validate() throws { try Check.known(action, field: "action") }
}
