import Foundation
import GearbusDatabase

/// A half-open span of time: it holds its start and not its end.
struct Period: Hashable, Codable {
  /// The end of an open-ended period.
  static let never = Timestamp(millisecondsSince1970: .max)

  var start: Timestamp
  var end: Timestamp

  var closedEnd: Timestamp? { end == Self.never ? nil : end }
  var isEmpty: Bool { start >= end }

  func overlaps(_ other: Period) -> Bool { start < other.end && other.start < end }
  func contains(_ other: Period) -> Bool { start <= other.start && other.end <= end }
  func clipped(to other: Period) -> Period {
    Period(start: max(start, other.start), end: min(end, other.end))
  }

  /// Its length on the room's clock, which a clock change neither adds to nor takes from.
  func clockLength(in zone: TimeZone) -> Duration {
    .milliseconds(end.in(zone).wallClock - start.in(zone).wallClock)
  }

  /// "from 2031-03-08 10:00 to 2031-03-11 10:00", on the room's clock.
  func words(in zone: TimeZone) -> String {
    "from \(start.in(zone).dayAndMinute) "
      + (closedEnd.map { "to \($0.in(zone).dayAndMinute)" } ?? "on")
  }
}

extension Period {
  /// The period that a request means. An end that it leaves out is taken from `old`.
  init(from: RoomTime?, to: PeriodEnd?, in room: Room, changing old: Period? = nil) throws {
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
