import GearbusDatabase
import GearbusRules

/// A booking that was refused for lack of one model.
struct Refusal: Sendable {
  private let row: SQL

  init(of booking: BookingRecord, model: GearModel.ID, short: Int, in room: Room) {
    row =
      "\(room.id), \(booking.period.start.in(room.zone).day), \(model), \(booking.person), \(short)"
  }

  @Sendable func save(in transaction: Transaction) throws {
    try transaction.run("INSERT INTO refusals VALUES (\(row)) ON CONFLICT DO NOTHING")
  }
}

/// The demand that a write turned away, to be noted once that write has been undone.
final class RefusalLog: Sendable {
  private let stored = Locked<Refusal?>(nil)

  var latest: Refusal? {
    get { stored.value }
    set { stored.withLock { $0 = newValue } }
  }
}
