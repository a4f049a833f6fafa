import GearbusMessaging

/// Imports gear, people, class lists, loans, bookings, payments, rules and training from a CSV, TSV
/// or .xlsx file. It is all or nothing: a report with errors means that nothing changed. Importing
/// a file again changes nothing, and no import sends mail.
public struct ImportFile: InventoryRequest {
  /// What was imported, or else every error that prevented it.
  public typealias Reply = ImportReport

  /// How to read an ambiguous date such as `03/04/2031`.
  public struct DateOrder: OpenEnum {
    /// The month comes first: `03/04/2031` is 4 March.
    public static let monthFirst = DateOrder(name: "mdy")
    /// The day comes first: `03/04/2031` is 3 April.
    public static let dayFirst = DateOrder(name: "dmy")
    /// The values that this release knows. A later release may send others.
    public static let known = [monthFirst, dayFirst]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) { self.name = name }
  }

  /// How to read an ambiguous amount such as `1,250`.
  public struct DecimalMark: OpenEnum {
    /// Decimals follow a point, as in `1,250.50`.
    public static let point = DecimalMark(name: "point")
    /// Decimals follow a comma, as in `1.250,50`.
    public static let comma = DecimalMark(name: "comma")
    /// The values that this release knows. A later release may send others.
    public static let known = [point, comma]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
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
    /// Ledger entries of bookings, such as payments and deposits.
    public static let payments = Content(name: "payments")
    /// Limits on models and categories.
    public static let rules = Content(name: "rules")
    /// Who has had which training, and until when it holds.
    public static let training = Content(name: "training")
    /// The values that this release knows. A later release may send others.
    public static let known = [people, models, gear, bookings, payments, rules, training]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) { self.name = name }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.import", access: .staff, effect: .write,
    summary: "Imports the attached CSV, TSV or .xlsx file, all or nothing.")
  /// A valid request, which `gear describe` shows.
  public static let example = ImportFile(dryRun: true)
  /// What `gear describe` says about the fields, by field name.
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
  /// The most rows in one file, counted over all its tabs.
  public static let rowLimit = 200_000
  /// The largest file that can be imported, in bytes.
  public static let byteLimit = 64 << 20
  /// The largest file, in bytes, to send as the attachment. Upload a larger one and set `file`.
  public static let attachmentLimit = 15 << 20

  /// The room to import into. Nil means the oldest room.
  public var room: Room.ID?
  /// A finished upload to read. Nil reads the request's one attachment.
  public var file: StoredFile.ID?
  /// True reports what would change, and changes nothing.
  public var dryRun: Bool?
  /// The order for a column whose dates could all be read either way.
  public var dateOrder: DateOrder?
  /// The decimal mark for a column whose amounts could all be read either way.
  public var decimalMark: DecimalMark?
  /// What the rows are. Nil works it out from the headings.
  public var content: Content?
  /// What columns mean: from a heading to a field's name, `custom` or `ignore`.
  public var map: [String: String]?
  /// The tabs of a workbook to read. Nil reads all that are not hidden.
  public var tabs: [String]?
  /// The name of a class in which to enrol all the file's people.
  public var className: String?
  /// Any name of the caller's choice, by which `GetImportProgress` can ask about this import.
  public var job: String?

  /// Asks to import the attached or uploaded file.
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

  /// Throws `invalid`, naming the field, for an unknown option, a bad name or too long a list.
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
    /// The workbook's tab that it is about. Nil for a text file or the whole workbook.
    public var tab: String?
    /// The row's number as a spreadsheet shows it. Nil when it is about the whole table.
    public var row: Int?
    /// The heading of the column that it is about, if it is about one.
    public var column: String?
    /// What was found, in words for the person who is importing.
    public var message: String

    /// Builds one from its fields, as the service or a test's stub does.
    public init(tab: String? = nil, row: Int? = nil, column: String? = nil, message: String) {
      self.tab = tab
      self.row = row
      self.column = column
      self.message = message
    }
  }

  /// How a table was read.
  public struct Table: Codable, Hashable, Sendable {
    /// One column of the file, and the field that it was read as.
    public struct Column: Codable, Hashable, Sendable {
      /// The heading as the file has it.
      public var heading: String
      /// The field that it was read as, by the name that `map` uses. Nil if it was not used.
      public var field: String?
      /// Its first cell that is not empty.
      public var sample: String?

      /// Builds one from its fields, as the service or a test's stub does.
      public init(heading: String, field: String? = nil, sample: String? = nil) {
        self.heading = heading
        self.field = field
        self.sample = sample
      }
    }

    /// The workbook's tab that it was on. Nil for a text file.
    public var tab: String?
    /// What its rows were read as.
    public var content: ImportFile.Content
    /// The other program, such as Snipe-IT, whose export it was recognised as. Nil for none.
    public var source: String?
    /// How many rows of data it has.
    public var rows: Int
    /// Its columns, in the file's order.
    public var columns: [Column]
    /// What `map` can name in a table of this content.
    public var fields: [String]

    /// Builds one from its fields, as the service or a test's stub does.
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

  /// The most items in each of `errors`, `warnings` and `changes`.
  public static let findingLimit = 1000

  /// How many rows added something new. Zero if there are errors.
  public var created: Int
  /// How many rows changed something that was there. Zero if there are errors.
  public var updated: Int
  /// How many rows matched what was there already. Zero if there are errors.
  public var unchanged: Int
  /// What has to be corrected. If there is anything here, nothing was imported.
  public var errors: [Finding]
  /// What deserves a look, but does not stop the import.
  public var warnings: [Finding]
  /// In a dry run, what the rows would change.
  public var changes: [Finding]
  /// How each table in the file was read.
  public var tables: [Table]

  /// Builds one from its fields, as the service or a test's stub does.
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
  /// How many of the file's rows are done.
  public struct Reply: Codable, Hashable, Sendable {
    /// How many rows have been written so far.
    public var done: Int
    /// How many rows there are. Nil while the file is still being read.
    public var total: Int?

    /// Builds one from its fields, as the service or a test's stub does.
    public init(done: Int, total: Int? = nil) {
      self.done = done
      self.total = total
    }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.importProgress", access: .staff, effect: .read,
    summary: "Says how far an import has come.")
  /// A valid request, which `gear describe` shows.
  public static let example = GetImportProgress(job: "the import's job")

  /// The `job` of the `ImportFile` request. It gives `notFound` once that has ended.
  public var job: String

  /// Asks about an import that is running.
  public init(job: String) {
    self.job = job
  }
}
