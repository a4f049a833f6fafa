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

extension RoomRules.Restrictions {
  /// By all of a room's classes, each with its students, as an offline desk has them. The inventory
  /// asks its database the same, and `OfflineCopyTests` holds the two together.
  package init(on booking: BookingRecord, classes: [RoomClass], given facts: BookingFacts) {
    let person = facts.person
    let own = classes.filter { $0.has(person.id) }
    let access = ClassAccess(
      of: person.id, classes: own, during: booking.period, in: facts.room, at: facts.now)
    let granted = Set(own.filter { access.granting.contains($0.id) }.flatMap(\.models))
    let listed = Set(classes.flatMap(\.models))
    self.init()
    for model in booking.models.compactMap({ facts.models[$0] }) {
      if !model.renterTypes.isEmpty || listed.contains(model.id) { restricted.insert(model.id) }
      let isOpen =
        !restricted.contains(model.id) || model.renterTypes.contains { $0 == person.renterType }
      if !granted.contains(model.id), access.isConfined || !isOpen { closed.insert(model.id) }
    }
  }
}

extension RoomClass {
  /// Whether they take or teach it, for a class that was listed with its students.
  func has(_ person: Person.ID) -> Bool {
    instructors.contains(person) || included?.students?.contains(person) == true
  }

  /// From the start of its first day to the end of its last.
  package func period(in room: Room) -> Period {
    Period(
      start: firstDay.map { room.period(of: $0).start } ?? Timestamp(millisecondsSince1970: 0),
      end: lastDay.map { room.period(of: $0).end } ?? Period.never)
  }
}
