import GearbusMessaging

/// Draws sheets of labels as a PDF. Each has a QR code of the bare tag, so it outlasts any address.
public struct PrintLabels: SharingRequest {
  /// A make of label paper, named by its product code.
  public struct Sheet: OpenEnum {
    /// Letter, 30 of 2⅝ by 1 inch.
    public static let letter30 = Sheet(name: "avery-5160")
    /// Letter, 80 of 1¾ by ½ inch.
    public static let letter80 = Sheet(name: "avery-5167")
    /// Letter, 10 of 4 by 2 inches.
    public static let letter10 = Sheet(name: "avery-5163")
    /// A4, 21 of 63.5 by 38.1 mm.
    public static let a4With21 = Sheet(name: "avery-l7160")
    /// A4, 65 of 38.1 by 21.2 mm.
    public static let a4With65 = Sheet(name: "avery-l7651")
    /// A roll, 62 by 29 mm.
    public static let roll62 = Sheet(name: "brother-dk-11209")
    /// A roll, 57 by 32 mm.
    public static let roll57 = Sheet(name: "dymo-30334")
    /// The values that this release knows. A later release may send others.
    public static let known = [letter30, letter80, letter10, a4With21, a4With65, roll62, roll57]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) { self.name = name }
  }

  /// The name and type of the attached PDF.
  public typealias Reply = DrawnDocument
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.labels", access: .desk, effect: .read, summary: "Draws sheets of QR labels as a PDF.")
  /// A valid request, which `gear describe` shows.
  public static let example = PrintLabels(tags: ["CAM-001"], sheet: .a4With21)
  /// What `gear describe` says about the fields, by field name.
  public static let notes = [
    "tags": "all the room's units, or the model's, if left out",
    "sheet": "one that fits the room's paper if left out",
    "skip": "labels that are gone from the first sheet",
  ]
  /// The most labels in one file.
  public static let limit = 5000

  /// Whose units to label when `tags` is nil. Nil means the oldest room.
  public var room: Room.ID?
  /// One label for each, in this order. Nil for all units that are not retired.
  public var tags: [String]?
  /// Only this model's units, when `tags` is nil.
  public var model: GearModel.ID?
  /// Nil for one that fits the room's paper.
  public var sheet: Sheet?
  /// How many labels are already gone from the first sheet. Nil for none.
  public var skip: Int?

  /// With no arguments, labels every unit of the oldest room.
  public init(
    room: Room.ID? = nil, tags: [String]? = nil, model: GearModel.ID? = nil, sheet: Sheet? = nil,
    skip: Int? = nil
  ) {
    self.room = room
    self.tags = tags
    self.model = model
    self.sheet = sheet
    self.skip = skip
  }

  /// Throws `invalid` for a bad tag, too many tags, an unknown sheet, or a `skip` beyond 100.
  public func validate() throws {
    try Check.count(tags, 1...Self.limit, field: "tags")
    for (index, tag) in (tags ?? []).enumerated() {
      try Check.name(tag, field: "tags[\(index)]", maxLength: Check.tagLength)
    }
    try Check.known(sheet, field: "sheet")
    try Check.range(skip, 0...100, field: "skip")
  }
}
