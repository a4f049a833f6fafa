import GearbusDatabase
import GearbusRules

/// The steps by which gear leaves the room.
struct CheckOutHandlers {
  let now: Timestamp
  let caller: RoomCaller
  let unitStore: UnitStore
  let personStore: PersonStore
  let bookingStore: BookingStore
  let presenter: BookingPresenter
  let factLoader: FactLoader
  let checks: BookingChecks
  let handOverWriter: HandOverWriter
  let recorder: StepRecorder
  let scans: Scans

  func prep(_ request: PrepBooking) throws -> Booking {
    var booking = try bookingStore.booking(request.id, for: caller)
    try booking.require(.confirmed, .out, toBe: "prepped")
    let step = try recorder.begin(on: booking)
    try booking.prep(scans.outgoing(of: request.tags), stock: request.stock, in: step)
    guard booking != step.before else { return try presenter.present(booking) }
    try checks.admit(booking, after: step, override: request.override)
    try recorder.finish(step, on: &booking, as: .prepped)
    return try presenter.present(booking)
  }

  func checkOut(_ request: CheckOut) throws -> Booking {
    let before = try bookingStore.booking(request.id, version: request.version, for: caller)
    var booking = before
    booking.reviveIfCollected(at: now)
    try booking.require(.confirmed, .out, toBe: "checked out")
    let units = try scans.outgoing(of: request.tags)
    let facts = try factLoader.facts(for: booking, and: units.models(with: request.stock))
    if request.add == true {
      try booking.addUnbooked(units, stock: request.stock ?? [], given: facts)
    }
    if booking != before {
      try checks.admit(
        &booking, replacing: before, override: request.override, atDesk: true, given: facts)
    } else {
      try checks.requireGoodStanding(for: booking, override: request.override, given: facts)
    }
    return try handOver(
      units, stock: request.stock, in: recorder.begin(on: booking, given: facts),
      signature: request.signature,
      collector: booking.collector(request.collectedBy), override: request.override)
  }

  func walkUp(_ request: WalkUp) throws -> Booking {
    let person = try personStore.borrower(request.person, field: "person", for: caller)
    let units = try scans.outgoing(of: request.tags)
    let facts = try factLoader.facts(for: person, models: units.models(with: request.stock))
    var booking = try checks.draft(
      during: Period(walkUpUntil: request.to, in: facts.room, at: now), notes: request.notes,
      given: facts)
    try booking.addWalkUp(units, stock: request.stock ?? [], given: facts)
    try checks.admit(
      &booking, replacing: nil, override: request.override, atDesk: true, given: facts)
    return try handOver(
      units, stock: nil, in: recorder.begin(on: booking, given: facts),
      signature: request.signature,
      collector: nil, override: request.override)
  }

  func swap(_ request: SwapUnit) throws -> Booking {
    let old = try unitStore.unit(tagged: request.tag, field: "tag")
    let new = try unitStore.unit(tagged: request.newTag, field: "newTag")
    guard let id = request.booking ?? old.booking else {
      throw ServiceError.invalid(field: "booking", "is needed, since \(old.tag) is not out")
    }
    guard new.model == old.model, new.id != old.id else {
      throw ServiceError.invalid(field: "newTag", "must be another unit of \(old.modelName.quoted)")
    }
    try scans.requireOnShelf(Scan(unit: new, field: "newTag"))
    var booking = try bookingStore.booking(id, field: "booking", for: caller)
    let step = try recorder.begin(on: booking)
    let signed = request.signature?.isEmpty == false ? HandOver.ID.unique(prefix: "hnd") : nil
    let wasOut = try booking.swap(old, for: new, handOver: signed, in: step)
    try checks.admit(booking, after: step, override: request.override)
    try recorder.finish(step, on: &booking, as: .swapped, note: "\(old.tag) → \(new.tag)")
    guard let signed, wasOut else { return try presenter.present(booking) }
    return try handOverWriter.write(
      booking, as: signed, kind: .out, tags: [new.tag], signature: request.signature)
  }

  private func handOver(
    _ units: [Scan], stock: [StockCount]?, in step: DeskStep, signature: Signature?,
    collector: Booking.Mate?, override: String?
  ) throws -> Booking {
    let id = HandOver.ID.unique(prefix: "hnd")
    var booking = step.before
    try booking.handOver(units, stock: stock, signature: signature, as: id, in: step)
    try checks.admit(booking, after: step, override: override)
    try recorder.finish(step, on: &booking, as: .out)
    return try handOverWriter.write(
      booking, as: id, kind: .out, tags: units.map(\.unit.tag), signature: signature,
      collector: collector)
  }
}
