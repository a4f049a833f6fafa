import GearbusMessaging

/// What a hand-over would come to.
public struct CheckOutPreview: Codable, Hashable, Sendable {
  /// One reason to refuse a hand-over.
  public struct Problem: Codable, Hashable, Sendable {
    /// The scanned tag that it is about, if it is about one.
    public var tag: String?
    /// The room rule that it goes against, which staff could override. Nil if nobody can.
    public var rule: String?
    /// What is wrong, in a sentence to show to a person.
    public var message: String
    /// True if the booking has no place for the unit, which `add` or a substitute settles.
    public var unbooked: Bool?

    /// Builds one from its fields, as the service or a test's stub does.
    public init(tag: String? = nil, rule: String? = nil, message: String, unbooked: Bool? = nil) {
      self.tag = tag
      self.rule = rule
      self.message = message
      self.unbooked = unbooked
    }
  }

  /// The booking's total after the hand-over, with whatever was scanned and not booked.
  public var total: Money
  /// The deposit to ask for, which is not a part of the total.
  public var deposit: Money
  /// Why it would be refused. With none, it goes through if nothing changes first.
  public var problems: [Problem]
  /// The lines and their amounts, with the gear still held. Nil if a problem leaves nothing to
  /// price.
  public var quote: Quote?
  /// The booked models that lack a scanned unit, for which another could be a `Substitute`.
  public var unscanned: [GearModel.ID]?

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    total: Money, deposit: Money, problems: [Problem], quote: Quote? = nil,
    unscanned: [GearModel.ID]? = nil
  ) {
    self.total = total
    self.deposit = deposit
    self.problems = problems
    self.quote = quote
    self.unscanned = unscanned
  }
}

/// Takes a `CheckOut`, a `WalkUp` or a `PassLoan` through all its checks and prices it, and changes
/// nothing. It needs no signature. With no gear yet, it says what is known already.
public struct PreviewCheckOut: InventoryRequest {
  /// The total, and the problems.
  public typealias Reply = CheckOutPreview
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.previewCheckOut", access: .desk, effect: .read,
    summary: "Says what a hand-over would cost, and what stands in its way.")
  /// A valid request, which `gear describe` shows.
  public static let example = PreviewCheckOut(id: "bkg_1", tags: ["CAM-002"])
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] =
    .overriding + .backdating + [
      "id": "the booking; with `person`, a loan to pass on",
      "person": "with `to`, for a walk-up loan",
      "add": "without it, what is not booked is priced and is also a problem",
    ]

  /// The booking to hand over. With `person`, the loan to pass on to them.
  public var id: Booking.ID?
  /// The borrower of a walk-up loan, or the one who takes a loan over.
  public var person: Person.ID?
  /// When a walk-up loan is due back, or `.open` for one without an end.
  public var to: PeriodEnd?
  /// The tags of the units that have been scanned.
  public var tags: [String]?
  /// The counted gear, as the hand-over would have it.
  public var stock: [StockCount]?
  /// The crew mate who would sign in the borrower's place.
  public var collectedBy: Account.ID?
  /// True adds gear that was not booked. Otherwise it is priced too, and is a problem.
  public var add: Bool?
  /// Units that go out in place of another model that was booked.
  public var substitutes: [Substitute]?
  /// For staff: when it really happened, if that was earlier. Prices and fees follow this time.
  public var at: RoomTime?
  /// For staff: with a reason, the room's rules are no problems.
  public var override: String?

  /// Asks about a booking by `id`, or about a walk-up loan by `person` and `to`.
  public init(
    id: Booking.ID? = nil, person: Person.ID? = nil, to: PeriodEnd? = nil, tags: [String]? = nil,
    stock: [StockCount]? = nil, collectedBy: Account.ID? = nil, add: Bool? = nil,
    substitutes: [Substitute]? = nil, at: RoomTime? = nil, override: String? = nil
  ) {
    self.id = id
    self.person = person
    self.to = to
    self.tags = tags
    self.stock = stock
    self.collectedBy = collectedBy
    self.add = add
    self.substitutes = substitutes
    self.at = at
    self.override = override
  }

  /// Throws `invalid`, naming the field, for a bad tag, count or reason, or unless it names a
  /// booking or a walk-up loan.
  public func validate() throws {
    try StockCount.check(stock, tags: tags)
    try Substitute.check(substitutes)
    try Check.reason(override, field: "override")
    guard id != nil || person != nil else {
      throw ServiceError.invalid(field: "id", "must be given, or else `person` and `to`")
    }
    guard (id == nil) == (to != nil) else {
      throw ServiceError.invalid(
        field: "to", id == nil ? "is needed for a walk-up loan" : "is only for a walk-up loan")
    }
  }
}
