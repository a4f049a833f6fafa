import GearbusDatabase

// A step that was queued is judged as of the moment when it happened, and is its author's.
extension Ledger {
  /// A step that arrives within this time, from its author, was not queued in any way that matters.
  static let clockSkew = Duration.seconds(60)

  func once(_ occasion: Occasion?, _ step: () throws -> Booking) throws -> Booking {
    try once(occasion) { DeskResult(bookings: [try step()]) }.bookings.first.orNotFound(
      "occasion.id", "was used for a step of another kind")
  }

  func once(_ occasion: Occasion?, _ step: () throws -> DeskResult) throws -> DeskResult {
    guard let occasion else { return try step() }
    if let done = try transaction.first(
      "SELECT bookings FROM occasions WHERE id = \(occasion.id)",
      {
        try Self.decode([Booking.ID].self, $0["bookings"])
      })
    {
      return DeskResult(bookings: try done.map { try present(booking($0)) })
    }
    if let at = occasion.at, at < transaction.now - .days(Occasion.dayLimit) {
      try requireStaff(for: "occasion.at", "is more than \(Occasion.dayLimit) days ago, which")
    }
    self.occasion = occasion
    var result = try step()
    let happened = now
    let wasQueued = wasQueued
    self.occasion = nil
    risks = [:]
    try transaction.run(
      "INSERT INTO occasions VALUES (\(occasion.id), \(Self.encode(result.bookings.map(\.id))))")
    guard wasQueued else { return result }
    result.bookings = try result.bookings.map { shown in
      let booking = try booking(shown.id)
      try record(
        .synced, on: booking,
        note: "It happened at \(happened.in(room(booking.room).zone).dayAndMinute)")
      return try present(booking)
    }
    return result
  }

  var wasQueued: Bool { now < transaction.now - Self.clockSkew || author?.id != caller?.user?.id }

  /// Holds the gear again for a booking that was collected in time, at a desk that could not say so.
  func revive(_ booking: inout BookingRecord) {
    guard booking.status == .cancelled, booking.statusReason == "no-show", booking.since > now
    else { return }
    booking.changePieces { piece, _ in if piece.stage == .released { piece.stage = .held } }
    booking.become(.confirmed, at: now)
  }

  /// A return that waited in a queue must not end a loan which began after it.
  func requireOutByNow(_ piece: Booking.Piece, on booking: BookingRecord) throws {
    guard let out = piece.out?.at, out > now + Self.clockSkew else { return }
    throw ServiceError(
      .conflict, field: "occasion.at",
      "is before \(piece.tag ?? "the gear") went out on booking \(booking.number), at \(out.dayAndMinute)"
    )
  }
}
