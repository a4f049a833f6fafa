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

  /// Looks up the models that have these ids, and their parts. An id that names none is left out.
  package init(
    room: Room, person: Person, now: Timestamp, models ids: [GearModel.ID],
    model: (GearModel.ID) throws -> GearModel?, hasCases: (GearModel.ID) throws -> Bool
  ) rethrows {
    let named = try ids.withoutRepeats.compactMap(model)
    let parts = try named.flatMap(\.contents).map(\.model).withoutRepeats.compactMap(model)
    self.room = room
    self.person = person
    self.now = now
    models = Dictionary((named + parts).map { ($0.id, $0) }) { first, _ in first }
    kitsWithCases = try Set(named.filter { try $0.kind == .kit && hasCases($0.id) }.map(\.id))
  }

  /// A model of this room. `field` is where the request named it.
  package func model(_ id: GearModel.ID, field: String) throws -> GearModel {
    try (models[id]?.room == room.id ? models[id] : nil).orNotFound(
      field, "names no model of this room")
  }

  package func name(of line: BookingRecord.Line) -> String {
    line.model.flatMap { models[$0]?.name } ?? line.text ?? ""
  }

  /// "CAM-001 (Camera)" or "3 × Cable".
  package func describe(_ piece: BookingRecord.Piece, on line: BookingRecord.Line) -> String {
    piece.tag.map { "\($0) (\(name(of: line)))" } ?? "\(piece.quantity) × \(name(of: line))"
  }
}
