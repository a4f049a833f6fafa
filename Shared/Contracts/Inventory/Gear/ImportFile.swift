import GearbusMessaging

/// Imports gear from the CSV or TSV file in the attachment. It is all or nothing: a report with
/// errors means that nothing changed. Importing a file again changes nothing.
public struct ImportFile: InventoryRequest {
  public typealias Reply = ImportReport

  public struct DateOrder: OpenEnum {
    public static let monthFirst = DateOrder(name: "mdy")
    public static let dayFirst = DateOrder(name: "dmy")
    public static let known = [monthFirst, dayFirst]

    public let name: String

    public init(name: String) {
      self.name = name
    }
  }

  public struct DecimalMark: OpenEnum {
    public static let point = DecimalMark(name: "point")
    public static let comma = DecimalMark(name: "comma")
    public static let known = [point, comma]

    public let name: String

    public init(name: String) {
      self.name = name
    }
  }

  public static let route = Route(
    "inventory.import", access: .staff, effect: .write,
    summary: "Imports gear from the attached CSV or TSV file, all or nothing.")
  public static let example = ImportFile(dryRun: true)
  public static let notes = [
    "dryRun": "report what would change, and change nothing",
    "dateOrder": "for a column in which no date settles it",
    "decimalMark": "for a column in which no amount settles it",
  ]
  public static let rowLimit = 200_000
  /// The largest file, which leaves room in its message for the rest.
  public static let byteLimit = 15 << 20

  public var room: Room.ID?
  public var dryRun: Bool?
  public var dateOrder: DateOrder?
  public var decimalMark: DecimalMark?

  public init(
    room: Room.ID? = nil, dryRun: Bool? = nil, dateOrder: DateOrder? = nil,
    decimalMark: DecimalMark? = nil
  ) {
    self.room = room
    self.dryRun = dryRun
    self.dateOrder = dateOrder
    self.decimalMark = decimalMark
  }

  public func validate() throws {
    try Check.known(dateOrder, field: "dateOrder")
    try Check.known(decimalMark, field: "decimalMark")
  }
}

/// What an import did or would do. The counts are rows.
public struct ImportReport: Codable, Hashable, Sendable {
  /// Something wrong with a file, or worth knowing about it.
  public struct Finding: Codable, Hashable, Sendable {
    /// As a spreadsheet numbers it. Nil when it is about the whole file.
    public var row: Int?
    /// The column's heading.
    public var column: String?
    public var message: String

    public init(row: Int? = nil, column: String? = nil, message: String) {
      self.row = row
      self.column = column
      self.message = message
    }
  }

  public var created: Int
  public var updated: Int
  public var unchanged: Int
  /// The first 1,000.
  public var errors: [Finding]
  public var warnings: [Finding]

  public init(
    created: Int = 0, updated: Int = 0, unchanged: Int = 0, errors: [Finding] = [],
    warnings: [Finding] = []
  ) {
    self.created = created
    self.updated = updated
    self.unchanged = unchanged
    self.errors = errors
    self.warnings = warnings
  }
}
