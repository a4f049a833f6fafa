import GearbusDatabase
import GearbusRules

/// The shares of pools that are kept for classes. What a class has booked comes out of its share.
struct KeptShares {
  struct Share {
    let rule: LoanRule
    let term: Period
    /// Those of the class's students and instructors.
    let bookings: Set<Booking.ID>
  }

  let transaction: Transaction
  let classStore: ClassStore

  /// Those of these rules' shares that are kept from somebody, by model.
  func shares(_ rules: [LoanRule], from person: Person.ID?, in room: Room, during period: Period)
    throws -> [GearModel.ID: [Share]]
  {
    let keeping = rules.filter { $0.kept != nil }
    guard !keeping.isEmpty else { return [:] }
    let own = try person.map(classStore.classes)?.map(\.id) ?? []
    var shares: [GearModel.ID: [Share]] = [:]
    for rule in keeping {
      guard let model = rule.model, let id = rule.forClass, !own.contains(id),
        case let group = try classStore.find(id), !group.archived,
        group.period(in: room).overlaps(period)
      else { continue }
      let bookings: [Booking.ID] = try transaction.rows(
        """
        SELECT id FROM bookings WHERE person IN (SELECT person FROM class_people WHERE class = \(id))
        AND (status = 'out' OR ends > \(period.start - .minutes(room.bufferMinutes)))
        """
      ) { try $0["id"] }
      shares[model, default: []].append(
        Share(rule: rule, term: group.period(in: room), bookings: Set(bookings)))
    }
    return shares
  }
}

extension [KeptShares.Share] {
  /// How many of a pool are neither claimed nor kept, at the fullest moment of a period.
  func left(of schedule: Schedule, during period: Period) -> Int {
    let claims = schedule.claims(during: period)
    // Only a claim's start or end, or the start of a term, can make it fuller.
    let moments = Set(
      [period.start] + claims.flatMap { [$0.period.start, $0.period.end] } + map(\.term.start))
    let taken = moments.filter { period.start <= $0 && $0 < period.end }.map { moment in
      let present = claims.filter { $0.period.start <= moment && moment < $0.period.end }
      return reduce(present.map(\.quantity).reduce(0, +)) { sum, share in
        guard share.term.start <= moment, moment < share.term.end else { return sum }
        let used = present.filter { $0.booking.map(share.bookings.contains) == true }.map(
          \.quantity
        ).reduce(0, +)
        return sum + Swift.max(0, (share.rule.kept ?? 0) - used)
      }
    }
    return schedule.pool.size - (taken.max() ?? 0)
  }
}
