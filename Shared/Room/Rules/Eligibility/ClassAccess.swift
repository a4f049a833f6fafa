import Foundation
import GearbusContracts
import GearbusMessaging

/// What somebody's classes mean for the gear that they may take.
package struct ClassAccess {
  /// The classes whose models are open to them.
  package let granting: [RoomClass.ID]
  /// Whether a class keeps them to those models alone.
  package let isConfined: Bool

  /// For a period, or with nil for some time from now on. `classes` are those that the person takes
  /// or teaches.
  package init(
    of person: Person.ID?, classes: [RoomClass], during period: Period?, in room: Room,
    at now: Timestamp
  ) {
    let first = (period?.start ?? now).in(room.zone).day
    let last = period.map { period in (period.end - .milliseconds(1)).in(room.zone).day } ?? first
    granting = classes.filter {
      $0.lastDay ?? last >= last && (period == nil || $0.firstDay ?? first <= first)
    }.map(\.id)
    isConfined = classes.contains { group in
      group.exclusive && group.firstDay ?? first <= first && group.lastDay ?? first >= first
        && !group.instructors.contains { $0 == person }
    }
  }
}
