import GearbusMessaging

/// A table of figures about a room.
public struct Report: Codable, Hashable, Sendable {
  public struct Kind: OpenEnum {
    /// For each model, how much of the time its pieces were out.
    public static let use = Kind(name: "use")
    /// For each model, bookings that were refused for lack of gear, declined or left to expire.
    public static let turnedAway = Kind(name: "turned-away")
    public static let overdue = Kind(name: "overdue")
    /// For each month, what was charged and paid.
    public static let revenue = Kind(name: "revenue")
    /// The deposits that the room holds now.
    public static let deposits = Kind(name: "deposits")
    /// For each model, what its pieces cost and would cost to replace.
    public static let value = Kind(name: "value")
    public static let known = [use, turnedAway, overdue, revenue, deposits, value]

    public let name: String

    public init(name: String) { self.name = name }
  }

  public struct Column: Codable, Hashable, Sendable {
    public struct Content: OpenEnum {
      public static let text = Content(name: "text")
      public static let number = Content(name: "number")
      /// In minor units.
      public static let money = Content(name: "money")
      /// From 0 to 100.
      public static let percent = Content(name: "percent")
      public static let date = Content(name: "date")
      public static let time = Content(name: "time")
      public static let known = [text, number, money, percent, date, time]

      public let name: String

      public init(name: String) { self.name = name }
    }

    /// Its key in a row.
    public var name: String
    public var title: String
    public var content: Content

    public init(name: String, title: String, content: Content) {
      self.name = name
      self.title = title
      self.content = content
    }
  }

  public var kind: Kind
  public var title: String
  /// The first and the last day. Nil in a report on the present.
  public var from: CalendarDay?
  public var to: CalendarDay?
  public var currency: Currency
  public var columns: [Column]
  public var rows: [[String: JSONValue]]
  /// The sums of the columns that have one.
  public var totals: [String: JSONValue]
  /// How to read it.
  public var notes: [String]

  public init(
    kind: Kind, title: String, from: CalendarDay? = nil, to: CalendarDay? = nil, currency: Currency,
    columns: [Column], rows: [[String: JSONValue]], totals: [String: JSONValue], notes: [String]
  ) {
    self.kind = kind
    self.title = title
    self.from = from
    self.to = to
    self.currency = currency
    self.columns = columns
    self.rows = rows
    self.totals = totals
    self.notes = notes
  }
}

/// Works out a report.
public struct GetReport: InventoryRequest {
  public typealias Reply = Report
  public static let route = Route(
    "inventory.report", access: .staff, effect: .read,
    summary: "Reports on use, turned-away demand, overdue gear, revenue, deposits or value.")
  public static let example = GetReport(kind: .use)
  public static let notes = [
    "from": "the first day; a year before `to` if left out",
    "to": "the last day; today if left out",
  ]

  public var room: Room.ID?
  public var kind: Report.Kind
  public var from: CalendarDay?
  public var to: CalendarDay?

  public init(
    room: Room.ID? = nil, kind: Report.Kind, from: CalendarDay? = nil, to: CalendarDay? = nil
  ) {
    self.room = room
    self.kind = kind
    self.from = from
    self.to = to
  }

  public func validate() throws { try Check.known(kind, field: "kind") }
}
