import GearbusMessaging

/// A step that was done offline, and that the room refused or priced otherwise when it arrived. It
/// waits in the inbox until it is taken or staff settle it.
public struct StepProblem: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<StepProblem>
  /// The most that can wait in one room's inbox.
  public static let limit = 10_000

  /// The `id` of the step's occasion.
  public var id: ID
  /// The room in whose inbox it is.
  public var room: Room.ID
  /// Such as `inventory.checkOut`.
  public var operation: String
  /// When it was done at the desk, and by whom.
  public var done: Stamp
  /// The booking that it names or made, if any.
  public var booking: Booking.ID?
  /// The borrower, if the step says who that is.
  public var personName: String?
  /// The tags that were scanned.
  public var tags: [String]
  /// What is wrong, in a sentence to show to a person.
  public var message: String
  /// The room rule that it goes against, if staff could override that.
  public var rule: String?
  /// Whether the room has taken the step. Until it is settled, its total is in question.
  public var isTaken: Bool
  /// When it was settled, and by whom. Nil while it is in the inbox.
  public var settled: Stamp?
  /// What was done about it.
  public var note: String?

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    id: ID, room: Room.ID, operation: String, done: Stamp, booking: Booking.ID? = nil,
    personName: String? = nil, tags: [String], message: String, rule: String? = nil, isTaken: Bool,
    settled: Stamp? = nil, note: String? = nil
  ) {
    self.id = id
    self.room = room
    self.operation = operation
    self.done = done
    self.booking = booking
    self.personName = personName
    self.tags = tags
    self.message = message
    self.rule = rule
    self.isTaken = isTaken
    self.settled = settled
    self.note = note
  }
}

/// Lists the offline steps that wait for staff, oldest first.
public struct ListStepProblems: InventoryRequest, ListRequest {
  /// What the list holds.
  public typealias Item = StepProblem
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<StepProblem>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listStepProblems", access: .desk, effect: .read,
    summary: "Lists the offline steps that were refused, or came to another total.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListStepProblems()

  /// The room to look in. Nil means that of `id`, or else the oldest.
  public var room: Room.ID?
  /// Only this one, even if it is settled.
  public var id: StepProblem.ID?
  /// True lists the settled ones. Nil or false lists those that wait.
  public var settled: Bool?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for one page of them.
  public init(
    room: Room.ID? = nil, id: StepProblem.ID? = nil, settled: Bool? = nil, limit: Int? = nil,
    cursor: String? = nil
  ) {
    self.room = room
    self.id = id
    self.settled = settled
    self.limit = limit
    self.cursor = cursor
  }
}

/// Takes a refused step again as it was sent, with its signature, time and author. A refusal leaves
/// it in the inbox.
public struct RetryStep: InventoryRequest {
  /// The bookings that the step changed.
  public typealias Reply = DeskResult
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.retryStep", access: .desk, effect: .write,
    summary: "Takes a refused offline step again.")
  /// A valid request, which `gear describe` shows.
  public static let example = RetryStep(id: "stp_1")
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = .overriding

  /// The step, which must still be in the inbox.
  public var id: StepProblem.ID
  /// A reason to go ahead against the room's rules. Only staff may give one; history records it.
  public var override: String?

  /// Asks to try one step again.
  public init(id: StepProblem.ID, override: String? = nil) {
    self.id = id
    self.override = override
  }

  /// Throws `invalid` for a reason that is blank, too long or more than one line.
  public func validate() throws {
    try Check.reason(override, field: "override")
  }
}

/// Takes a step out of the inbox once staff have put the books right. If it was refused, it can no
/// longer be taken.
public struct SettleStep: InventoryRequest {
  /// The problem, now settled.
  public typealias Reply = StepProblem
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.settleStep", access: .staff, effect: .write,
    summary: "Takes an offline step out of the inbox.")
  /// A valid request, which `gear describe` shows.
  public static let example = SettleStep(id: "stp_1", note: "Entered by hand")

  /// The step.
  public var id: StepProblem.ID
  /// What was done about it.
  public var note: String

  /// Asks to settle one step.
  public init(id: StepProblem.ID, note: String) {
    self.id = id
    self.note = note
  }

  /// Throws `invalid` for a note that is blank, too long or more than one line.
  public func validate() throws {
    try Check.reason(note, field: "note")
  }
}
