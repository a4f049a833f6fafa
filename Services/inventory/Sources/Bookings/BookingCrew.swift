import GearbusDatabase

/// Crew mates on bookings. Auth knows who is whose crew; the inventory, what each may do here.
struct BookingCrew: Sendable {
  let database: Database
  let auth: any AuthenticationService

  func name(_ request: NameCrewMate, _ call: Call) async throws -> Booking {
    let borrower = try await database.look(for: call) {
      try $0.person($0.booking(request.id).person)
    }
    var mate: Booking.Mate?
    if let may = request.may {
      guard let account = borrower.account else {
        throw ServiceError(.conflict, "\(borrower.name) has no account, and so no crew.")
      }
      let name = try await auth.call(FindCrewMate(of: account, mate: request.mate)).name
      mate = Booking.Mate(account: request.mate, name: name, may: may)
    }
    return try await database.perform(for: call) { [mate] ledger in
      var booking = try ledger.booking(request.id)
      let crew =
        (booking.crew ?? []).filter { $0.account != request.mate } + [mate].compactMap(\.self)
      try Check.count(crew, 0...NameCrewMate.limit, field: "mate")
      booking.crew = crew
      try ledger.record(
        .changed, on: booking, note: "\(request.mate) may \(mate?.may.name ?? "no longer see") it")
      try ledger.save(&booking)
      return try ledger.present(booking)
    }
  }

  /// Takes in one of auth's changes.
  static func apply(_ change: Change, in transaction: Transaction) throws {
    let ledger = Ledger(transaction)
    if change.kind == RemoveCrew.changeKind {
      let pair = change.id.split(separator: " ").map { Account.ID(String($0)) }
      for (borrower, mate) in zip(pair, pair.reversed()) { try ledger.part(borrower, from: mate) }
    } else if change.kind == EraseAccount.changeKind {
      let account = Account.ID(change.id)
      try ledger.forget(account)
      for person in try ledger.all(Person.self, where: "account = \(account)") {
        _ = try ledger.updatePerson(UpdatePerson(id: person.id, account: ""))
      }
    }
  }

  /// Asks about every pair, when changes have been missed.
  func checkAll() async throws {
    let pairs: [(Account.ID, Account.ID)] = try await database.read {
      try $0.rows(
        """
        SELECT DISTINCT people.account AS borrower, booking_crew.account AS mate FROM booking_crew
        JOIN bookings ON bookings.id = booking JOIN people ON people.id = person WHERE people.account IS NOT NULL
        """
      ) { try ($0["borrower"], $0["mate"]) }
    }
    for (borrower, mate) in pairs {
      do {
        try await auth.call(FindCrewMate(of: borrower, mate: mate))
      } catch let error as ServiceError where error.status == .notFound {
        try await database.write { try Ledger($0).part(borrower, from: mate) }
      }
    }
  }
}

extension Ledger {
  fileprivate func part(_ borrower: Account.ID, from mate: Account.ID) throws {
    try removeCrew(
      where: """
        account = \(mate) AND booking IN (
          SELECT bookings.id FROM bookings JOIN people ON people.id = person WHERE people.account = \(borrower))
        """)
  }

  /// `condition` is on the table `booking_crew`.
  func removeCrew(where condition: SQL) throws {
    let places: [(Booking.ID, Account.ID)] = try transaction.rows(
      "SELECT * FROM booking_crew WHERE \(condition)"
    ) {
      try ($0["booking"], $0["account"])
    }
    for (id, account) in places {
      var booking = try find(BookingRecord.self, id)
      booking.crew?.removeAll { $0.account == account }
      try save(&booking)
    }
  }

  /// The mate who may sign for a booking in its borrower's place.
  func collector(_ account: Account.ID?, of booking: BookingRecord) throws -> Booking.Mate? {
    guard let account else { return nil }
    guard let mate = booking.crew?.first(where: { $0.account == account && $0.may == .collect })
    else {
      throw ServiceError(
        .conflict, field: "collectedBy",
        "is not somebody whom the borrower has named to collect booking \(booking.number)")
    }
    return mate
  }
}
