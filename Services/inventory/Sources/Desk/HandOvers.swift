import GearbusDatabase

// A hand-over is kept as the JSON of `HandOver`, since it must never follow a later edit. So a
// field that is added to it, or to a type within it, has to be optional.
extension Ledger {
  /// Records a hand-over of a booking that has been saved. Returns the booking as it was frozen.
  func freeze(
    _ record: BookingRecord, as id: HandOver.ID, kind: HandOver.Kind, tags: [String],
    signature: Signature?, collector: Booking.Mate? = nil
  ) throws -> Booking {
    var room = try room(record.room)
    let booking = try present(record)
    let shownTotal = kind == .out && occasion?.total != booking.total ? occasion?.total : nil
    if let shownTotal {
      let format = booking.currency.format
      try self.record(
        .priced, on: record,
        note: "Signed for \(format(shownTotal)), while the total is \(format(booking.total))")
    }
    if let terms = occasion?.terms, terms != room.terms {
      try self.record(.changed, on: record, note: "Signed under other terms than the room has now")
      room.terms = terms
    }
    var person = try person(record.person)
    // The borrower can read this.
    person.notes = nil
    person.block = nil
    let sequence =
      try transaction.first("SELECT COUNT(*) + 1 AS n FROM hand_overs WHERE booking = \(record.id)")
    { try $0["n"] } ?? 1
    let handOver = HandOver(
      id: id, kind: kind, sequence: sequence, at: now.in(room.zone),
      staff: author?.username ?? "", room: room, person: person, collectedBy: collector,
      booking: booking, tags: tags, shownTotal: shownTotal,
      receivedAt: wasQueued ? transaction.now.in(room.zone) : nil)
    try transaction.run(
      """
      INSERT INTO hand_overs VALUES (
        \(id), \(record.id), \(sequence), \(kind.name), NULL, \(Self.encode(handOver)),
        \(signature.flatMap { try $0.isEmpty ? nil : Self.encode($0) }))
      """)
    transaction.recordChange("handOver", id: id, room: room.id)
    return booking
  }

  func void(_ id: HandOver.ID?, in room: Room.ID) throws {
    guard let id else { return }
    try transaction.run("UPDATE hand_overs SET voided_at = \(now) WHERE id = \(id)")
    transaction.recordChange("handOver", id: id, version: 2, room: room)
  }

  func listHandOvers(_ request: ListHandOvers) throws -> Page<HandOver> {
    let owner: Booking.ID? = try transaction.first(
      "SELECT booking FROM hand_overs WHERE id = \(request.id)"
    ) { try $0["booking"] }
    let id = try (request.booking ?? owner).orNotFound("id", "names no hand-over")
    let zone = try room(booking(id, field: "booking").room).zone
    let filter = SQL.all(
      "booking = \(id)", request.id.map { "id = \($0)" },
      request.kind.map { "kind = \($0.name)" })
    return try transaction.page(
      request, of: "SELECT *, sequence AS sort_key FROM hand_overs WHERE \(filter)"
    ) { row in
      var handOver = try Self.decode(HandOver.self, row["record"])
      handOver.voidedAt = try (row["voided_at"] as Timestamp?)?.in(zone)
      if request.id != nil {
        handOver.signature = try (row["signature"] as String?).map {
          try Self.decode(Signature.self, $0)
        }
      }
      return handOver
    }
  }
}
