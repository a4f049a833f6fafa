import GearbusDatabase

extension Room {
  /// What a borrower signs until the room writes its own terms.
  static let standardTerms = """
    I have received the equipment listed above in working order. I will look after it, return it \
    by the time that it is due, and tell the staff at once of any loss or damage.
    """
}

extension Ledger {
  func createRoom(_ request: CreateRoom) throws -> Room {
    try save(
      Room(
        id: .unique(prefix: "rom"), name: request.name.trimmed, timeZone: request.timeZone ?? "UTC",
        currency: request.currency ?? .dollar, terms: request.terms ?? Room.standardTerms,
        version: 0))
  }

  func updateRoom(_ request: UpdateRoom) throws -> Room {
    let before = try room(request.room)
    var room = before
    room.name = request.name?.trimmed ?? room.name
    room.timeZone = request.timeZone ?? room.timeZone
    room.currency = request.currency ?? room.currency
    room.terms = request.terms ?? room.terms
    return try room == before ? room : save(room)
  }
}
