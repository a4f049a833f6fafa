import GearbusDatabase

/// Runs a handler in a transaction, once its caller's role is settled.
///
/// A write first records the bookings that have expired, and a read works them out without writing.
/// So no handler sees a booking that holds gear past its time.
struct InventoryDatabase: Sendable {
  typealias Work<Value> = @Sendable (Wiring) throws -> Value

  let base: Database

  init(_ base: Database) { self.base = base }

  /// Reads or writes, as the operation declares. A write happens once for its idempotency key.
  func perform<Reply: Codable & Sendable>(
    _ request: some RoomRequest, for call: Call, _ work: @escaping Work<Reply>
  ) async throws -> Reply {
    guard call.route.effect != .read else { return try await read(request, for: call, work) }
    let refusals = RefusalLog()
    do {
      return try await base.write(for: call) { transaction in
        let caller = try RoomCaller(of: call, about: request, in: transaction)
        return try work(Self.beginWrite(transaction, as: caller, refusals: refusals))
      }
    } catch let error as ServiceError where error.status == .conflict {
      // The caller is owed the clash, whatever becomes of this note of it.
      if let refusal = refusals.latest { try? await base.write(refusal.save) }
      throw error
    }
  }

  func read<Value: Sendable>(
    _ request: some RoomRequest, for call: Call, _ work: @escaping Work<Value>
  )
    async throws -> Value
  {
    try await base.read { transaction in
      let caller = try RoomCaller(of: call, about: request, in: transaction)
      return try work(Self.beginRead(transaction, as: caller))
    }
  }

  /// Reads in the service's own name.
  func read<Value: Sendable>(_ work: @escaping Work<Value>) async throws -> Value {
    try await base.read { try work(Self.beginRead($0, as: .service)) }
  }

  /// Writes in the service's own name.
  func write(_ work: @escaping Work<Void>) async throws {
    try await base.write { try work(Self.beginWrite($0, as: .service)) }
  }

  static func beginWrite(
    _ transaction: Transaction, as caller: RoomCaller, refusals: RefusalLog = RefusalLog()
  ) throws -> Wiring {
    func wiring(as caller: RoomCaller) -> Wiring {
      Wiring(
        CallContext(transaction, by: caller.user), caller: caller, expired: .none,
        refusals: refusals)
    }
    try wiring(as: .service).expiry.recordExpired()
    return wiring(as: caller)
  }

  private static func beginRead(_ transaction: Transaction, as caller: RoomCaller) throws -> Wiring
  {
    Wiring(
      CallContext(transaction, by: caller.user), caller: caller,
      expired: try ExpiredBookings(in: transaction), refusals: RefusalLog())
  }
}
