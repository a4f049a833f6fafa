import GearbusContracts
import GearbusMessaging

// When the desk is open, by the room's own clock and calendar.
extension Room {
  private static let wholeDay = TimeOfDay(hour: 0)...TimeOfDay(hour: 24)

  /// The hours of a day, in order. With none the room is closed.
  package func hours(on day: CalendarDay) -> [ClosedRange<TimeOfDay>] {
    guard !closedDays.contains(day) else { return [] }
    guard !openingHours.isEmpty else { return [Self.wholeDay] }
    return openingHours.filter { $0.day == day.weekday }.map { $0.from...$0.to }.sorted {
      $0.lowerBound < $1.lowerBound
    }
  }

  /// Periods are half-open, so an end at midnight may count as the last moment of the day before.
  package func isOpen(at moment: Timestamp, isEnd: Bool) -> Bool {
    guard !openingHours.isEmpty || !closedDays.isEmpty else { return true }
    let local = moment.in(zone)
    let time = local.wallClock - Int64(local.day.daysSince1970) * 86_400_000
    func isOpen(on day: CalendarDay, at time: Int64) -> Bool {
      hours(on: day).contains {
        (Int64($0.lowerBound.minutes) * 60_000...Int64($0.upperBound.minutes) * 60_000).contains(
          time)
      }
    }
    return isOpen(on: local.day, at: time)
      || (isEnd && time == 0 && isOpen(on: local.day.adding(days: -1), at: 86_400_000))
  }

  /// The first moment from this one at which it is open. Nil if there is none within a year.
  package func nextOpening(from moment: Timestamp, isEnd: Bool) -> Timestamp? {
    guard !isOpen(at: moment, isEnd: isEnd) else { return moment }
    let first = moment.in(zone).day
    for day in (0...366).lazy.map(first.adding) {
      for span in hours(on: day) {
        let minutes = span.lowerBound.minutes
        // Where the clocks skip the opening time, an hour later exists.
        let opening = [0, 1].lazy.compactMap {
          RoomTime(day, hour: minutes / 60 + $0, minute: minutes % 60).moment(in: zone)
        }.first
        if let opening, opening > moment { return opening }
      }
    }
    return nil
  }

  /// How much of a period, on the clock, lies on days on which the room does not open at all.
  func timeOnClosedDays(during period: Period) -> Duration {
    let zone = zone
    let start = period.start.in(zone)
    let end = period.end.in(zone)
    var closed: Int64 = 0
    for number in stride(from: start.day.daysSince1970, through: end.day.daysSince1970, by: 1) {
      guard hours(on: CalendarDay(daysSince1970: number)).isEmpty else { continue }
      let midnight = Int64(number) * 86_400_000
      closed += max(0, min(end.wallClock, midnight + 86_400_000) - max(start.wallClock, midnight))
    }
    return .milliseconds(closed)
  }

  /// The moment that a request's time means here.
  package func moment(_ time: RoomTime, field: String) throws -> Timestamp {
    guard let moment = time.moment(in: zone) else {
      throw ServiceError.invalid(field: field, "is \(time), which the clocks skip in \(timeZone)")
    }
    guard (1970...9998).contains(moment.day.year) else {
      throw ServiceError.invalid(field: field, "must lie in the years 1970 to 9998")
    }
    return moment
  }

  /// The same for an end, which a day has at its midnight.
  package func moment(ending end: DayOrTime, field: String) throws -> Timestamp {
    switch end {
    case .time(let time): try moment(time, field: field)
    case .day(let day): period(of: try moment(RoomTime(day, hour: 12), field: field).day).end
    }
  }

  /// What the room's clock shows so much later, so that 10:00 stays 10:00 across a clock change.
  package func moment(_ moment: Timestamp, movedOnClockBy span: Duration, field: String) throws
    -> Timestamp
  {
    try self.moment(RoomTime(parsing: (moment.in(zone) + span).localDescription), field: field)
  }

  package func period(_ period: Period, movedOnClockBy span: Duration) throws -> Period {
    try Period(
      start: moment(period.start, movedOnClockBy: span, field: "from"),
      end: moment(period.end, movedOnClockBy: span, field: "to"))
  }

  /// A period whose ends have moved on the clock by as much as another's.
  package func period(_ period: Period, movedAs old: Period, isTo new: Period) throws -> Period {
    func moved(_ end: KeyPath<Period, Timestamp>, field: String) throws -> RoomTime? {
      let shift = Period(start: old[keyPath: end], end: new[keyPath: end]).clockLength(in: zone)
      return shift == .zero
        ? nil : RoomTime(try moment(period[keyPath: end], movedOnClockBy: shift, field: field))
    }
    return try Period(
      from: moved(\.start, field: "from"), to: moved(\.end, field: "to").map(PeriodEnd.at),
      in: self, changing: period)
  }

  /// From midnight to midnight.
  package func period(of day: CalendarDay) -> Period {
    func start(of day: CalendarDay) -> Timestamp {
      RoomTime(day, hour: 0).moment(in: zone) ?? RoomTime(day, hour: 1).moment(in: zone)
        ?? Period.never
    }
    return Period(start: start(of: day), end: start(of: day.adding(days: 1)))
  }
}
