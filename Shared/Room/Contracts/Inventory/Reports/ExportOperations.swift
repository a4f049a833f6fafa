import GearbusMessaging

/// A file that was made for the caller. Its bytes are the reply's attachment, unless they are too
/// large for one message: then `file` is set.
public struct ExportedFile: Codable, Hashable, Sendable {
  /// A name to save it under, such as `units.csv`.
  public var fileName: String
  /// Its media type, for an HTTP `Content-Type` header.
  public var contentType: String
  /// The stored file to fetch with `DownloadChunk` within a day. Nil if it is the attachment.
  public var file: StoredFile.ID?

  /// Builds one from its fields, as the service or a test's stub does.
  public init(fileName: String, contentType: String, file: StoredFile.ID? = nil) {
    self.fileName = fileName
    self.contentType = contentType
    self.file = file
  }
}

/// Writes a part of a room's data, or a report, as a spreadsheet. What `all` holds imports back
/// with nothing lost or doubled, and no text in any export is a formula.
public struct ExportTable: InventoryRequest {
  /// Which of the room's data to export.
  public struct Kind: OpenEnum {
    /// Tagged units.
    public static let units = Kind(name: "units")
    /// Models with their rates, counted stock and kits' contents.
    public static let models = Kind(name: "models")
    /// Borrowers with their contact details, except those who were erased.
    public static let people = Kind(name: "people")
    /// A row for each person in each class.
    public static let classes = Kind(name: "classes")
    /// A row for each line of each booking.
    public static let bookings = Kind(name: "bookings")
    /// Every ledger entry: payments, refunds, deposits and fees.
    public static let payments = Kind(name: "payments")
    /// The limits on models and categories.
    public static let rules = Kind(name: "rules")
    /// A row for each training of each person.
    public static let training = Kind(name: "training")
    /// Every repair, with its vendor, cost and due date. It cannot be imported.
    public static let repairs = Kind(name: "repairs")
    /// Every entry of the waiting list, in the order of the line. It cannot be imported.
    public static let waitlist = Kind(name: "waitlist")
    /// A row for each wish in each draw, with what came of it. It cannot be imported.
    public static let draws = Kind(name: "draws")
    /// A workbook with a tab for each of the others that can be imported.
    public static let all = Kind(name: "all")
    /// The values that this release knows. A later release may send others.
    public static let known = inWorkbook + [repairs, waitlist, draws, all]
    /// The tabs of `all`.
    package static let inWorkbook = [
      units, models, people, classes, bookings, payments, rules, training,
    ]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) { self.name = name }
  }

  /// The type of file to write.
  public struct Format: OpenEnum {
    /// Comma-separated text in UTF-8, which holds one table.
    public static let csv = Format(name: "csv")
    /// An Excel workbook.
    public static let xlsx = Format(name: "xlsx")
    /// The values that this release knows. A later release may send others.
    public static let known = [csv, xlsx]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) { self.name = name }
  }

  /// The file's name and type. Its bytes are the attachment, or else stored for download.
  public typealias Reply = ExportedFile
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.export", access: .staff, effect: .read,
    summary: "Writes units, people, bookings, payments or a report as CSV or a workbook.")
  /// A valid request, which `gear describe` shows.
  public static let example = ExportTable(kind: .units, format: .xlsx)
  /// What `gear describe` says about the fields, by field name.
  public static let notes = [
    "report": "in place of `kind`", "from": "for a report", "to": "for a report",
    "format": "csv if left out; `all` is always xlsx",
  ]

  /// The room to export from. Nil means the oldest room.
  public var room: Room.ID?
  /// The data to export. Give either this or `report`.
  public var kind: Kind?
  /// The report to export. Give either this or `kind`.
  public var report: Report.Kind?
  /// A report's first day, as in `GetReport`. It has no effect with `kind`.
  public var from: CalendarDay?
  /// A report's last day, as in `GetReport`. It has no effect with `kind`.
  public var to: CalendarDay?
  /// The type of file. Nil means CSV, or a workbook for the kind `all`.
  public var format: Format?

  /// Asks for a spreadsheet of either data or a report.
  public init(
    room: Room.ID? = nil, kind: Kind? = nil, report: Report.Kind? = nil, from: CalendarDay? = nil,
    to: CalendarDay? = nil, format: Format? = nil
  ) {
    self.room = room
    self.kind = kind
    self.report = report
    self.from = from
    self.to = to
    self.format = format
  }

  /// Throws `invalid` for an unknown value, for `all` as CSV, or unless exactly one of `kind` and
  /// `report` is given.
  public func validate() throws {
    try Check.known(kind, field: "kind")
    try Check.known(report, field: "report")
    try Check.known(format, field: "format")
    guard (kind == nil) != (report == nil) else {
      throw ServiceError.invalid(field: "kind", "must be given, or else `report`")
    }
    guard kind != .all || format != .csv else {
      throw ServiceError.invalid(field: "format", "must be xlsx for `all`, which has several tabs")
    }
  }
}
