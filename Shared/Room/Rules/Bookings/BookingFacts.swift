import GearbusContracts
import GearbusMessaging

/// What the rules need to know besides the booking itself. The inventory loads it from its
/// database, and an offline desk from its copy.
package struct BookingFacts {
  package let room: Room
  package let person: Person
  /// Every model that the booking or the request names, and the parts of those that are kits.
  package let models: [GearModel.ID: GearModel]
  /// Those of the kits that have tagged cases.
  package let kitsWithCases: Set<GearModel.ID>
  /// When the step happens. For a step that waited in a queue, that is in the past.
  package let now: Timestamp
  package let gear: GearLookup

  /// Looks up the models that have these ids, and their parts. An id that names none is left out.
  package init(
    room: Room, person: Person, now: Timestamp, models ids: [GearModel.ID],
    gear: GearLookup, hasCases: (GearModel.ID) throws -> Bool
  ) throws {
    let named = try ids.withoutRepeats.compactMap(gear.model)
    let parts = try named.flatMap(\.contents).map(\.model).withoutRepeats.compactMap(gear.model)
    self.room = room
    self.person = person
    self.now = now
    self.gear = gear
    models = Dictionary((named + parts).map { ($0.id, $0) }) { first, _ in first }
    kitsWithCases = try Set(named.filter { try $0.kind == .kit && hasCases($0.id) }.map(\.id))
  }

  /// A model of this room. `field` is where the request named it.
  package func model(_ id: GearModel.ID, field: String) throws -> GearModel {
    try (models[id]?.room == room.id ? models[id] : nil).orNotFound(
      field, "names no model of this room")
  }

  /// The same, for a model that is to be added to a booking.
  func bookable(_ id: GearModel.ID, field: String) throws -> GearModel {
    let model = try model(id, field: field)
    guard !model.archived else {
      throw ServiceError(.conflict, field: field, "\(model.name.quoted) is archived")
    }
    return model
  }

  /// What this borrower pays for a model today.
  func rates(of model: GearModel) -> Rates {
    Rates(of: model, priceClass: person.priceClass, in: room)
  }

  package func name(of line: BookingRecord.Line) -> String {
    line.model.flatMap { models[$0]?.name } ?? line.text ?? ""
  }

  /// "CAM-001 (Camera)" or "3 × Cable".
  package func describe(_ piece: BookingRecord.Piece, on line: BookingRecord.Line) -> String {
    piece.tag.map { "\($0) (\(name(of: line)))" } ?? "\(piece.quantity) × \(name(of: line))"
  }
}
