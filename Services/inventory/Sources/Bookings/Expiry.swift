import GearbusDatabase

// A booking expires before any call can see it late, so no rule has to think about expiry.
extension Database {
  /// Runs an operation's rule in one transaction.
  func perform<Reply: Codable & Sendable>(
    for call: Call, _ rule: @escaping @Sendable (Ledger) throws -> Reply
  ) async throws -> Reply {
    guard call.route.effect != .read else {
      return try await readAfterExpiry { try rule(Ledger($0, caller: call.caller)) }
    }
    return try await write(for: call) { transaction in
      try Ledger(transaction, caller: nil).expireBookings()
      return try rule(Ledger(transaction, caller: call.caller))
    }
  }

  func readAfterExpiry<Value: Sendable>(_ body: @escaping @Sendable (Transaction) throws -> Value)
    async throws -> Value
  {
    let value = try await read {
      try Ledger($0, caller: nil).exists("bookings WHERE expires <= \($0.now)")
        ? nil : body($0) as Value?
    }
    if let value { return value }
    try await write { try Ledger($0, caller: nil).expireBookings() }
    return try await read(body)
  }
}

extension Ledger {
  fileprivate func expireBookings() throws {
    for var booking in try all(BookingRecord.self, where: "expires <= \(now)") {
      let reason = booking.status == .requested ? "expired" : booking.awaitsPickUp ? "no-show" : nil
      booking.release(orEndAs: .cancelled, reason: reason, at: now)
      try record(booking.status == .cancelled ? .cancelled : .released, on: booking, note: reason)
      try save(&booking)
    }
  }

  /// Applies a room's new settings to the bookings that are not over.
  func rescheduleExpiries(in room: Room) throws {
    for var booking in try all(
      BookingRecord.self, where: "ends > \(now) AND status IN ('requested', 'confirmed')")
    where booking.room == room.id && booking.expiry(in: room) != booking.expiresAt {
      try save(&booking)
    }
  }
}

extension BookingRecord {
  /// Whether somebody still has to come to the desk for the first time.
  fileprivate var awaitsPickUp: Bool {
    !hasCrossedDesk && lines.contains { $0.isPooled && $0.kind != .space }
  }

  /// When what it waits for stops being held.
  func expiry(in room: Room) -> Timestamp? {
    switch status {
    case .requested: min(since + .hours(room.requestHours), period.end)
    case .confirmed where awaitsPickUp:
      room.noShowMinutes.map { max(period.start, since) + .minutes($0) }
    case .confirmed where hasCrossedDesk || lines.contains { $0.kind == .space }: period.closedEnd
    default: nil
    }
  }
}
