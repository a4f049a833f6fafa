import GearbusDatabase

/// Adds the ledger entries that are not there. One that is there is never changed.
struct PaymentImport {
  let run: ImportRun

  private var ledger: Ledger { run.ledger }

  func apply(_ rows: [PaymentRow]) throws {
    var timesSeen = [String: Int]()
    var orphans = 0
    for row in rows {
      run.count(row.row, .unchanged)
      try run.attempt(row.row, .amount) {
        if let stored = try ledger.entries(where: "id = \(row.id) AND room = \(run.room.id)").first
        {
          guard (stored.kind, stored.amount) != (row.kind, row.amount) else { return }
          return run.fail(
            row.row, .amount,
            "An entry cannot be changed. Void it with `gear payment void`, and add a row without an id."
          )
        }
        guard var booking = try booking(of: row) else {
          guard row.id != nil else {
            return run.fail(row.row, .booking, "It names no booking of this room.")
          }
          orphans += 1
          return
        }
        let identity =
          row.id?.description
          ?? "\(booking.id) \(row.kind) \(row.amount.minorUnits) \(row.date?.description ?? "")"
        timesSeen[identity, default: 0] += 1
        let key = "payment \(identity) \(timesSeen[identity, default: 0])"
        guard try run.made(key) == nil else { return }
        var entry = try ledger.entry(row.kind, row.amount, on: booking, note: row.note)
        entry.method = row.method
        entry.at = try row.date.map { try run.room.moment($0, field: "date") } ?? entry.at
        try ledger.post(entry, on: &booking)
        try ledger.save(&booking)
        try run.remember(key, made: entry.id)
        run.count(
          row.row, .created,
          "New \(row.kind) of \(entry.currency.format(row.amount)) on booking \(booking.number)")
      }
    }
    if orphans > 0 {
      run.warn(
        nil, .booking,
        "Passed over \(counted(orphans, "payment")) on bookings that this room does not have.")
    }
  }

  private func booking(of row: PaymentRow) throws -> BookingRecord? {
    let inRoom: SQL = "room = \(run.room.id)"
    if let own: BookingRecord = try ledger.first(where: "id = \(row.booking) AND \(inRoom)") {
      return own
    }
    if let made = try (row.booking?.description ?? row.reference).flatMap({
      try run.made(BookingImport.key($0))
    }) {
      return try ledger.booking(Booking.ID(made.id))
    }
    return try row.booking == nil
      ? ledger.first(where: "number = \(row.reference.flatMap { Int($0) }) AND \(inRoom)") : nil
  }
}
