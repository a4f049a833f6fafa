import GearbusServiceHost

// With a `call`, the inventory is asked as its caller, so that its rule on who sees what is the
// only one. With nil it is asked as this service, which sees everything.
extension InventoryService {
  /// The room with this id, or with nil the oldest.
  func room(_ id: Room.ID?) async throws -> Room {
    try await items(ListRooms()).first { $0.id == id ?? $0.id }.orNotFound("room", "names no room")
  }

  func booking(_ id: Booking.ID, for call: Call?, including: [String]? = nil) async throws
    -> Booking
  {
    try await self.call(
      ListBookings(id: id, include: including), options: call?.asCaller ?? .init()
    ).items.first.orNotFound("booking", "names no booking")
  }

  func person(_ id: Person.ID) async throws -> Person? {
    try await call(ListPeople(id: id)).items.first
  }

  func handOver(_ id: HandOver.ID, for call: Call?) async throws -> HandOver? {
    try await self.call(ListHandOvers(id: id), options: call?.asCaller ?? .init()).items.first
  }

  /// The check-out that a caller means, which with nil is the latest that was not voided.
  func checkOut(_ wanted: HandOver.ID?, of booking: Booking.ID, for call: Call) async throws
    -> (id: HandOver.ID, voidedAt: Timestamp?, among: [HandOver.ID])
  {
    let all = try await items(ListHandOvers(booking: booking, kind: .out), options: call.asCaller)
      .reduce(into: []) { $0.append((id: $1.id, voidedAt: $1.voidedAt)) }
    guard let id = wanted ?? all.last(where: { $0.voidedAt == nil })?.id else {
      throw ServiceError(
        .conflict, field: "booking",
        all.isEmpty
          ? "has not been checked out, so nothing is signed yet"
          : "has only hand-overs that were voided")
    }
    let chosen = try all.first { $0.id == id }
      .orNotFound("handOver", "is not one of this booking's")
    return (id, chosen.voidedAt, all.map(\.id))
  }
}
