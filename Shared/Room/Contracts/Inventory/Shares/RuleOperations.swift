import GearbusMessaging

/// Adds a rule; `LoanRule` says how rules combine. It cancels nothing that is booked. One that
/// cannot be met, or contradicts another, is refused.
public struct CreateRule: InventoryRequest, RuleFields {
  /// The new rule, with its id.
  public typealias Reply = LoanRule
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.createRule", access: .staff, effect: .write,
    summary: "Adds limits on a model or category.")
  /// A valid request, which `gear describe` shows.
  public static let example = CreateRule(model: "mod_1", mostAtOnce: 2, longestLoanHours: 72)
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = [
    "category": "in place of `model`", "forClass": "in place of `renterType`",
    "hoursPerWeek": "from Monday to Sunday", "training": "the name of a training that is needed",
    "kept": "how many of the model are kept for the class, until `keptUntil`",
  ]
  /// The most rules that a room may have.
  public static let ruleLimit = 10_000

  /// The room to add it to. Nil means that of `model` or `forClass`, or else the oldest.
  public var room: Room.ID?
  /// The model that it is for. A rule has either this or `category`.
  public var model: GearModel.ID?
  /// The category that it is for, whose models count together.
  public var category: String?
  /// Only for people of this renter type.
  public var renterType: String?
  /// Only for this class's students and instructors, during its term.
  public var forClass: RoomClass.ID?
  /// The most pieces that one person may have at one time, over all their bookings.
  public var mostAtOnce: Int?
  /// The longest loan. Bookings that follow one another count as one.
  public var longestLoanHours: Int?
  /// How long before its start a booking has to be made.
  public var noticeMinutes: Int?
  /// For how long one person may have any of the gear between Monday and Sunday.
  public var hoursPerWeek: Int?
  /// How often a loan may be made longer once it is out. Zero allows no extension.
  public var mostExtensions: Int?
  /// Who confirms a member's booking.
  public var approval: LoanRule.Approval?
  /// The name of a training that the borrower needs for the whole loan.
  public var training: String?
  /// How many of the model are kept for the class, until `keptUntil`.
  public var kept: Int?
  /// When what the class has not booked is released to everybody.
  public var keptUntil: RoomTime?

  /// Makes the request from its fields.
  public init(
    room: Room.ID? = nil, model: GearModel.ID? = nil, category: String? = nil,
    renterType: String? = nil, forClass: RoomClass.ID? = nil, mostAtOnce: Int? = nil,
    longestLoanHours: Int? = nil, noticeMinutes: Int? = nil, hoursPerWeek: Int? = nil,
    mostExtensions: Int? = nil, approval: LoanRule.Approval? = nil, training: String? = nil,
    kept: Int? = nil, keptUntil: RoomTime? = nil
  ) {
    self.room = room
    self.model = model
    self.category = category
    self.renterType = renterType
    self.forClass = forClass
    self.mostAtOnce = mostAtOnce
    self.longestLoanHours = longestLoanHours
    self.noticeMinutes = noticeMinutes
    self.hoursPerWeek = hoursPerWeek
    self.mostExtensions = mostExtensions
    self.approval = approval
    self.training = training
    self.kept = kept
    self.keptUntil = keptUntil
  }

  /// Throws `invalid`, naming the field, for a value outside its limits.
  public func validate() throws {
    guard (model == nil) != (category == nil) else {
      throw ServiceError.invalid(
        field: "model",
        model == nil ? "must be given, or else `category`" : "cannot go with `category`")
    }
    guard renterType == nil || forClass == nil else {
      throw ServiceError.invalid(field: "forClass", "cannot go with `renterType`")
    }
    try Check.name(category, field: "category")
    try Check.name(renterType, field: "renterType")
    try checkLimits()
  }
}

/// Changes the limits that are given. Empty text removes `training`, and `clear` any other.
public struct UpdateRule: InventoryRequest, RuleFields {
  /// The rule as it is afterwards.
  public typealias Reply = LoanRule
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.updateRule", access: .staff, effect: .write, summary: "Changes a rule's limits.")
  /// A valid request, which `gear describe` shows.
  public static let example = UpdateRule(id: "rul_1", mostAtOnce: 3)
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = .editing

