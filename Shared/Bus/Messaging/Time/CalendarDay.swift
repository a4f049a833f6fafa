/// A day of the Gregorian calendar, written `YYYY-MM-DD`.
public struct CalendarDay: TextValue, Comparable {
  /// How `gear describe` and the API's description show this type.
  public static let schema = Schema(.string, format: "date")
  /// An arbitrary valid value, used while working out the schema of a type that contains one.
  public static let placeholder = CalendarDay(daysSince1970: 0)

  /// The year, from 1 to 9999.
  public let year: Int
  /// The month, from 1 for January to 12.
  public let month: Int
  /// The day of the month, from 1.
  public let day: Int

  /// Makes a day from its parts. Nil when there is no such day in the years 1 to 9999.
  public init?(year: Int, month: Int, day: Int) {
    guard (1...9999).contains(year), (1...12).contains(month),
      (1...Self.length(ofMonth: month, in: year)).contains(day)
    else { return nil }
    self.year = year
    self.month = month
    self.day = day
  }

  /// Reads a date such as `2031-03-08`, and throws for other text or a day that does not exist.
  public init(parsing text: String) throws(TextValueError) {
    var reader = DigitReader(text)
    guard let day = reader.day(), reader.isAtEnd else {
      throw TextValueError("must be a date like 2031-03-08, not \(text.quoted)")
    }
    self = day
  }

  /// The day that lies `days` after 1 January 1970, held within the years 1 to 9999.
  package init(daysSince1970 days: Int) {
    let sinceYearOne = max(0, min(days + Self.days(before: 1970), Self.days(before: 10_000) - 1))
    var year = sinceYearOne / 366 + 1
    while Self.days(before: year + 1) <= sinceYearOne { year += 1 }
    var rest = sinceYearOne - Self.days(before: year)
    var month = 1
    while rest >= Self.length(ofMonth: month, in: year) {
      rest -= Self.length(ofMonth: month, in: year)
      month += 1
    }
    self.year = year
    self.month = month
    self.day = rest + 1
  }

  package var daysSince1970: Int {
    (1..<month).reduce(Self.days(before: year) - Self.days(before: 1970) + day - 1) {
      $0 + Self.length(ofMonth: $1, in: year)
    }
  }

  /// The day as `YYYY-MM-DD`, which sorts as text in the order of time.
  public var description: String {
    "\(year.padded(to: 4))-\(month.padded(to: 2))-\(day.padded(to: 2))"
  }

  /// Orders days from earlier to later.
  public static func < (a: Self, b: Self) -> Bool {
    (a.year, a.month, a.day) < (b.year, b.month, b.day)
  }

  private static func days(before year: Int) -> Int {
    let past = year - 1
    return past * 365 + past / 4 - past / 100 + past / 400
  }

  private static func length(ofMonth month: Int, in year: Int) -> Int {
    switch month {
    case 2: days(before: year + 1) - days(before: year) - 337
    case 4, 6, 9, 11: 30
    default: 31
    }
  }
}
