import GearbusDatabase
import GearbusRules

/// The bookings whose time has run out since the last write, as the next write will record them. A
/// read goes by these, so that it needs neither the write lock nor space on the disk.
struct ExpiredBookings {
  static let none = ExpiredBookings()

  private var records: [Booking.ID: BookingRecord] = [:]
  /// The table `bookings` as it will be, for a query's FROM.
  private(set) var bookingsTable: SQL = "bookings"

  private init() {}

  init(in transaction: Transaction) throws {
    let now = transaction.now
    let due = try transaction.rows(
      "SELECT record FROM bookings WHERE expires <= \(now)", BookingRecord.value)
    guard !due.isEmpty else { return }
    for var booking in due {
      booking.expire(at: now)
      booking.importedAt = nil
      booking.version += 1
      records[booking.id] = booking
    }
    // One that expires is cancelled, unless some of it had gone out and is back.
    let returned = SQL.oneOf("id", records.values.filter { $0.status == .returned }.map(\.id))
    let owing = SQL.oneOf("id", records.values.filter(\.isOwing).map(\.id))
    let unchanged: SQL = "id, room, number, person, starts, ends, series, lesson, record"
    // `NULLIF` and `* 0` give a null and a number that have their columns' types on PostgreSQL.
    bookingsTable = """
      (SELECT \(unchanged), status, expires, waiting, owing FROM bookings WHERE expires IS NULL OR expires > \(now)
      UNION ALL SELECT \(unchanged), CASE WHEN \(returned) THEN 'returned' ELSE 'cancelled' END,
        NULLIF(expires, expires), waiting * 0, waiting * 0 + CASE WHEN \(owing) THEN 1 ELSE 0 END
      FROM bookings WHERE expires <= \(now)) AS bookings
      """
  }

  var isEmpty: Bool { records.isEmpty }
  var rooms: Set<Room.ID> { Set(records.values.map(\.room)) }
  var ids: some Sequence<Booking.ID> { records.keys }

  subscript(id: Booking.ID) -> BookingRecord? { records[id] }

  /// The stage of a row of `holds`, which is read from its columns `stage`, `booking` and `model`.
  func stage(of row: Row) throws -> Booking.Stage {
    let stage = Booking.Stage(name: try row["stage"])
    guard !isEmpty, stage.isWaiting, let booking = records[try row["booking"]] else { return stage }
    let model: GearModel.ID = try row["model"]
    let isUsed = booking.lines.contains {
      $0.model == model && $0.kind == .space && $0.quantity { $0 == .used } > 0
    }
    return isUsed ? .used : .released
  }
}
