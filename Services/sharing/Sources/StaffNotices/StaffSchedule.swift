import Foundation
import GearbusServiceHost

/// When a room's staff are sent their notices.
enum StaffSchedule: Codable, Equatable, Sendable {
  case off
  case atOnce
  case daily(hour: Int)

  /// The first time after this one at which a mail may go. Nil if none ever may.
  func firstMail(after time: Timestamp, in zone: TimeZone) -> Timestamp? {
    switch self {
    case .off: nil
    case .atOnce: time
    case .daily(let hour):
      (0...2).lazy.compactMap { days in
        let day = time.in(zone).day.adding(days: days)
        // A clock change can skip the hour.
        return RoomTime(day, hour: hour).moment(in: zone)
          ?? RoomTime(day, hour: hour + 1).moment(in: zone)
      }.first { $0 > time }
    }
  }
}
