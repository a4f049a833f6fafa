import GearbusMessaging

/// A time on the room's clock, from `00:00` to `24:00`.
public struct TimeOfDay: TextValue, Comparable {
  public static let schema = Schema(.string, format: "hour-and-minute")
  public static let placeholder = TimeOfDay(hour: 0)

  /// Since midnight.
  public let minutes: Int

  public init(hour: Int, minute: Int = 0) {
    minutes = min(max(0, min(hour, 24)) * 60 + max(0, min(minute, 59)), 1440)
  }

  public init(parsing text: String) throws(TextValueError) {
    let parts = text.split(separator: ":", omittingEmptySubsequences: false)
    guard parts.count == 2, parts[1].count == 2, let hour = UInt8(parts[0]),
      let minute = UInt8(parts[1]), minute < 60, Int(hour) * 60 + Int(minute) <= 1440
    else { throw TextValueError("must be a time of day like 09:30, not \(text.quoted)") }
    self.init(hour: Int(hour), minute: Int(minute))
  }

  public var description: String {
    "\((minutes / 60).padded(to: 2)):\((minutes % 60).padded(to: 2))"
  }

  public static func < (a: Self, b: Self) -> Bool { a.minutes < b.minutes }
}

public struct Weekday: OpenEnum {
  public static let monday = Weekday(name: "monday")
  public static let tuesday = Weekday(name: "tuesday")
  public static let wednesday = Weekday(name: "wednesday")
  public static let thursday = Weekday(name: "thursday")
  public static let friday = Weekday(name: "friday")
  public static let saturday = Weekday(name: "saturday")
  public static let sunday = Weekday(name: "sunday")
  public static let known = [monday, tuesday, wednesday, thursday, friday, saturday, sunday]

  public let name: String

  public init(name: String) {
    self.name = name
  }
}

extension CalendarDay {
  /// 1 January 1970 was a Thursday.
  public var weekday: Weekday { Weekday.known[((daysSince1970 + 3) % 7 + 7) % 7] }

  package func adding(days: Int) -> CalendarDay { CalendarDay(daysSince1970: daysSince1970 + days) }
}

/// A stretch of one weekday in which gear can be collected and returned. Both ends count.
public struct OpeningSpan: Codable, Hashable, Sendable {
  public var day: Weekday
  public var from: TimeOfDay
  public var to: TimeOfDay

  public init(day: Weekday, from: TimeOfDay, to: TimeOfDay) {
    self.day = day
    self.from = from
    self.to = to
  }
}
