import GearbusDatabase

extension Ledger {
  func quote(_ request: GetQuote) throws -> Quote {
    let person = try borrower(request.person, field: "person")
    let room = try room(person.room)
    let period = try Period(from: request.from, to: request.to, in: room)
    var draft = BookingRecord(
      number: 0, person: person, status: .requested, period: period, in: room, at: now)
    try setLines(of: &draft, to: request.lines)
    // A member learns nothing of gear that is not for them.
    let open = try modelsOpenToCaller(in: room, during: period)
    for (index, line) in request.lines.enumerated() {
      guard let model = line.model, try !exists("models WHERE \(.all("id = \(model)", open))")
      else { continue }
      throw ServiceError(
        .notFound, field: "lines[\(index)].model", "names no model that you may book then")
    }
    draft.bill.calendarDays = period.startedDays(in: room.zone)
    try draft.price()
    let booking = try present(draft, isAdmitted: true)
    return Quote(
      lines: booking.lines, chargedDays: booking.chargedDays, currency: booking.currency,
      subtotal: booking.subtotal, discount: booking.discount, taxPercent: booking.taxPercent,
      tax: booking.tax, total: booking.total, deposit: booking.deposit)
  }
}
