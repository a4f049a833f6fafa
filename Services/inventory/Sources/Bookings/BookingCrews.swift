import GearbusDatabase

// The crew mates whom borrowers have named on their bookings.
extension BookingStore {
  func crewPairs() throws -> [(borrower: Account.ID, mate: Account.ID)] {
    try transaction.rows(
      """
      SELECT DISTINCT people.account AS borrower, booking_crew.account AS mate FROM booking_crew
      JOIN bookings ON bookings.id = booking JOIN people ON people.id = person WHERE people.account IS NOT NULL
      """
    ) { try ($0["borrower"], $0["mate"]) }
  }

  func remove(_ mate: Account.ID, fromCrewsOf borrower: Account.ID) throws {
    try removeCrew(
      where: """
        account = \(mate) AND booking IN (
          SELECT bookings.id FROM bookings JOIN people ON people.id = person WHERE people.account = \(borrower))
        """)
  }

  func removeFromCrews(_ account: Account.ID) throws {
    try removeCrew(where: "account = \(account)")
  }

  /// `condition` is on the table `booking_crew`.
  private func removeCrew(where condition: SQL) throws {
    let places: [(Booking.ID, Account.ID)] = try transaction.rows(
      "SELECT * FROM booking_crew WHERE \(condition)"
    ) {
      try ($0["booking"], $0["account"])
    }
    for (id, account) in places {
      var booking = try find(id)
      booking.crew?.removeAll { $0.account == account }
      try save(&booking)
    }
  }
}
