import GearbusDatabase

// A booking expires before any call can see it late, so no rule has to think about expiry.
extension Database {
  typealias Rule<Value> = @Sendable (Ledger) throws -> Value

  /// Runs an operation's rule in one transaction.
  func perform<Reply: Codable & Sendable>(for call: Call, _ rule: @escaping Rule<Reply>)
    async throws -> Reply
  {
    guard call.route.effect != .read else { return try await look(for: call, rule) }
    let turnedAway = Locked<Refusal?>(nil)
    do {
      return try await call.withRole { role in
        try await write(for: call) { transaction in
          try Ledger(transaction).expireBookings()
          let ledger = Ledger(transaction, caller: call.caller, role: role)
          defer { turnedAway.withLock { $0 = ledger.turnedAway } }
          return try rule(ledger)
        }
      }
    } catch let error as ServiceError where error.status == .conflict {
      // The caller is owed the clash, whatever becomes of this note of it.
      if let refusal = turnedAway.value { try? await write(refusal.save) }
      throw error
    }
  }

  /// Reads as a call's caller.
  func look<Value: Sendable>(for call: Call, _ rule: @escaping Rule<Value>) async throws -> Value {
    try await call.withRole { role in
      try await readAfterExpiry { try rule(Ledger($0, caller: call.caller, role: role)) }
    }
  }

  func readAfterExpiry<Value: Sendable>(_ body: @escaping @Sendable (Transaction) throws -> Value)
    async throws -> Value
  {
    let value = try await read {
      try $0.exists("bookings WHERE expires <= \($0.now)") ? nil : body($0) as Value?
    }
    if let value { return value }
    try await write { try Ledger($0).expireBookings() }
    return try await read(body)
  }
}
