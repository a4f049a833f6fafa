import GearbusDatabase
import GearbusRules

/// Turns a booking's record into what clients see.
struct BookingPresenter {
  /// The most other bookings that a reply names as put at risk.
  private static let affectedLimit = 100

  let now: Timestamp
  let gear: GearLookup
  let roomStore: RoomStore
  let modelStore: ModelStore
  let personStore: PersonStore
  let bookingStore: BookingStore
  let risks: Risks

  /// `isAdmitted` says that it has just passed the availability rule, and so is at no risk.
  func present(_ booking: BookingRecord, isAdmitted: Bool = false) throws -> Booking {
    try Booking(
      booking, of: personStore.person(booking.person), in: roomStore.room(booking.room), at: now,
      atRisk: !isAdmitted && risks.threaten(booking), gear: gear)
  }

  /// Saves a query for each person and model of bookings that are about to be presented.
  func preload(for bookings: [BookingRecord]) throws {
    try personStore.preload(bookings.map(\.person))
    try modelStore.preload(bookings.flatMap(\.models))
  }

  /// The bookings that are at risk now that these models have fewer pieces.
  func affected(byLossOf models: [GearModel.ID]) throws -> [Booking] {
    let ids = try risks.bookings(for: models.withoutRepeats).sorted().prefix(Self.affectedLimit)
    let bookings = try bookingStore.all(ids: Array(ids)).sorted { $0.id < $1.id }
    try preload(for: bookings)
    return try bookings.map { try present($0) }
  }
}
