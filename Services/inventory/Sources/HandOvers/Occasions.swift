import GearbusDatabase

/// Lets a step that a desk may have queued happen once, whoever sends it and however often.
struct Occasions {
  let context: CallContext
  let caller: RoomCaller
  let roomStore: RoomStore
  let history: HistoryStore
  let bookingStore: BookingStore
  let presenter: BookingPresenter

  /// `step` runs in the context that it is given, which has the occasion's time and author.
  func once(_ occasion: Occasion?, _ step: (CallContext) throws -> DeskResult) throws -> DeskResult
  {
    guard let occasion else { return try step(context) }
    let store = OccasionStore(transaction: context.transaction)
    if let done = try store.bookings(of: occasion.id) {
      return DeskResult(
        bookings: try done.map { try presenter.present(bookingStore.booking($0, for: caller)) })
    }
    if let at = occasion.at, at < context.now - .days(Occasion.dayLimit) {
      try caller.requireStaff(
        for: "occasion.at", "is more than \(Occasion.dayLimit) days ago, which")
    }
    let then = context.taking(occasion)
    var result = try step(then)
    try store.add(occasion.id, bookings: result.bookings.map(\.id))
    guard then.wasQueued else { return result }
    result.bookings = try result.bookings.map { shown in
      let booking = try bookingStore.find(shown.id)
      let time = then.now.in(try roomStore.room(booking.room).zone)
      try history.record(.synced, on: booking, note: "It happened at \(time.dayAndMinute)")
      return try presenter.present(booking)
    }
    return result
  }
}

/// The steps that have been taken, each with the bookings that it touched.
struct OccasionStore {
  let transaction: Transaction

  func bookings(of id: String) throws -> [Booking.ID]? {
    try transaction.first("SELECT bookings FROM occasions WHERE id = \(id)") {
      try $0.json("bookings") as [Booking.ID]
    }
  }

  func add(_ id: String, bookings: [Booking.ID]) throws {
    try transaction.run("INSERT INTO occasions VALUES (\(id), \(JSON.text(bookings)))")
  }
}
