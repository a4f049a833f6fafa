import GearbusBusClient
import GearbusContracts
import GearbusRules

/// The room's books as the copy has them. Clashes, kept shares, draws and the stock of
/// consumables depend on what other desks have done, and are judged when the step arrives.
struct ReplicaLending: Lending {
  let copy: Replica
  let now: Timestamp
  /// That of the booking which a walk-up loan makes.
  var newID: Booking.ID = ""
  var objections = Objections.stopping
  /// False for a step that is in the queue already: its gear has left, whatever the rules say now.
  var appliesRules = true

  func booking(_ id: Booking.ID, version: Int?) throws -> BookingRecord {
    BookingRecord(
      try copy.bookings[id.description].orNotFound(
        "id", "names no open booking in the offline copy"))
  }

  func borrower(_ id: Person.ID) throws -> Person {
    try copy.people[id.description].orNotFound("person", "names nobody in the offline copy")
  }

  func outgoing(_ tag: String, field: String) throws -> Scan {
    let scan = Scan(
      unit: copy.withRepair(try copy.unit(tagged: tag, field: field), at: now), field: field)
    try scan.requireOnShelf {
      "booking \(copy.bookings[$0.description]?.number ?? 0) by the offline copy"
    }
    return scan
  }

  func packed(in kitCase: GearUnit.ID) -> [GearUnit] {
    copy.units.values.filter { $0.packedIn == kitCase }.map { copy.withRepair($0, at: now) }
      .sorted { $0.tag.matchKey < $1.tag.matchKey }
  }

  /// A booking can be newer than the rest of the copy, so it stands in for a person or a model that
  /// the copy lacks.
  func facts(for booking: BookingRecord, and models: [GearModel.ID]) throws -> BookingFacts {
    let shown = copy.bookings[booking.id.description]
    let person =
      copy.people[booking.person.description]
      ?? Person(
        id: booking.person, room: booking.room, name: shown?.personName ?? "",
        renterType: shown?.renterType,
        version: 0)
    return try facts(for: person, models: booking.models + models, lines: shown?.lines ?? [])
  }

  func facts(for person: Person, models: [GearModel.ID]) throws -> BookingFacts {
    try facts(for: person, models: models, lines: [])
  }

  func draft(during period: Period, notes: String?, given facts: BookingFacts) -> BookingRecord {
    BookingRecord(
      id: newID, number: 0, during: period, notes: notes, madeBy: copy.user.role(in: facts.room.id),
      given: facts)
  }

  func admit(
    _ booking: inout BookingRecord, as change: Loan.Change, override: String?,
    given facts: BookingFacts
  ) throws {
    let role = copy.user.role(in: booking.room)
    let old: BookingRecord? =
      switch change {
      case .none: booking
      case .amended(let old): old
      case .new, .passed: nil
      }
    let rulebook = Rulebook(
      on: booking, rules: (copy.rules ?? []).filter { $0.room == booking.room },
      trainings: copy.trainings ?? [],
      classes: copy.classes ?? [], given: facts)
    if appliesRules {
      let rules = RoomRules(
        for: booking, changing: old, atDesk: true, under: rulebook, given: facts)
      let others = copy.bookings.values.filter {
        $0.person == booking.person && $0.id != booking.id
      }
      .sorted { $0.number < $1.number }.map(BookingRecord.init)
      // A copy that has no classes yet cannot tell what they open, and leaves that to the room.
      let restrictions = copy.classes.map {
        RoomRules.Restrictions(
          on: booking, classes: $0.filter { $0.room == booking.room }, given: facts)
      }
      let demands = try rules.demandBreaches(others: others, restrictions: restrictions ?? .init())
      let breaches =
        switch change {
        case .none: try rules.standingBreaches(others: others)
        case .new, .amended: rules.timeBreaches() + demands
        case .passed: demands
        }
      try objections.raise(breaches, override: override, by: role)
    }
    if booking != old {
      try booking.settle(changing: old, asksForMore: true, by: role, under: rulebook, given: facts)
    }
  }

  func admit(_ booking: BookingRecord, after step: DeskStep, override: String?) {}

  private func facts(for person: Person, models ids: [GearModel.ID], lines: [Booking.Line]) throws
    -> BookingFacts
  {
    let room = try copy.rooms.first { $0.id == person.room }.orNotFound(
      "person", "is of no known room")
    let gear = GearLookup { id in
      copy.models[id.description]
        ?? lines.first { $0.model == id }.map {
          GearModel(id: id, room: room.id, name: $0.name, kind: $0.kind ?? .tagged, version: 0)
        }
    } unit: {
      copy.units[$0.description]
    }
    return try BookingFacts(room: room, person: person, now: now, models: ids, gear: gear) { kit in
      copy.units.values.contains { $0.model == kit }
    }
  }
}

extension Replica {
  func unit(tagged tag: String, field: String) throws -> GearUnit {
    let key = tag.matchKey
    return try units.values.first { $0.tag.matchKey == key }.orNotFound(
      field, "\(tag.quoted) is not the tag of any unit in the offline copy")
  }

  /// The unit with the repair that is under way then, whatever was when it was copied.
  func withRepair(_ unit: GearUnit, at now: Timestamp) -> GearUnit {
    var unit = unit
    unit.repair = repairs?.first {
      $0.unit == unit.id && $0.from <= now && now < $0.to ?? Period.never
    }
    return unit
  }

  /// The books as of a request's own time, if staff gave it one.
  func lending(for request: some InventoryRequest, in room: Room.ID?, at now: Timestamp) throws
    -> ReplicaLending
  {
    let time = try rooms.first { $0.id == room }.flatMap {
      try (request as? any BackdatableRequest)?.earlierTime(
        in: $0, by: user.role(in: $0.id), at: now)
    }
    return ReplicaLending(copy: self, now: time ?? now)
  }

  /// The room of the booking or the person that a request names.
  func room(of booking: Booking.ID?, or person: Person.ID? = nil) -> Room.ID? {
    bookings[booking?.description ?? ""]?.room ?? people[person?.description ?? ""]?.room
  }
}
