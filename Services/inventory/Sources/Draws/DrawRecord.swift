import GearbusCrypto
import GearbusDatabase
import GearbusRules

/// A draw as it is stored. A field that is added has to be optional.
struct DrawRecord: Versioned, StoredRecord {
  static let noun = "draw"

  var id: Draw.ID
  var room: Room.ID
  var name: String
  var period: Period
  var models: [GearModel.ID]
  var opensAt: Timestamp
  var closesAt: Timestamp
  var mostWishes: Int
  var seed: String
  /// Confirmed or cancelled.
  var outcome: Draw.State?
  var version = 0

  var value: DrawRecord { self }

  func status(at now: Timestamp) -> Draw.State {
    outcome ?? (now >= closesAt ? .closed : now >= opensAt ? .open : .scheduled)
  }

  /// People take their turns in the order of these.
  func ticket(of person: Person.ID) -> String { Digest.sha256(text: "\(seed):\(person)") }

  /// Throws `conflict` unless the status is one of these. `action` follows "cannot be".
  func require(_ allowed: Draw.State..., toBe action: String, at now: Timestamp) throws {
    let status = status(at: now)
    guard !allowed.contains(status) else { return }
    let state =
      switch status {
      case .scheduled: "not open before \(opensAt.dayAndMinute)"
      case .open: "open until \(closesAt.dayAndMinute), unless staff close it earlier"
      default: status.name
      }
    throw ServiceError(
      .conflict,
      "The draw \(name.quoted) cannot be \(action): it is \(state).",
      details: ["status": .string(status.name)])
  }
}

extension DrawRecord {
  init(_ value: DrawRecord) { self = value }
}

/// One person's wishes as they are stored. A field that is added has to be optional.
struct DrawEntryRecord: Versioned, StoredRecord {
  static let noun = "drawEntry"

  /// A wish with its alternatives, and what has become of it.
  struct Item: Codable, Equatable {
    var choices: [Wish]
    var adjustment: DrawAdjustment.Kind?
    var adjustmentReason: String?
    var choice: Int?
    var booking: Booking.ID?
    var waits: Bool?
    var reason: String?
  }

  var id: DrawEntry.ID
  var room: Room.ID
  var draw: Draw.ID
  var person: Person.ID
  var ticket: String
  var wishes: [Item] = []
  /// Once the draw is confirmed, so that it stays when somebody else is erased.
  var place: Int?
  var version = 0

  var value: DrawEntryRecord { self }
  var granted: Int { wishes.count { $0.choice != nil } }
}

extension DrawEntryRecord {
  init(_ value: DrawEntryRecord) { self = value }
}
