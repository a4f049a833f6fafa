import GearbusBusClient
import GearbusContracts
import GearbusRules

// What a queued step will have done, so that the next one can build on it. Pieces move and are priced
// by the rules that the inventory calls. Clashes and room rules are judged when the step arrives.
extension Replica {
  /// Gives the reply that the room is expected to give. After an error the copy is of no more use.
  mutating func take(_ step: QueuedStep) throws -> [UInt8] {
    if let request = try step.request(CheckOut.self) {
      try request.validate()
      return try JSON.encode(checkOut(request, step.occasion))
    }
    if let request = try step.request(WalkUp.self) {
      try request.validate()
      return try JSON.encode(walkUp(request, step.occasion))
    }
    if let request = try step.request(CheckIn.self) {
      try request.validate()
      return try JSON.encode(checkIn(request, step.occasion))
    }
    if let request = try step.request(ReportDamage.self) {
      try request.validate()
      let id = try unit(tagged: request.tag, field: "tag").id
      units[id.description]?.reportDamage(request.condition, note: request.note)
    }
    return try JSON.encode(DeskResult(bookings: []))
  }

  private mutating func checkOut(_ request: CheckOut, _ occasion: Occasion) throws -> Booking {
    let shown = try bookings[request.id.description].orNotFound(
      "id", "names no open booking in the offline copy")
    let before = BookingRecord(shown)
    try before.require(.confirmed, .out, toBe: "checked out")
    let scans = try outgoing(request.tags)
    let facts = try facts(for: shown, and: scans.models(with: request.stock), at: occasion)
    var booking = before
    if request.add == true {
      try booking.addUnbooked(scans, stock: request.stock ?? [], given: facts)
    }
    if booking != before {
      try booking.settle(
        changing: before, asksForMore: true, by: user.role(in: shown.room), given: facts)
    }
    return try handOver(
      scans, stock: request.stock, signature: request.signature,
      in: begin(on: booking, occasion, facts), occasion)
  }

  private mutating func walkUp(_ request: WalkUp, _ occasion: Occasion) throws -> Booking {
    let person = try people[request.person.description].orNotFound(
      "person", "names nobody in the offline copy")
    let scans = try outgoing(request.tags)
    let facts = try facts(for: person, models: scans.models(with: request.stock), at: occasion)
    let role = user.role(in: person.room)
    var booking = BookingRecord(
      id: .init(QueuedStep.idPrefix + occasion.id), number: 0,
      during: try Period(walkUpUntil: request.to, in: facts.room, at: facts.now),
      notes: request.notes, madeBy: role, given: facts)
    try booking.addWalkUp(scans, stock: request.stock ?? [], given: facts)
    try booking.settle(changing: nil, asksForMore: true, by: role, given: facts)
    return try handOver(
      scans, stock: nil, signature: request.signature, in: begin(on: booking, occasion, facts),
      occasion)
  }

  private mutating func handOver(
    _ scans: [Scan], stock: [StockCount]?, signature: Signature?, in step: DeskStep,
    _ occasion: Occasion
  ) throws -> Booking {
    var booking = step.before
    try booking.handOver(
      scans, stock: stock, signature: signature, as: .init(QueuedStep.idPrefix + occasion.id),
      in: step)
    return try finish(step, on: booking)
  }

  /// Gear that stands on the counter is never refused. What is not out by the copy may have gone out
  /// at another desk, and is left for the room to judge.
  private mutating func checkIn(_ request: CheckIn, _ occasion: Occasion) throws -> DeskResult {
    let scanned = try scans(of: request.tags ?? []).map(\.unit)
    let back = scanned.isEmpty && request.stock == nil ? nil : Set(scanned.map(\.id))
    for damage in request.damage ?? [] {
      let id = try unit(tagged: damage.tag, field: "damage").id
      units[id.description]?.set(damage.condition, note: damage.note)
    }
    var result = DeskResult(bookings: [])
    let ids = ([request.booking] + scanned.map(\.booking)).compactMap(\.self).withoutRepeats
    for shown in ids.compactMap({ bookings[$0.description] }) {
      var booking = BookingRecord(shown)
      var step = begin(on: booking, occasion, try facts(for: shown, and: [], at: occasion))
      guard let pieces = try? booking.takeBack(back, stock: request.stock, in: &step) else {
        continue
      }
      result.bookings.append(try finish(step, on: booking))
      result.missing += booking.missing(
        fromCases: Set(pieces.compactMap(\.unit)), given: step.facts
      ) {
        units[$0.description]
      }
    }
    return result
  }

  private func begin(on booking: BookingRecord, _ occasion: Occasion, _ facts: BookingFacts)
    -> DeskStep
  {
    DeskStep(on: booking, by: occasion.author?.username, given: facts) {
      .init(QueuedStep.idPrefix + occasion.id)
    }
  }

  private mutating func finish(_ step: DeskStep, on moved: BookingRecord) throws -> Booking {
    var record = moved
    try record.finish(step)
    let facts = step.facts
    let booking = Booking(
      record, of: facts.person, in: facts.room, at: facts.now,
      atRisk: record.has(\.isWaiting) && bookings[record.id.description]?.atRisk == true
    ) { facts.models[$0]?.name ?? "" }
    keep(booking)
    return booking
  }
}
