import GearbusDatabase
import GearbusRules

/// Works out what a kit's record does not hold.
struct ModelPresenter {
  let caller: RoomCaller
  let gear: GearLookup
  let roomStore: RoomStore
  let personStore: PersonStore
  let bookingStore: BookingStore

  func present(_ model: GearModel) throws -> GearModel {
    guard model.kind == .kit else { return model }
    let borrower =
      try caller.worksDesk ? nil : personStore.person(withAccount: caller.user?.id, in: model.room)
    var kit = model
    kit.partRates = try .init(
      of: model, priceClass: borrower?.priceClass, in: roomStore.room(model.room), gear: gear)
    return kit
  }

  /// The first to start first.
  func outdatedBookings(of kit: GearModel) throws -> [Booking.ID] {
    guard kit.kind == .kit else { return [] }
    return try bookingStore.all(ids: bookingStore.open(holding: kit.id))
      .filter { $0.status.isOpen && $0.outdatedLine(of: kit) != nil }
      .sorted { ($0.period.start, $0.number) < ($1.period.start, $1.number) }
      .prefix(Limits.pageItems).map(\.id)
  }
}