  /// The rule to change.
  public var id: LoanRule.ID
  /// The most pieces that one person may have at one time, over all their bookings.
  public var mostAtOnce: Int?
  /// The longest loan. Bookings that follow one another count as one.
  public var longestLoanHours: Int?
  /// How long before its start a booking has to be made.
  public var noticeMinutes: Int?
  /// For how long one person may have any of the gear between Monday and Sunday.
  public var hoursPerWeek: Int?
  /// How often a loan may be made longer once it is out. Zero allows no extension.
  public var mostExtensions: Int?
  /// Who confirms a member's booking.
  public var approval: LoanRule.Approval?
  /// The name of a training that the borrower needs for the whole loan.
  public var training: String?
  /// How many of the model are kept for the class, until `keptUntil`.
  public var kept: Int?
  /// When what the class has not booked is released to everybody.
  public var keptUntil: RoomTime?
  /// The names of optional numbers and dates to remove. A field cannot be both set and cleared.
  public var clear: [String]?
  /// The version last read, to get `conflict` if it has changed since. Nil skips the check.
  public var version: Int?

  /// Makes the request from its fields.
  public init(
    id: LoanRule.ID, mostAtOnce: Int? = nil, longestLoanHours: Int? = nil,
    noticeMinutes: Int? = nil, hoursPerWeek: Int? = nil, mostExtensions: Int? = nil,
    approval: LoanRule.Approval? = nil, training: String? = nil, kept: Int? = nil,
    keptUntil: RoomTime? = nil, clear: [String]? = nil, version: Int? = nil
  ) {
    self.id = id
    self.mostAtOnce = mostAtOnce
    self.longestLoanHours = longestLoanHours
    self.noticeMinutes = noticeMinutes
    self.hoursPerWeek = hoursPerWeek
    self.mostExtensions = mostExtensions
    self.approval = approval
    self.training = training
    self.kept = kept
    self.keptUntil = keptUntil
    self.clear = clear
    self.version = version
  }

  /// Throws `invalid`, naming the field, for a value outside its limits.
  public func validate() throws {
    try checkLimits()
  }
}

/// Removes a rule.
public struct DeleteRule: InventoryRequest {
  /// Success carries no data.
  public typealias Reply = NoReply
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.deleteRule", access: .staff, effect: .write, summary: "Removes a rule.")
  /// A valid request, which `gear describe` shows.
  public static let example = DeleteRule(id: "rul_1")

  /// The rule to remove.
  public var id: LoanRule.ID

  /// Makes the request from its fields.
  public init(id: LoanRule.ID) {
    self.id = id
  }
}

/// Lists rules, oldest first. A member always sees them as with `person`.
public struct ListRules: InventoryRequest, ListRequest {
  /// What the list holds.
  public typealias Item = LoanRule
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<LoanRule>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listRules", access: .member, effect: .read,
    summary: "Lists rules; a member sees those that bind them.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListRules(model: "mod_1")
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = [
    "model": "its own, its category's and its parts'", "person": "only the limits that bind them",
  ]

  /// The room to look in. Nil means the room of an id that is given, or else the oldest.
  public var room: Room.ID?
  /// Only this rule.
  public var id: LoanRule.ID?
  /// Only the rules for this model, its category and, for a kit, its parts.
  public var model: GearModel.ID?
  /// Only the limits that bind this person. Those that a rule for their class or renter type
  /// replaces are left out, so a page may have fewer items than its limit.
  public var person: Person.ID?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for those that match every filter given.
  public init(
    room: Room.ID? = nil, id: LoanRule.ID? = nil, model: GearModel.ID? = nil,
    person: Person.ID? = nil, limit: Int? = nil, cursor: String? = nil
  ) {
    self.room = room
    self.id = id
    self.model = model
    self.person = person
    self.limit = limit
    self.cursor = cursor
  }
}
