import GearbusDatabase
import GearbusRules

/// An entry of the waiting list. Its JSON is on disk, so a field that is added has to be optional.
struct WaitlistRecord: Versioned, StoredRecord {
  static let noun = "waitlistEntry"

  var id: WaitlistEntry.ID
  var room: Room.ID
  /// Its place in the room's one line.
  var sequence: Int
  var person: Person.ID
  var wish: Wish
  /// The models that it asks for, and the parts of those that are kits.
  var models: [GearModel.ID]
  var notes: String?
  /// Whether somebody at the desk made it, so that its booking needs no approval.
  var isByDesk: Bool
  /// The rules that were settled when it was made.
  var waived: [String]
  /// What staff overrode then, and why.
  var override: String?
  var draw: Draw.ID?
  var joinedAt: Timestamp
  /// Waiting, booked, left or expired. What becomes of an offer is for its booking to tell.
  var status = WaitlistEntry.State.waiting
  var obstacle: Obstacle?
  var booking: Booking.ID?
  /// When time alone may next help it. The column is what counts.
  var due: Timestamp?
  var version = 0

  var value: WaitlistRecord { self }
}

extension WaitlistRecord {
  init(_ value: WaitlistRecord) { self = value }

  mutating func end(as status: WaitlistEntry.State) {
    self.status = status
    obstacle = nil
    due = nil
  }
}
