import GearbusDatabase
import GearbusRules

/// Runs a handler in a transaction, once its caller's role is settled.
///
/// A write first records the bookings that have expired, and a read works them out without writing.
/// So no handler sees a booking that holds gear past its time.
struct InventoryDatabase: Sendable {
  typealias Work<Value> = @Sendable (Wiring) throws -> Value

  let base: Database
  private let schedules = ScheduleStore.makeCache()
  private let turns: Turns

  init(_ base: Database) {
    self.base = base
    turns = Turns(in: base)
  }

  /// Reads or writes, as the operation declares. A write happens once for its idempotency key.
  func perform<Reply: Codable & Sendable>(
    _ request: some RoomRequest, for call: Call, _ work: @escaping Work<Reply>
  ) async throws -> Reply {
    guard call.route.effect != .read else { return try await read(request, for: call, work) }
    let refusals = RefusalLog()
    let turn = try await turns.turn(of: request)
    do {
      return try await base.write(for: call, in: turn) { transaction in
        let caller = try RoomCaller(of: call, about: request, in: transaction)
        return try work(beginWrite(transaction, as: caller, refusals: refusals))
      }
    } catch let error as ServiceError where error.status == .conflict {
      // The caller is owed the clash, whatever becomes of this note of it.
      if let refusal = refusals.latest { try? await base.write(in: turn, refusal.save) }
      throw error
    }
  }

  func read<Value: Sendable>(
    _ request: some RoomRequest, for call: Call, _ work: @escaping Work<Value>
  )
    async throws -> Value
  {
    // Whole pages are read by a service for calendars and mail, which can wait as members do.
    let isCrowd =
      call.caller.user.map { !$0.highestRole.worksDesk }
      ?? ((request as? any ListRequest)?.limit != nil)
    return try await base.read(as: isCrowd ? .crowd : request.isLong ? .long : .usual) {
      try work(beginRead($0, as: RoomCaller(of: call, about: request, in: $0)))
    }
  }

  /// Writes something besides what the call asked for, apart from its idempotency key.
  func write(_ request: some RoomRequest, for call: Call, _ work: @escaping Work<Void>) async throws
  {
    try await base.write {
      try work(beginWrite($0, as: RoomCaller(of: call, about: request, in: $0)))
    }
  }

  /// Runs a write on a private copy of these rows, which holds up no other and changes nothing.
  func rehearse<Value: Sendable>(
    _ request: some RoomRequest, for call: Call, copying rows: [String: SQL],
    _ work: @escaping Work<Value>
  ) async throws -> Value {
    try await base.rehearse(copying: rows) {
      try work(beginWrite($0, as: RoomCaller(of: call, about: request, in: $0)))
    }
  }

  /// Reads in the service's own name.
  func read<Value: Sendable>(_ work: @escaping Work<Value>) async throws -> Value {
    try await base.read { try work(beginRead($0, as: .service)) }
  }

  /// Records the bookings that have expired, which every write begins by doing for its room.
  func recordExpired() async throws {
    for room in try await read({ $0.expired.rooms }) {
      try await base.write(in: Turn(room: room.description)) {
        _ = try beginWrite($0, as: .service)
      }
    }
  }

  /// Writes in the service's own name.
  func write(_ work: @escaping Work<Void>) async throws {
    try await base.write { try work(beginWrite($0, as: .service)) }
  }

  func beginWrite(
    _ transaction: Transaction, as caller: RoomCaller, refusals: RefusalLog = RefusalLog()
  ) throws -> Wiring {
    func wiring(as caller: RoomCaller) -> Wiring {
      Wiring(
        CallContext(transaction, by: caller.user), caller: caller, expired: .none,
        refusals: refusals, schedules: schedules)
    }
    try wiring(as: .service).expiry.recordExpired()
    return wiring(as: caller)
  }

  private func beginRead(_ transaction: Transaction, as caller: RoomCaller) throws -> Wiring {
    Wiring(
      CallContext(transaction, by: caller.user), caller: caller,
      expired: try ExpiredBookings(in: transaction), refusals: RefusalLog(), schedules: schedules)
  }
}
