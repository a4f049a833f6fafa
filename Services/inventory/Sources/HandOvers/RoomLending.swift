import GearbusDatabase
import GearbusRules

/// The room's books, as a hand-over or its preview asks them.
struct RoomLending: Lending {
  let now: Timestamp
  let caller: RoomCaller
  let personStore: PersonStore
  let bookingStore: BookingStore
  let factLoader: FactLoader
  let checks: BookingChecks
  let scans: Scans

  var objections: Objections { checks.objections }

  func booking(_ id: Booking.ID, version: Int?) throws -> BookingRecord {
    try bookingStore.booking(id, version: version, for: caller)
  }

  func borrower(_ id: Person.ID) throws -> Person {
    try personStore.borrower(id, field: "person", for: caller)
  }

  func outgoing(_ tag: String, field: String) throws -> Scan {
    try scans.outgoing(tag, field: field)
  }

  func packed(in kitCase: GearUnit.ID) throws -> [GearUnit] { try scans.packed(in: kitCase) }

  func facts(for booking: BookingRecord, and models: [GearModel.ID]) throws -> BookingFacts {
    try factLoader.facts(for: booking, and: models)
  }

  func facts(for person: Person, models: [GearModel.ID]) throws -> BookingFacts {
    try factLoader.facts(for: person, models: models)
  }

  func draft(during period: Period, notes: String?, given facts: BookingFacts) throws
    -> BookingRecord
  {
    try checks.draft(during: period, notes: notes, given: facts)
  }

  func admit(
    _ booking: inout BookingRecord, as change: Loan.Change, override: String?,
    given facts: BookingFacts
  ) throws {
    switch change {
    case .none: try checks.requireGoodStanding(for: booking, override: override, given: facts)
    case .new:
      try checks.admit(&booking, replacing: nil, override: override, atDesk: true, given: facts)
    case .amended(let old):
      try checks.admit(&booking, replacing: old, override: override, atDesk: true, given: facts)
    case .passed(let old):
      try checks.admitPassed(&booking, from: old, override: override, given: facts)
    }
  }

  func admit(_ booking: BookingRecord, after step: DeskStep, override: String?) throws {
    try checks.admit(booking, after: step, override: override)
  }
}
