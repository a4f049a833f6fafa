import GearbusMessaging

/// A file that was made for the caller. It is the reply's attachment, unless it is too large for a
/// message: then `file` names it for `downloadChunk`, for a day.
public struct ExportedFile: Codable, Hashable, Sendable {
  public var fileName: String
  public var contentType: String
  public var file: StoredFile.ID?

  public init(fileName: String, contentType: String, file: StoredFile.ID? = nil) {
    self.fileName = fileName
    self.contentType = contentType
    self.file = file
  }
}

/// Writes a part of a room's data, or a report, as a spreadsheet. Data imports back with nothing
/// lost or doubled, and no text in it is a formula.
public struct ExportTable: InventoryRequest {
  public struct Kind: OpenEnum {
    /// Tagged units.
    public static let units = Kind(name: "units")
    /// Models with their rates, counted stock and kits' contents.
    public static let models = Kind(name: "models")
    public static let people = Kind(name: "people")
    /// A row for each person in each class.
    public static let classes = Kind(name: "classes")
    /// A row for each line.
    public static let bookings = Kind(name: "bookings")
    public static let payments = Kind(name: "payments")
    /// A workbook with a tab for each of the others.
    public static let all = Kind(name: "all")
    public static let known = [units, models, people, classes, bookings, payments, all]

    public let name: String

    public init(name: String) { self.name = name }
  }

  public struct Format: OpenEnum {
    public static let csv = Format(name: "csv")
    public static let xlsx = Format(name: "xlsx")
    public static let known = [csv, xlsx]

    public let name: String

    public init(name: String) { self.name = name }
  }

  public typealias Reply = ExportedFile
  public static let route = Route(
    "inventory.export", access: .staff, effect: .read,
    summary: "Writes units, people, bookings, payments or a report as CSV or a workbook.")
  public static let example = ExportTable(kind: .units, format: .xlsx)
  public static let notes = [
    "report": "in place of `kind`", "from": "for a report", "to": "for a report",
    "format": "csv if left out; `all` is always xlsx",
  ]

  public var room: Room.ID?
  public var kind: Kind?
  public var report: Report.Kind?
  public var from: CalendarDay?
  public var to: CalendarDay?
  public var format: Format?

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
