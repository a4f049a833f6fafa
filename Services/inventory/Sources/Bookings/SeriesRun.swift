import GearbusDatabase

/// Books or changes the weeks of a series, and keeps account of those that are refused.
struct SeriesRun {
  private let count: Int
  private let skips: Bool
  private var refused: [(week: Int, error: ServiceError, skipped: SkippedWeek)] = []

  /// With `skips`, the weeks that can be done stand. Otherwise it is all or none.
  init(of count: Int, skips: Bool) {
    self.count = count
    self.skips = skips
  }

  /// `week` counts from 0. The work must write nothing before it is refused.
  mutating func attempt(
    _ week: Int, on day: CalendarDay, changing booking: Booking.ID? = nil,
    with checks: BookingChecks,
    _ work: (BookingChecks) throws -> Void
  ) throws {
    do {
      try work(refused.isEmpty ? checks : checks.brief)
    } catch let error as ServiceError
      where count > 1 && (error.status == .conflict || (error.status == .invalid && week > 0))
    {

      refused.append(
        (
          week, error,
          SkippedWeek(
            day: day, booking: booking, rule: error.details["rule"]?.string,
            message: error.plainMessage)
        ))
    }
  }

  /// The weeks that were left out. Throws the refusal of the first, naming the others, if the series
  /// does not stand.
  func finish() throws -> [SkippedWeek]? {
    let refused = refused.sorted { $0.week < $1.week }
    guard let first = refused.first, !skips || refused.count == count else {
      return skips ? refused.map(\.skipped) : nil
    }
    var error = first.error
    if first.week > 0 {
      error.message = "Week \(first.week + 1) of \(count): \(error.message)"
      error.details["week"] = .integer(Int64(first.week + 1))
    }
    if refused.count > 1 {
      error.message +=
        refused.count == count
        ? " The other weeks are refused too."
        : " Also refused: \(refused.dropFirst().map(\.skipped.day.description).joined(separator: ", "))."
    }
    error.details["skipped"] = try JSONValue(encoding: refused.map(\.skipped))
    throw error
  }
}

extension Booking {
  func naming(_ skipped: [SkippedWeek]?) -> Booking {
    var booking = self
    if let skipped { booking.included = .init(skipped: skipped) }
    return booking
  }
}
