import GearbusDatabase
import GearbusRules

/// Loads what the rules need to know about a booking.
struct FactLoader {
  let now: Timestamp
  let gear: GearLookup
  let roomStore: RoomStore
  let modelStore: ModelStore
  let unitStore: UnitStore
  let personStore: PersonStore

  /// `models` are those that the step names besides the booking's own.
  func facts(for booking: BookingRecord, and models: [GearModel.ID] = []) throws -> BookingFacts {
    try facts(for: personStore.person(booking.person), models: booking.models + models)
  }

  func facts(for person: Person, models: [GearModel.ID]) throws -> BookingFacts {
    try modelStore.preload(models)
    return try BookingFacts(
      room: roomStore.room(person.room), person: person, now: now, models: models,
      gear: gear, hasCases: modelStore.hasUnits)
  }

  /// For each line, the units that it pins.
  func pins(of lines: [LineRequest]) throws -> [[Scan]] {
    try lines.enumerated().map { try unitStore.scans(of: $1.tags, field: "lines[\($0)].tags") }
  }
}
