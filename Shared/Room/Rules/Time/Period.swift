import Foundation
import GearbusContracts
import GearbusMessaging

/// A half-open span of time: it holds its start and not its end.
package struct Period: Hashable, Codable, Sendable {
  /// The end of an open-ended period.
  package static let never = Timestamp(millisecondsSince1970: .max)

  package var start: Timestamp
  package var end: Timestamp

  package init(start: Timestamp, end: Timestamp) {
    self.start = start
    self.end = end
  }

  package var closedEnd: Timestamp? { end == Self.never ? nil : end }
  package var isEmpty: Bool { start >= end }

  package func overlaps(_ other: Period) -> Bool { start < other.end && other.start < end }
  package func contains(_ other: Period) -> Bool { start <= other.start && other.end <= end }
  package func clipped(to other: Period) -> Period {
    Period(start: max(start, other.start), end: min(end, other.end))
  }

  /// Its length on the room's clock, which a clock change neither adds to nor takes from.
  package func clockLength(in zone: TimeZone) -> Duration {
    .milliseconds(end.in(zone).wallClock - start.in(zone).wallClock)
  }

  /// "from 2031-03-08 10:00 to 2031-03-11 10:00", on the room's clock.
  package func words(in zone: TimeZone) -> String {
    "from \(start.in(zone).dayAndMinute) "
      + (closedEnd.map { "to \($0.in(zone).dayAndMinute)" } ?? "on")
  }
}

extension Period {
  /// The period that a request means. An end that it leaves out is taken from `old`.
  package init(from: RoomTime?, to: PeriodEnd?, in room: Room, changing old: Period? = nil) throws {
    start = try from.map { try room.moment($0, field: "from") } ?? old?.start ?? .placeholder
    end =
      switch to {
      case .at(let time): try room.moment(time, field: "to")
      case .open: Self.never
      case nil: old?.end ?? Self.never
      }
    guard isEmpty else { return }
    throw ServiceError.invalid(
      field: to == nil ? "from" : "to",
      "must be \(to == nil ? "before `to`" : "after `from`"), but the period runs \(words(in: room.zone))"
    )
  }
}

extension Period {
  /// Started days by the room's clock, so that a clock change neither adds nor drops one.
  /// Open-ended custody has none.
  package func startedDays(in zone: TimeZone, without free: Duration = .zero) -> Int {
    guard closedEnd != nil else { return 0 }
    return max(1, Int(((clockLength(in: zone) - free) / .days(1)).rounded(.up)))
  }
}

extension Timestamp {
  package var roundedUpToMinute: Timestamp {
    Timestamp(millisecondsSince1970: (millisecondsSince1970 + 59_999) / 60_000 * 60_000)
  }
}
