import GearbusMessaging

/// Imports gear, people, class lists, loans, bookings and payments from a CSV, TSV or .xlsx file.
/// It is all or nothing: a report with errors means that nothing changed. Importing a file again
/// changes nothing, and no import sends mail.
public struct ImportFile: InventoryRequest {
  public typealias Reply = ImportReport

  public struct DateOrder: OpenEnum {
    public static let monthFirst = DateOrder(name: "mdy")
    public static let dayFirst = DateOrder(name: "dmy")
    public static let known = [monthFirst, dayFirst]

    public let name: String

    public init(name: String) { self.name = name }
  }

  public struct DecimalMark: OpenEnum {
    public static let point = DecimalMark(name: "point")
    public static let comma = DecimalMark(name: "comma")
    public static let known = [point, comma]

    public let name: String

    public init(name: String) { self.name = name }
  }

  /// What the rows of a table are.
  public struct Content: OpenEnum {
    /// People, and the classes that they are in.
    public static let people = Content(name: "people")
    /// Models with their rates, and no units.
    public static let models = Content(name: "models")
    /// Units and counted stock, and who has them.
    public static let gear = Content(name: "gear")
    /// The lines of open loans and future bookings.
    public static let bookings = Content(name: "bookings")
    public static let payments = Content(name: "payments")
    public static let known = [people, models, gear, bookings, payments]

    public let name: String

    public init(name: String) { self.name = name }
  }

  public static let route = Route(
    "inventory.import", access: .staff, effect: .write,
    summary: "Imports the attached CSV, TSV or .xlsx file, all or nothing.")
  public static let example = ImportFile(dryRun: true)
  public static let notes = [
    "file": "an upload, in place of the attachment",
    "dryRun": "report what would change, and change nothing",
    "dateOrder": "for a column in which no date settles it",
    "decimalMark": "for a column in which no amount settles it",
    "content": "what the rows are, if the headings do not tell",
    "map": "from a heading to a field, `custom` or `ignore`",
    "tabs": "only these tabs of a workbook", "className": "a class to enrol all the people in",
    "job": "any text, by which `importProgress` can ask about this import",
  ]
  public static let rowLimit = 200_000
  public static let byteLimit = 64 << 20
  /// The largest file that can be an attachment, which leaves room in its message for the rest.
  public static let attachmentLimit = 15 << 20

  public var room: Room.ID?
  public var file: StoredFile.ID?
  public var dryRun: Bool?
  public var dateOrder: DateOrder?
  public var decimalMark: DecimalMark?
  public var content: Content?
  public var map: [String: String]?
  public var tabs: [String]?
  public var className: String?
  public var job: String?

  public init(
    room: Room.ID? = nil, file: StoredFile.ID? = nil, dryRun: Bool? = nil,
    dateOrder: DateOrder? = nil, decimalMark: DecimalMark? = nil, content: Content? = nil,
    map: [String: String]? = nil, tabs: [String]? = nil, className: String? = nil,
    job: String? = nil
  ) {
    self.room = room
    self.file = file
    self.dryRun = dryRun
    self.dateOrder = dateOrder
    self.decimalMark = decimalMark
    self.content = content
    self.map = map
    self.tabs = tabs
    self.className = className
    self.job = job
  }

  public func validate() throws {
    try Check.known(dateOrder, field: "dateOrder")
    try Check.known(decimalMark, field: "decimalMark")
    try Check.known(content, field: "content")
    try Check.count(map, 0...1000, field: "map")
    try Check.names(tabs, field: "tabs")
    try Check.name(className, field: "className")
    try Check.name(job, field: "job")
  }
}

/// What an import did or would do. The counts are rows.
public struct ImportReport: Codable, Hashable, Sendable {
  /// Something wrong with a file, or worth knowing about it.
  public struct Finding: Codable, Hashable, Sendable {
    /// The tab of a workbook.
    public var tab: String?
    /// As a spreadsheet numbers it. Nil when it is about the whole table.
    public var row: Int?
    /// The column's heading.
    public var column: String?
    public var message: String

    public init(tab: String? = nil, row: Int? = nil, column: String? = nil, message: String) {
      self.tab = tab
      self.row = row
      self.column = column
      self.message = message
    }
  }

  /// How a table was read.
  public struct Table: Codable, Hashable, Sendable {
    public struct Column: Codable, Hashable, Sendable {
      public var heading: String
      /// As `map` names it. Nil for a column that was not used.
      public var field: String?
      /// Its first cell that is not empty.
      public var sample: String?

      public init(heading: String, field: String? = nil, sample: String? = nil) {
        self.heading = heading
        self.field = field
        self.sample = sample
      }
    }

    public var tab: String?
    public var content: ImportFile.Content
    /// The program whose file it was taken for.
    public var source: String?
    public var rows: Int
    public var columns: [Column]
    /// What `map` can name in a table of this content.
    public var fields: [String]

    public init(
      tab: String? = nil, content: ImportFile.Content, source: String? = nil, rows: Int,
      columns: [Column], fields: [String]
    ) {
      self.tab = tab
      self.content = content
      self.source = source
      self.rows = rows
      self.columns = columns
      self.fields = fields
    }
  }

  /// The most findings of each kind.
  public static let findingLimit = 1000

  public var created: Int
  public var updated: Int
  public var unchanged: Int
  public var errors: [Finding]
  public var warnings: [Finding]
  /// In a dry run, what the rows would change.
  public var changes: [Finding]
  public var tables: [Table]

  public init(
    created: Int = 0, updated: Int = 0, unchanged: Int = 0, errors: [Finding] = [],
    warnings: [Finding] = [], changes: [Finding] = [], tables: [Table] = []
  ) {
    self.created = created
    self.updated = updated
    self.unchanged = unchanged
    self.errors = errors
    self.warnings = warnings
    self.changes = changes
    self.tables = tables
  }
}

/// Says how far one of the caller's imports has come. Only the instance that runs it knows.
public struct GetImportProgress: InventoryRequest {
  public struct Reply: Codable, Hashable, Sendable {
    /// Rows that have been written.
    public var done: Int
    /// Nil while the file is being read.
    public var total: Int?

    public init(done: Int, total: Int? = nil) {
      self.done = done
      self.total = total
    }
  }

  public static let route = Route(
    "inventory.importProgress", access: .staff, effect: .read,
    summary: "Says how far an import has come.")
  public static let example = GetImportProgress(job: "the import's job")

  public var job: String

  public init(job: String) {
    self.job = job
  }
}
