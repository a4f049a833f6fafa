import GearbusMessaging

/// A time on the room's clock, from `00:00` to `24:00`.
public struct TimeOfDay: TextValue, Comparable {
  /// How `gear describe` and the API's description show this type.
  public static let schema = Schema(.string, format: "hour-and-minute")
  /// An arbitrary valid value, used while working out the schema of a type that contains one.
  public static let placeholder = TimeOfDay(hour: 0)

  /// The minutes since midnight, from 0 to 1,440.
  public let minutes: Int

  /// Makes a time of day. Numbers out of range are clamped to the nearest valid ones.
  public init(hour: Int, minute: Int = 0) {
    minutes = min(max(0, min(hour, 24)) * 60 + max(0, min(minute, 59)), 1440)
  }

  /// Reads a time such as `09:30`, and throws for other text or a time after `24:00`.
  public init(parsing text: String) throws(TextValueError) {
    let parts = text.split(separator: ":", omittingEmptySubsequences: false)
    guard parts.count == 2, parts[1].count == 2, let hour = UInt8(parts[0]),
      let minute = UInt8(parts[1]), minute < 60, Int(hour) * 60 + Int(minute) <= 1440
    else { throw TextValueError("must be a time of day like 09:30, not \(text.quoted)") }
    self.init(hour: Int(hour), minute: Int(minute))
  }

  /// The time on a 24-hour clock, such as `09:30`.
  public var description: String {
    "\((minutes / 60).padded(to: 2)):\((minutes % 60).padded(to: 2))"
  }

  /// Orders times from the start of the day.
  public static func < (a: Self, b: Self) -> Bool { a.minutes < b.minutes }
}

/// A day of the week, for opening hours.
public struct Weekday: OpenEnum {
  /// The first day of the week, as in ISO 8601.
  public static let monday = Weekday(name: "monday")
  /// The second day of the week.
  public static let tuesday = Weekday(name: "tuesday")
  /// The third day of the week.
  public static let wednesday = Weekday(name: "wednesday")
  /// The fourth day of the week.
  public static let thursday = Weekday(name: "thursday")
  /// The fifth day of the week.
  public static let friday = Weekday(name: "friday")
  /// The sixth day of the week.
  public static let saturday = Weekday(name: "saturday")
  /// The last day of the week.
  public static let sunday = Weekday(name: "sunday")
  /// The values that this release knows. A later release may send others.
  public static let known = [monday, tuesday, wednesday, thursday, friday, saturday, sunday]

  /// The value as it is written in JSON.
  public let name: String

  /// Wraps a name, whether or not this release knows it.
  public init(name: String) {
    self.name = name
  }
}

extension CalendarDay {
  /// The day of the week, counted from 1 January 1970, which was a Thursday.
  public var weekday: Weekday { Weekday.known[((daysSince1970 + 3) % 7 + 7) % 7] }

  package func adding(days: Int) -> CalendarDay { CalendarDay(daysSince1970: daysSince1970 + days) }
}

/// A stretch of one weekday in which gear can be collected and returned. Both ends count.
public struct OpeningSpan: Codable, Hashable, Sendable {
  /// The day of the week on which it applies. A day can have several spans.
  public var day: Weekday
  /// When the desk opens, on the room's clock.
  public var from: TimeOfDay
  /// When the desk closes, which must be after `from`. `24:00` is the end of the day.
  public var to: TimeOfDay

  /// Describes one stretch of opening hours. A night needs one span on each of its days.
  public init(day: Weekday, from: TimeOfDay, to: TimeOfDay) {
    self.day = day
    self.from = from
    self.to = to
  }
}
