import GearbusBusClient
import GearbusContracts
import GearbusRules

// What the rules need to know, as the copy has it.
extension Replica {
  func facts(for person: Person, models ids: [GearModel.ID], at occasion: Occasion) throws
    -> BookingFacts
  {
    try facts(for: person, models: ids, at: occasion) { models[$0.description] }
  }

  /// A booking can be newer than the rest of the copy, so it stands in for a person or a model that
  /// the copy lacks.
  func facts(for booking: Booking, and ids: [GearModel.ID], at occasion: Occasion) throws
    -> BookingFacts
  {
    let person =
      people[booking.person.description]
      ?? Person(
        id: booking.person, room: booking.room, name: booking.personName,
        renterType: booking.renterType, version: 0)
    return try facts(for: person, models: booking.lines.compactMap(\.model) + ids, at: occasion) {
      id in
      models[id.description]
        ?? booking.lines.first { $0.model == id }.map {
          GearModel(id: id, room: booking.room, name: $0.name, kind: $0.kind ?? .tagged, version: 0)
        }
    }
  }

  func unit(tagged tag: String, field: String) throws -> GearUnit {
    let key = tag.matchKey
    return try units.values.first { $0.tag.matchKey == key }.orNotFound(
      field, "\(tag.quoted) is not the tag of any unit in the offline copy")
  }

  func scans(of tags: [String]) throws -> [Scan] {
    try tags.enumerated().map {
      Scan(unit: try unit(tagged: $1, field: "tags[\($0)]"), field: "tags[\($0)]")
    }
  }

  /// Units that are to leave the shelf, and with each kit's case those in it that can.
  func outgoing(_ tags: [String]) throws -> [Scan] {
    let scanned = try scans(of: tags)
    for scan in scanned {
      try scan.requireOnShelf {
        "booking \(bookings[$0.description]?.number ?? 0) by the offline copy"
      }
    }
    let packed = Dictionary(grouping: units.values.filter { $0.packedIn != nil }, by: \.packedIn)
    return scanned.withPackedUnits {
      (packed[$0] ?? []).sorted { $0.tag.matchKey < $1.tag.matchKey }
    }
  }

  private func facts(
    for person: Person, models ids: [GearModel.ID], at occasion: Occasion,
    model: (GearModel.ID) -> GearModel?
  ) throws -> BookingFacts {
    let room = try rooms.first { $0.id == person.room }.orNotFound("person", "is of no known room")
    return BookingFacts(
      room: room, person: person, now: occasion.at ?? .now, models: ids, model: model
    ) { kit in
      units.values.contains { $0.model == kit }
    }
  }
}
