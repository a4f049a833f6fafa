import GearbusDatabase

/// What was handed over or back, as it stood then. It never follows a later edit.
struct HandOverStore: Store {
  let context: CallContext

  func nextSequence(on booking: Booking.ID) throws -> Int {
    try transaction.count("hand_overs WHERE booking = \(booking)") + 1
  }

  func add(_ handOver: HandOver, signature: Signature?) throws {
    try transaction.run(
      """
      INSERT INTO hand_overs VALUES (
        \(handOver.id), \(handOver.booking.id), \(handOver.sequence), \(handOver.kind.name), NULL,
        \(HandOverRecord.text(of: handOver)), \(signature.flatMap { try $0.isEmpty ? nil : JSON.text($0) }))
      """)
    transaction.recordChange("handOver", id: handOver.id, room: handOver.room.id)
  }

  func void(_ id: HandOver.ID, in room: Room.ID) throws {
    try transaction.run("UPDATE hand_overs SET voided_at = \(now) WHERE id = \(id)")
    transaction.recordChange("handOver", id: id, version: 2, room: room)
  }

  func booking(of id: HandOver.ID?) throws -> Booking.ID? {
    try transaction.first("SELECT booking FROM hand_overs WHERE id = \(id)") { try $0["booking"] }
  }

  /// A booking's last check-out that has not been voided, or the one with this id.
  func standingCheckOut(_ id: HandOver.ID?, of booking: Booking.ID) throws -> HandOver.ID? {
    let filter = SQL.all(
      "booking = \(booking) AND kind = 'out' AND voided_at IS NULL", id.map { "id = \($0)" })
    return try transaction.first(
      "SELECT id FROM hand_overs WHERE \(filter) ORDER BY sequence DESC LIMIT 1"
    ) { try $0["id"] }
  }

  /// Only one that is asked for by its id has its signature.
  func page(_ request: ListHandOvers, of booking: Booking.ID, in room: Room) throws -> Page<
    HandOver
  > {
    let filter = SQL.all(
      "booking = \(booking)", request.id.map { "id = \($0)" },
      request.kind.map { "kind = \($0.name)" })
    return try transaction.page(
      request, of: "SELECT *, sequence AS sort_key FROM hand_overs WHERE \(filter)"
    ) { row in
      var handOver = try HandOverRecord.value(in: row)
      handOver.voidedAt = try (row["voided_at"] as Timestamp?)?.in(room.zone)
      if request.id != nil, try row["signature"] as String? != nil {
        handOver.signature = try row.json("signature") as Signature
      }
      return handOver
    }
  }

  /// Puts an erased person in the place of the one who signed, and drops the signatures.
  func erase(as blank: Person) throws {
    let theirs = BookingStore.belongs(to: blank.id)
    try rewrite(HandOverRecord.self, in: "hand_overs", where: theirs) { handOver in
      handOver.person = blank
      handOver.collectedBy = nil
      handOver.booking.personName = blank.name
      handOver.booking.notes = nil
      handOver.booking.crew = nil
    }
    try transaction.run("UPDATE hand_overs SET signature = NULL WHERE \(theirs)")
  }

  /// Takes a crew mate's name off other people's hand-overs.
  func forget(_ account: Account.ID, as name: String) throws {
    try rewrite(
      HandOverRecord.self, in: "hand_overs", where: .contains("record", account.description)
    ) { handOver in
      if handOver.collectedBy?.account == account { handOver.collectedBy?.name = name }
      handOver.booking.crew?.removeAll { $0.account == account }
    }
  }
}
