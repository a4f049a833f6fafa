import GearbusMessaging

/// A week of a series that could not be booked or changed.
public struct SkippedWeek: Codable, Hashable, Sendable {
  /// The day on which it would have started, or for a change on which it still starts.
  public var day: CalendarDay
  /// For a change, the booking that stays as it was.
  public var booking: Booking.ID?
  /// The rule that was in the way, such as `closed-day`. Nil if the gear is taken.
  public var rule: String?
  /// Why, in words.
  public var message: String

  /// Builds one from its fields, as the service or a test's stub does.
  public init(day: CalendarDay, booking: Booking.ID? = nil, rule: String? = nil, message: String) {
    self.day = day
    self.booking = booking
    self.rule = rule
    self.message = message
  }
}
