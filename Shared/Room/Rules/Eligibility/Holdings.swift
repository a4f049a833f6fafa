import Foundation
import GearbusContracts
import GearbusMessaging

/// When somebody has some gear, or is to have it, and how much.
struct Holdings {
  /// A break of less than this, beyond the room's turnaround, does not end a loan.
  static let shortestBreak = Duration.hours(1)

  private let spans: [(period: Period, quantity: Int)]

  /// `lines` picks those of a booking that count. Gear that is late counts until it is back.
  init(
    on bookings: [BookingRecord], at now: Timestamp,
    lines: (BookingRecord) throws -> [BookingRecord.Line]
  ) rethrows {
    spans = try bookings.flatMap { booking in
      try lines(booking).flatMap(\.pieces).compactMap { piece -> (period: Period, quantity: Int)? in
        var period = booking.period
        switch piece.stage {
        case .held, .prepped:
          if booking.hasCrossedDesk { period.start = max(period.start, now) }
          // Gear that nobody came for was never had.
          if booking.version > 0, period.end <= now { return nil }
        case .out:
          period.start = piece.out?.at ?? period.start
          period.end = max(period.end, now + .minutes(1))
        case .in, .shelved, .lost:
          period.start = piece.out?.at ?? period.start
          period.end = (piece.lost ?? piece.returned)?.at ?? period.end
        case .used: break
        default: return nil
        }
        return period.isEmpty ? nil : (period, piece.quantity)
      }
    }
  }

  func peak(during window: Period) -> Int {
    var use = PeakUse()
    for span in spans where span.period.overlaps(window) {
      use.add(span.quantity, during: span.period.clipped(to: window))
    }
    return use.peak
  }

  /// A period with all that overlaps or follows on it, before and after.
  func loan(around period: Period, in room: Room) -> Period {
    let gap = Self.shortestBreak + .minutes(room.bufferMinutes)
    let joined = Self.joined(spans.map(\.period) + [period]) { $0.start - gap < $1.end }
    return joined.first { $0.contains(period) } ?? period
  }

  /// For how long there is any of it within a window, on the room's clock.
  func time(within window: Period, in room: Room) -> Duration {
    let parts = spans.map { $0.period.clipped(to: window) }.filter { !$0.isEmpty }
    return Self.joined(parts) { $0.start <= $1.end }.reduce(.zero) {
      $0 + $1.clockLength(in: room.zone)
    }
  }

  private static func joined(_ periods: [Period], if follows: (Period, Period) -> Bool) -> [Period]
  {
    periods.sorted { $0.start < $1.start }.reduce(into: []) { joined, next in
      guard let last = joined.last, follows(next, last) else { return joined.append(next) }
      joined[joined.count - 1].end = max(last.end, next.end)
    }
  }
}

extension BookingRecord {
  /// The times at which it asks for more of some gear than it did. `lines` picks that gear's.
  package func growth(over old: BookingRecord?, lines: (BookingRecord) throws -> [Line]) rethrows
    -> [Period]
  {
    func quantity(of lines: [Line]) -> Int {
      lines.reduce(0) { $0 + $1.quantity { $0.isWaiting || $0 == .out || $0 == .used } }
    }
    let wanted = quantity(of: try lines(self))
    guard wanted > 0 else { return [] }
    guard let old, try wanted <= quantity(of: lines(old)) else { return [period] }
    return [
      Period(start: period.start, end: min(period.end, old.period.start)),
      Period(start: max(period.start, old.period.end), end: period.end),
    ].filter { !$0.isEmpty }
  }

  /// Whether it makes a loan longer that has gone out.
  func extends(_ old: BookingRecord?) -> Bool {
    old.map { $0.hasCrossedDesk && period.end > $0.period.end } ?? false
  }
}

extension Room {
  /// For how long loans that have ended count towards a limit. Nil if they do not.
  package func pastThatCounts(under rules: [LoanRule]) -> Duration? {
    let hours =
      rules.flatMap { [$0.longestLoanHours, $0.hoursPerWeek.map { _ in 7 * 24 }] } + [
        longestLoanHours
      ]
    return hours.compactMap(\.self).max().map {
      .hours($0) + Holdings.shortestBreak + .minutes(bufferMinutes)
    }
  }
}
