import GearbusDatabase

/// Takes in what changes in auth: crews that part, and accounts that are erased.
struct AuthFollower: Sendable {
  let database: InventoryDatabase
  let auth: any AuthenticationService

  @Sendable func apply(_ change: Change, in transaction: Transaction) throws {
    guard [RemoveCrew.changeKind, EraseAccount.changeKind].contains(change.kind) else { return }
    try database.write(in: transaction, as: .service) { try apply(change, with: $0) }
  }

  private func apply(_ change: Change, with wiring: Wiring) throws {
    if change.kind == RemoveCrew.changeKind {
      let pair = change.id.split(separator: " ").map { Account.ID(String($0)) }
      for (borrower, mate) in zip(pair, pair.reversed()) {
        try wiring.bookingStore.remove(mate, fromCrewsOf: borrower)
      }
    } else {
      let account = Account.ID(change.id)
      try wiring.erasure.forget(account)
      for person in try wiring.personStore.all(withAccount: account) {
        try wiring.personHandlers.link(person.id, to: "")
      }
    }
  }

  /// Asks about every crew mate on a booking, when changes have been missed.
  func checkCrews() async throws {
    for (borrower, mate) in try await database.read({ try $0.bookingStore.crewPairs() }) {
      do {
        try await auth.call(FindCrewMate(of: borrower, mate: mate))
      } catch let error as ServiceError where error.status == .notFound {
        try await database.write { try $0.bookingStore.remove(mate, fromCrewsOf: borrower) }
      }
    }
  }
}
