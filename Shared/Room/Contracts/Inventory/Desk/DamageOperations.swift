import GearbusMessaging

/// Notes what is wrong with a unit. An attached picture joins the unit's photos.
public struct ReportDamage: InventoryRequest {
  public typealias Reply = DeskResult
  public static let route = Route(
    "inventory.reportDamage", access: .desk, effect: .write,
    summary: "Notes a unit's damage, with the attached picture if there is one.")
  public static let example = ReportDamage(
    tag: "CAM-001", condition: .minorFault, note: "Loose door")
  public static let notes: [String: String] =
    .queueing + [
      "condition": "noted, minor-fault or broken",
      "booking": "the loan in whose history it is to stand; the unit must have been on it",
    ]

  public var tag: String
  public var condition: GearUnit.Condition
  public var note: String?
  public var booking: Booking.ID?
  public var occasion: Occasion?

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
  public typealias Reply = StoredFile
  public static let route = Route(
    "inventory.getUnitPhoto", access: .desk, effect: .read,
    summary: "Gives a photo of a unit's damage as the attachment.")
  public static let example = GetUnitPhoto(unit: "unt_1")
  public static let notes = ["photo": "the first if left out"]

  public var unit: GearUnit.ID
  public var photo: StoredFile.ID?

  public init(unit: GearUnit.ID, photo: StoredFile.ID? = nil) {
    self.unit = unit
    self.photo = photo
  }
}
