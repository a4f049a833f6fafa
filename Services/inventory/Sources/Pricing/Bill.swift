import GearbusDatabase

/// A booking's money. The amounts are worked out when something that they depend on changes, and
/// never again for showing or printing.
struct Bill: Codable, Equatable {
  /// The largest amount, which is also the largest integer that every JSON reader keeps exact.
  static let limit = Money(minorUnits: 1 << 53)

  var currency: Currency
  var taxPercent: Double
  var depositCap: Money?
  var calendarDays = 0
  /// Days that staff added, or below zero waived.
  var extraDays: Int?
  var discountPercent: Double?
  var discountAmount: Money?
  var depositOverride: Money?

  var subtotal: Money = 0
  var discount: Money = 0
  var tax: Money = 0
  var total: Money = 0
  var deposit: Money = 0

  // The sums of its ledger entries.
  var fees: Money = 0
  var paid: Money = 0
  var depositHeld: Money = 0

  var chargedDays: Int { max(0, calendarDays + (extraDays ?? 0)) }
}

extension BookingRecord {
  /// A booking that was cancelled or declined costs nothing but its fees.
  var balance: Money {
    (status == .cancelled || status == .declined ? 0 : bill.total) + bill.fees - bill.paid
  }

  mutating func price() throws {
    func checked(_ amount: Int64, times quantity: Int, adding sum: Money) throws -> Money {
      let (product, overflows) = amount.multipliedReportingOverflow(by: Int64(quantity))
      // Half the limit, which leaves room for tax.
      guard !overflows, product <= Bill.limit.minorUnits / 2 - sum.minorUnits else {
        throw ServiceError.invalid(field: "lines", "would cost more than a booking can hold")
      }
      return Money(minorUnits: product)
    }
    var subtotal: Money = 0
    var deposit: Money = 0
    for (index, line) in lines.enumerated() {
      lines[index].amount =
        try line.amountOverride.map { try checked($0.minorUnits, times: 1, adding: subtotal) }
        ?? checked(line.rates.price(days: bill.chargedDays), times: line.quantity, adding: subtotal)
      subtotal += lines[index].amount
      deposit += try checked(
        line.rates.deposit?.minorUnits ?? 0, times: line.quantity, adding: deposit)
    }
    bill.subtotal = subtotal
    bill.discount = min(
      subtotal, subtotal.percent(bill.discountPercent ?? 0) + (bill.discountAmount ?? 0))
    bill.tax = (subtotal - bill.discount).percent(bill.taxPercent)
    bill.total = subtotal - bill.discount + bill.tax
    bill.deposit = bill.depositOverride ?? min(deposit, bill.depositCap ?? deposit)
  }

  /// Started days since it was due. Within the grace there are none.
  func lateDays(in room: Room, at now: Timestamp) -> Int {
    now > period.end + .minutes(room.graceMinutes)
      ? Period(start: period.end, end: now).startedDays(in: room.zone) : 0
  }

  func accruingFee(in room: Room, at now: Timestamp) -> Money {
    let days = status == .out ? lateDays(in: room, at: now) : 0
    return lines.reduce(0) {
      $0 + ($1.rates.lateFee ?? 0).times(days).times($1.quantity { $0 == .out })
    }
  }
}

extension Ledger {
  func priceBooking(_ request: PriceBooking) throws -> Booking {
    let before = try booking(request.id, version: request.version)
    var booking = before
    try Edit.apply(clearing: request.clear) { edit in
      edit.set(
        "chargedDays", &booking.bill.extraDays,
        to: request.chargedDays.map { $0 - before.bill.calendarDays })
      edit.set("discountPercent", &booking.bill.discountPercent, to: request.discountPercent)
      edit.set("discount", &booking.bill.discountAmount, to: request.discount)
      edit.set("deposit", &booking.bill.depositOverride, to: request.deposit)
    }
    booking.bill.taxPercent = request.taxPercent ?? booking.bill.taxPercent
    for (index, line) in (request.lines ?? []).enumerated() {
      let position = try booking.lines.firstIndex { $0.id == line.id }.orNotFound(
        "lines[\(index)].id", "names no line of booking \(booking.number)")
      booking.lines[position].amountOverride = line.amount
    }
    try booking.price()
    guard booking != before else { return try present(booking) }
    let format = booking.bill.currency.format
    try record(
      .priced, on: booking,
      note: "total: \(format(before.bill.total)) → \(format(booking.bill.total))")
    try save(&booking)
    return try present(booking)
  }
}
