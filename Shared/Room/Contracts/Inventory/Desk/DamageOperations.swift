import GearbusMessaging

/// Notes what is wrong with a unit. An attached picture joins the unit's photos.
public struct ReportDamage: InventoryRequest {
  /// The booking concerned, if there is one, and the bookings that the damage puts at risk.
  public typealias Reply = DeskResult
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.reportDamage", access: .desk, effect: .write,
    summary: "Notes a unit's damage, with the attached picture if there is one.")
  /// A valid request, which `gear describe` shows.
  public static let example = ReportDamage(
    tag: "CAM-001", condition: .minorFault, note: "Loose door")
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] =
    .queueing + [
      "condition": "noted, minor-fault or broken",
      "booking": "the loan in whose history it is to stand; the unit must have been on it",
    ]

  /// The damaged unit's tag.
  public var tag: String
  /// How bad it is: `noted`, `minorFault` or `broken`. A unit that cannot be lent stays so.
  public var condition: GearUnit.Condition
  /// What is wrong, which becomes the unit's `conditionNote`.
  public var note: String?
  /// The booking in whose history to record it. Nil means the one that the unit is out on, if any.
  public var booking: Booking.ID?
  /// When and by whom the step was done, for a client that may send it late or twice.
  public var occasion: Occasion?

  /// Asks to record damage to one unit.
  public init(
    tag: String, condition: GearUnit.Condition, note: String? = nil, booking: Booking.ID? = nil,
    occasion: Occasion? = nil
  ) {
    self.tag = tag
    self.condition = condition
    self.note = note
    self.booking = booking
    self.occasion = occasion
  }

  /// Throws `invalid`, naming the field, for any other condition, or a bad tag, note or occasion.
  public func validate() throws {
    try Check.name(tag, field: "tag")
    try Check.names(
      [condition.name], among: ["noted", "minor-fault", "broken"], field: "condition")
    try Check.note(note, field: "note")
    try occasion?.validate()
  }
}

/// Gives one of a unit's photos as the attachment.
public struct GetUnitPhoto: InventoryRequest {
  /// The picture's name, type and size. Its bytes are the attachment.
  public typealias Reply = StoredFile
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.getUnitPhoto", access: .desk, effect: .read,
    summary: "Gives a photo of a unit's damage as the attachment.")
  /// A valid request, which `gear describe` shows.
  public static let example = GetUnitPhoto(unit: "unt_1")
  /// What `gear describe` says about the fields, by field name.
  public static let notes = ["photo": "the first if left out"]

  /// The unit whose photo is wanted.
  public var unit: GearUnit.ID
  /// One of the unit's `photos`. Nil means the first.
  public var photo: StoredFile.ID?

  /// Asks for one photo of a unit.
  public init(unit: GearUnit.ID, photo: StoredFile.ID? = nil) {
    self.unit = unit
    self.photo = photo
  }
}
