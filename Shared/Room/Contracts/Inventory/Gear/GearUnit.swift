import GearbusMessaging

/// One tagged piece of gear.
public struct GearUnit: Codable, Hashable, Sendable {
  public typealias ID = Identifier<GearUnit>

  public struct Condition: OpenEnum {
    public static let ok = Condition(name: "ok")
    /// Works, and there is something to know about it.
    public static let noted = Condition(name: "noted")
    /// Has a fault, and can still be lent.
    public static let minorFault = Condition(name: "minor-fault")
    /// Has a serious fault, which takes it out of the pool.
    public static let broken = Condition(name: "broken")
    /// Works, and is kept back from lending.
    public static let notForLoan = Condition(name: "not-for-loan")
    public static let lost = Condition(name: "lost")
    public static let retired = Condition(name: "retired")
    public static let known = [ok, noted, minorFault, broken, notForLoan, lost, retired]

    public let name: String

    public init(name: String) {
      self.name = name
    }

    /// Whether the unit counts in its model's pool.
    public var isLendable: Bool { self == .ok || self == .noted || self == .minorFault }
  }

  /// What a list adds when `include` asks for it.
  public struct Included: Codable, Hashable, Sendable {
    public var model: GearModel?
    /// The one that it is out on.
    public var booking: Booking?
    /// Those that are not over.
    public var repairs: [Repair]?

    public init(model: GearModel? = nil, booking: Booking? = nil, repairs: [Repair]? = nil) {
      self.model = model
      self.booking = booking
      self.repairs = repairs
    }
  }

  public var id: ID
  public var room: Room.ID
  /// Unique among all rooms, whatever its case.
  public var tag: String
  public var model: GearModel.ID
  public var modelName: String
  /// The unit's own name, if it has one beside its model's.
  public var name: String?
  public var serial: String?
  public var location: String?
  public var notes: String?
  public var purchaseDate: CalendarDay?
  public var purchaseCost: Money?
  public var supplier: String?
  public var condition: Condition
  public var conditionNote: String?
  /// The kit's case that it is packed in, and goes out with.
  public var packedIn: ID?
  public var custom: [String: String]
  /// Pictures of its damage, for `inventory.getUnitPhoto`.
  public var photos: [StoredFile.ID]?
  /// The booking that it is out on.
  public var booking: Booking.ID?
  public var version: Int
  public var included: Included?

  public init(
    id: ID, room: Room.ID, tag: String, model: GearModel.ID, modelName: String, name: String? = nil,
    serial: String? = nil, location: String? = nil, notes: String? = nil,
    purchaseDate: CalendarDay? = nil, purchaseCost: Money? = nil, supplier: String? = nil,
    condition: Condition = .ok, conditionNote: String? = nil, packedIn: ID? = nil,
    custom: [String: String] = [:], photos: [StoredFile.ID]? = nil, booking: Booking.ID? = nil,
    version: Int,
    included: Included? = nil
  ) {
    self.id = id
    self.room = room
    self.tag = tag
    self.model = model
    self.modelName = modelName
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
    self.booking = booking
    self.version = version
    self.included = included
  }
}

/// The fields that adding and changing a unit share.
package protocol UnitFields {
  var name: String? { get }
  var serial: String? { get }
  var location: String? { get }
  var notes: String? { get }
  var purchaseDate: CalendarDay? { get }
  var purchaseCost: Money? { get }
  var supplier: String? { get }
  var condition: GearUnit.Condition? { get }
  var conditionNote: String? { get }
  var packedIn: GearUnit.ID? { get }
  var custom: [String: String]? { get }
}

extension UnitFields {
  func checkFields(tag: String?) throws {
    try Check.name(tag, field: "tag", maxLength: Check.tagLength)
    for (text, field) in [
      (name, "name"), (serial, "serial"), (location, "location"), (supplier, "supplier"),
    ] {
      try Check.line(text, field: field)
    }
    try Check.note(notes, field: "notes")
    try Check.note(conditionNote, field: "conditionNote")
    try Check.amount(purchaseCost, field: "purchaseCost")
    try Check.known(condition, field: "condition")
    try Check.custom(custom)
  }
}
