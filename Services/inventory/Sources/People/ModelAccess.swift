import GearbusDatabase

// Who may take which model. One condition on the table `models` serves lists and bookings alike.
extension Ledger {
  /// The models that neither a renter type nor a class keeps for some people.
  static let unrestrictedModels: SQL =
    "renter_types = '' AND NOT EXISTS (SELECT 1 FROM class_models WHERE class_models.model = models.id)"

  /// The models that somebody may take for a period, or with nil at some time from now on.
  func modelsOpen(to person: Person?, in room: Room, during period: Period?) throws -> SQL {
    let first = (period?.start ?? now).in(room.zone).day
    let last = period.map { period in (period.end - .milliseconds(1)).in(room.zone).day } ?? first
    let classes = try person.map { try self.classes(of: $0.id) } ?? []
    let granting = classes.filter {
      $0.lastDay ?? last >= last && (period == nil || $0.firstDay ?? first <= first)
    }
    let granted: SQL =
      "models.id IN (SELECT model FROM class_models WHERE \(.oneOf("class", granting.map(\.id))))"
    let isConfined = classes.contains { group in
      group.exclusive && group.firstDay ?? first <= first && group.lastDay ?? first >= first
        && !group.instructors.contains { $0 == person?.id }
    }
    guard !isConfined else { return granted }
    let named: SQL =
      person?.renterType.map { .contains("renter_types", GearModel.renterTypeKey($0)) } ?? "1 = 0"
    return "(\(Self.unrestrictedModels)) OR \(named) OR \(granted)"
  }

  /// Nil for those at the desk, who see every model.
  func modelsOpenToCaller(in room: Room, during period: Period?) throws -> SQL? {
    try worksDesk
      ? nil
      : modelsOpen(to: person(withAccount: caller?.user?.id, in: room.id), in: room, during: period)
  }
}
