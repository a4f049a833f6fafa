import Foundation
import GearbusInk
import GearbusServiceHost
import GearbusTestSupport

/// What the stubbed inventory starts with.
enum Sample {
  static let now = TestClock().now()
  static let strokes = [[InkPoint(x: 0, y: 0), InkPoint(x: 90, y: 30)]]
  static let note = ShareContent(kind: .text, text: "Call time is 7:00.")

  static let room = Room(
    id: "rom_a", name: "Sample room", timeZone: "UTC", currency: .dollar, terms: "Bring it back.",
    version: 1)
  static let otherRoom = Room(
    id: "rom_b", name: "Other room", timeZone: "UTC", currency: .dollar, terms: "", version: 1)

  /// Has the account of `SharingFixture.member`.
  static let person = Person(
    id: "per_a", room: room.id, name: "Sample Student", email: "student@example.edu",
    account: "member", version: 1)

  static let model = GearModel(id: "mod_a", room: room.id, name: "Camera", version: 1)

  static let booking = Booking(
    id: "bkg_a", room: room.id, number: 7, person: person.id, personName: person.name,
    status: .confirmed, from: now + .hours(1), to: now + .days(3), notes: "Bring a case",
    lines: [
      .init(
        id: 1, model: model.id, name: model.name, quantity: 2, pieces: [.init(quantity: 2)],
        amount: 4000)
    ], chargedDays: 3, currency: .dollar, total: 4000, version: 1)

  static let handOver = HandOver(
    id: "hnd_a", sequence: 1, at: now, staff: "desk", room: room, person: person, booking: booking,
    tags: [], signature: Signature(strokes: strokes))

  static let problem = ProblemReport(
    id: "prb_a", room: room.id, booking: booking.id, number: booking.number, person: person.id,
    personName: person.name, tag: "A", note: "The door is loose.\nIt {name} rattles.",
    reportedAt: now, version: 1)

  static func unit(_ tag: String, in place: String? = nil, _ condition: GearUnit.Condition = .ok)
    -> GearUnit
  {
    GearUnit(
      id: .init("unt_\(tag)"), room: room.id, tag: tag, model: model.id, modelName: model.name,
      location: place, condition: condition, version: 1)
  }
}
