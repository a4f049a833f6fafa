import GearbusDatabase
import GearbusRules

/// Loads what the room's rules need to know about a booking's borrower, and asks them.
struct BorrowerRules {
  let modelAccess: ModelAccess
  let bookingStore: BookingStore
  let rulebookLoader: RulebookLoader

  func demandBreaches(of booking: BookingRecord, by rules: RoomRules, given facts: BookingFacts)
    throws -> [Breach]
  {
    try rules.demandBreaches(
      others: others(than: booking, for: rules, given: facts),
      restrictions: modelAccess.restrictions(on: booking, given: facts))
  }

  func standingBreaches(of booking: BookingRecord, atDesk: Bool, given facts: BookingFacts) throws
    -> [Breach]
  {
    let rules = RoomRules(
      for: booking, changing: booking, atDesk: atDesk,
      under: try rulebookLoader.rulebook(on: booking, given: facts), given: facts)
    return try rules.standingBreaches(others: others(than: booking, for: rules, given: facts))
  }

  /// What a booking that is only wished for would break, whether or not its gear is free. With
  /// `isAlone` the borrower's other bookings are left out.
  func breaches(ofWish booking: BookingRecord, isAlone: Bool, given facts: BookingFacts) throws
    -> [Breach]
  {
    let rules = RoomRules(
      for: booking, changing: nil, atDesk: false,
      under: try rulebookLoader.rulebook(on: booking, given: facts), given: facts)
    return try rules.timeBreaches()
      + rules.demandBreaches(
        others: isAlone ? [] : others(than: booking, for: rules, given: facts),
        restrictions: modelAccess.restrictions(on: booking, given: facts))
  }

  private func others(than booking: BookingRecord, for rules: RoomRules, given facts: BookingFacts)
    throws -> [BookingRecord]
  {
    guard rules.needsOtherBookings else { return [] }
    let person = booking.person
    let all =
      try bookingStore.openBookings(of: person)
      + (rules.pastThatCounts.map {
        try bookingStore.returned(by: person, after: min(booking.period.start, facts.now) - $0)
      } ?? [])
      + (facts.room.balanceLimit == nil ? [] : bookingStore.owing(by: person))
    var seen: Set = [booking.id]
    return all.filter { seen.insert($0.id).inserted }
  }
}
