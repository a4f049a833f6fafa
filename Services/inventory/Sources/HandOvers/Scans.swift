import GearbusDatabase
import GearbusRules

/// Finds what scanned codes mean.
struct Scans {
  let now: Timestamp
  let caller: RoomCaller
  let roomStore: RoomStore
  let unitStore: UnitStore
  let repairStore: RepairStore
  let personStore: PersonStore
  let bookingStore: BookingStore

  func lookUp(_ request: LookUp) throws -> LookUp.Reply {
    let unit = try unitStore.unit(tagged: request.code)
    let reply = try LookUp.Reply(
      unit: unit,
      person: personStore.person(
        numbered: request.code, in: roomStore.room(request.room ?? unit?.room).id)?.shown(
          to: caller))
    guard reply.unit != nil || reply.person != nil else {
      throw ServiceError(
        .notFound, field: "code",
        "\(request.code.quoted) is neither a unit's tag nor a person's number")
    }
    return reply
  }

  /// Units that are to leave the shelf, and with each kit's case those in it that can.
  func outgoing(of tags: [String]) throws -> [Scan] {
    let scanned = try unitStore.scans(of: tags)
    for scan in scanned { try requireOnShelf(scan) }
    let moment = Period(start: now, end: now + .milliseconds(1))
    return try scanned.withPackedUnits { kitCase in
      try unitStore.packed(in: kitCase).filter {
        try repairStore.repair(of: $0.id, during: moment) == nil
      }
    }
  }

  func requireOnShelf(_ scan: Scan) throws {
    try scan.requireOnShelf { id in
      let holder = try bookingStore.outline(of: id)
      return "booking \(holder.number) (\(try personStore.person(holder.person).name))"
    }
  }

  /// Sorts scanned units by the booking on which each is at a stage. A booking alone means all
  /// that is at the stage on it.
  func batches(
    tags: [String]?, booking named: Booking.ID?, stock: [StockCount]?, at stage: Booking.Stage
  ) throws -> [Batch] {
    var order: [Booking.ID] = named.map { [$0] } ?? []
    var units: [Booking.ID: Set<GearUnit.ID>] = [:]
    for scan in try unitStore.scans(of: tags) {
      let unit = scan.unit
      guard
        let id = try stage == .out
          ? unit.booking : unit.booking == nil ? bookingStore.booking(where: unit, is: stage) : nil
      else {
        let state =
          stage == .in ? "waiting to be shelved" : stage == .lost ? "lost on any booking" : "out"
        throw ServiceError(
          .conflict, field: scan.field,
          "\(unit.tag) is not \(state)\(stage == .out && unit.condition == .lost ? ": it is lost, so declare it found" : "")"
        )
      }
      guard named ?? id == id else {
        throw ServiceError(
          .conflict, field: scan.field,
          "\(unit.tag) is \(stage) on booking \(try bookingStore.outline(of: id).number), not on this one"
        )
      }
      if !order.contains(id) { order.append(id) }
      units[id, default: []].insert(unit.id)
    }
    guard stock == nil || order.count == 1 else {
      throw ServiceError.invalid(field: "stock", "needs the tags to be of one booking")
    }
    return try order.map { id in
      let booking = try bookingStore.booking(id, field: "booking", for: caller)
      guard booking.has({ $0 == stage }) else {
        throw ServiceError(
          .conflict,
          "Booking \(booking.number) has nothing that is \(stage): it is \(booking.status).",
          details: ["status": .string(booking.status.name)])
      }
      return Batch(booking: booking, units: units.isEmpty && stock == nil ? nil : units[id] ?? [])
    }
  }
}

/// What a request names on one booking.
struct Batch {
  var booking: BookingRecord
  /// Nil for everything that is at the stage.
  var units: Set<GearUnit.ID>?
}
