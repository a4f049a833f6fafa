import GearbusDatabase
import GearbusRules

struct PriceHandlers {
  let caller: RoomCaller
  let personStore: PersonStore
  let modelAccess: ModelAccess
  let history: HistoryStore
  let bookingStore: BookingStore
  let presenter: BookingPresenter
  let factLoader: FactLoader

  /// What a booking would cost, by the rules that would price it.
  func quote(_ request: GetQuote) throws -> Quote {
    let person = try personStore.borrower(request.person, field: "person", for: caller)
    let models = request.lines.compactMap(\.model)
    let facts = try factLoader.facts(for: person, models: models)
    let period = try Period(from: request.from, to: request.to, in: facts.room)
    var draft = BookingRecord(
      id: "", number: 0, during: period, notes: nil, madeBy: caller.role, given: facts)
    try draft.setLines(
      to: request.lines, pins: factLoader.pins(of: request.lines), by: caller.role, given: facts)
    // A member learns nothing of gear that is not for them.
    let hidden = try modelAccess.hidden(among: models, from: caller, in: facts.room, during: period)
    if let index = request.lines.firstIndex(where: { $0.model.map(hidden.contains) == true }) {
      throw ServiceError(
        .notFound, field: "lines[\(index)].model", "names no model that you may book then")
    }
    try draft.settle(changing: nil, asksForMore: true, by: caller.role, given: facts)
    return Quote(draft, given: facts)
  }

  func price(_ request: PriceBooking) throws -> Booking {
    let before = try bookingStore.booking(request.id, version: request.version, for: caller)
    var booking = before
    try Edit.apply(clearing: request.clear) { edit in
      edit.set(
        "chargedDays", &booking.bill.extraDays,
        to: request.chargedDays.map { $0 - before.bill.calendarDays })
      edit.set("discountPercent", &booking.bill.discountPercent, to: request.discountPercent)
      edit.set("discount", &booking.bill.discountAmount, to: request.discount)
      edit.set("deposit", &booking.bill.depositOverride, to: request.deposit)
    }
    // The days that staff give are for all of it.
    if booking.bill.chargedDays != before.bill.chargedDays {
      booking.changePieces { piece, _ in piece.chargedDays = nil }
    }
    booking.bill.taxPercent = request.taxPercent ?? booking.bill.taxPercent
    for (index, line) in (request.lines ?? []).enumerated() {
      let position = try booking.lines.firstIndex { $0.id == line.id }.orNotFound(
        "lines[\(index)].id", "names no line of booking \(booking.number)")
      booking.lines[position].amountOverride = line.amount
    }
    try booking.price()
    guard booking != before else { return try presenter.present(booking) }
    let format = booking.bill.currency.format
    try history.record(
      .priced, on: booking,
      note: "total: \(format(before.bill.total)) → \(format(booking.bill.total))")
    try bookingStore.save(&booking)
    return try presenter.present(booking)
  }
}
