import Foundation
import GearbusContracts
import GearbusMessaging

/// What a hand-over asks of the room's books. The inventory answers from its database, and an offline
/// desk from its copy. Everything from a request to the gear being out is the same for both.
package protocol Lending {
  var now: Timestamp { get }
  var objections: Objections { get }

  func booking(_ id: Booking.ID, version: Int?) throws -> BookingRecord
  /// Somebody who may be lent to.
  func borrower(_ id: Person.ID) throws -> Person
  /// A unit that is on the shelf and fit to lend.
  func outgoing(_ tag: String, field: String) throws -> Scan
  /// By tag.
  func packed(in kitCase: GearUnit.ID) throws -> [GearUnit]
  func facts(for booking: BookingRecord, and models: [GearModel.ID]) throws -> BookingFacts
  func facts(for person: Person, models: [GearModel.ID]) throws -> BookingFacts
  func draft(during period: Period, notes: String?, given facts: BookingFacts) throws
    -> BookingRecord

  /// Checks a booking as it is to be handed over, and prices it.
  func admit(
    _ booking: inout BookingRecord, as change: Loan.Change, override: String?,
    given facts: BookingFacts) throws
  /// Checks the units that a step has chosen.
  func admit(_ booking: BookingRecord, after step: DeskStep, override: String?) throws
}

/// A booking that has a place for all that was scanned, and is ready to be handed over.
package struct Loan {
  /// How the booking came to be as it is.
  package enum Change {
    case none
    case new
    case amended(BookingRecord)
    /// It has the gear of a loan that is out, and so takes nothing from the shelves.
    case passed(from: BookingRecord)
  }

  package let booking: BookingRecord
  package let change: Change
  package let facts: BookingFacts
  package let scans: [Scan]
  let override: String?
  var stock: [StockCount]?
  /// The crew mate who signs in the borrower's place.
  package var collector: Booking.Mate?
  /// See `CheckOutPreview.unscanned`.
  var unscanned: [GearModel.ID] = []

  package func require(_ signature: Signature?) throws {
    guard signature?.isEmpty == false || !facts.room.signatures else {
      throw ServiceError.invalid(
        field: signature == nil ? "signature" : "signature.strokes",
        "is \(signature == nil ? "missing" : "empty"): the borrower has to sign")
    }
  }
}

extension Lending {
  package func loan(for request: CheckOut) throws -> Loan {
    let before = try booking(request.id, version: request.version)
    var booking = before
    booking.reviveIfCollected(at: now)
    try objections.attempt { try booking.require(.confirmed, .out, toBe: "checked out") }
    let scans = try outgoing(request.tags)
    let facts = try facts(for: booking, and: scans.models(with: request.stock))
    for (index, substitute) in (request.substitutes ?? []).enumerated() {
      try objections.attempt {
        try booking.substitute(
          substitute, field: "substitutes[\(index)]", among: scans, given: facts)
      }
    }
    let unscanned = booking.unscanned(after: scans)
    if request.add != true {
      var trial = booking
      try trial.place(scans, as: .out, objections: objections) { _ in }
    }
    try booking.addUnbooked(
      scans, stock: request.add == true ? request.stock ?? [] : [], given: facts)
    let change = booking == before ? Loan.Change.none : .amended(before)
    try admit(&booking, as: change, override: request.override, given: facts)
    return Loan(
      booking: booking, change: change, facts: facts, scans: scans, override: request.override,
      stock: request.stock,
      collector: try objections.attempt { try booking.collector(request.collectedBy) } ?? nil,
      unscanned: unscanned)
  }

  package func loan(for request: WalkUp) throws -> Loan {
    let person = try borrower(request.person)
    let scans = try outgoing(request.tags)
    let facts = try facts(for: person, models: scans.models(with: request.stock))
    var booking = try draft(
      during: Period(
        walkUpUntil: request.to, in: facts.room, at: now, shownAt: request.occasion?.shownAt),
      notes: request.notes, given: facts)
    try objections.attempt {
      try booking.addWalkUp(scans, stock: request.stock ?? [], given: facts)
    }
    try admit(&booking, as: .new, override: request.override, given: facts)
    return Loan(
      booking: booking, change: .new, facts: facts, scans: scans, override: request.override)
  }

  package func loan(for request: PassLoan) throws -> Loan {
    let old = try booking(request.id, version: request.version)
    try old.require(.out, toBe: "passed on")
    guard !old.isOverdue(at: now) else {
      throw ServiceError(
        .conflict, "Booking \(old.number) is overdue. Extend it, and then pass it on.")
    }
    guard !old.has(\.isWaiting) else {
      throw ServiceError(
        .conflict,
        "Booking \(old.number) still holds what was not collected. Release the rest, and then pass it on."
      )
    }
    let person = try borrower(request.person)
    guard person.room == old.room, person.id != old.person else {
      throw ServiceError.invalid(field: "person", "must be another borrower of the loan's room")
    }
    let facts = try facts(for: person, models: old.models)
    var booking = try draft(
      during: Period(
        walkUpUntil: old.period.closedEnd.map { .at(RoomTime($0)) } ?? .open, in: facts.room,
        at: now,
        shownAt: request.occasion?.shownAt), notes: nil, given: facts)
    booking.takeOver(from: old, given: facts)
    try admit(&booking, as: .passed(from: old), override: request.override, given: facts)
    let units = try booking.lines.flatMap(\.pieces).compactMap(\.unit).compactMap(facts.gear.unit)
    return Loan(
      booking: booking, change: .passed(from: old), facts: facts,
      scans: units.map { Scan(unit: $0, field: "id") }, override: request.override)
  }

  /// The loan's booking with its gear out.
  package func handOver(_ loan: Loan, as id: HandOver.ID, in step: DeskStep) throws -> BookingRecord
  {
    var booking = loan.booking
    try booking.handOver(loan.scans, stock: loan.stock, as: id, in: step)
    if case .passed = loan.change {
      booking.takenOverIn = id
      return booking
    }
    try admit(booking, after: step, override: loan.override)
    return booking
  }

  /// All of a hand-over but its signature and its saving. The `objections` have to be collecting.
  package func preview(_ request: PreviewCheckOut) throws -> CheckOutPreview {
    let tags = request.tags ?? []
    let loan = try objections.attempt {
      switch (request.id, request.person) {
      case (let id?, let person?):
        try self.loan(for: PassLoan(id: id, person: person, override: request.override))
      case (let id?, nil):
        try self.loan(
          for: CheckOut(
            id: id, tags: tags, stock: request.stock, collectedBy: request.collectedBy,
            add: request.add,
            substitutes: request.substitutes, override: request.override))
      case (nil, let person):
        try self.loan(
          for: WalkUp(
            person: person ?? "", to: request.to ?? .open, tags: tags, stock: request.stock,
            override: request.override))
      }
    }
    if let loan {
      let step = DeskStep(on: loan.booking, by: nil, given: loan.facts) { "" }
      try objections.attempt { try handOver(loan, as: "", in: step) }
    }
    return CheckOutPreview(
      total: loan?.booking.bill.total ?? 0, deposit: loan?.booking.bill.deposit ?? 0,
      problems: objections.problems(tags: tags, scans: loan?.scans ?? []),
      quote: loan.map { Quote($0.booking, given: $0.facts) }, unscanned: loan?.unscanned)
  }

  /// Units that are to leave the shelf, and with each kit's case those in it that can.
  package func outgoing(_ tags: [String]) throws -> [Scan] {
    try tags.enumerated().compactMap { index, tag in
      try objections.attempt { try outgoing(tag, field: "tags[\(index)]") }
    }.withPackedUnits(packed)
  }
}
