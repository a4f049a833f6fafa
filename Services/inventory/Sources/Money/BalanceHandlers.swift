import GearbusDatabase
import GearbusRules

/// A borrower's money over all their bookings.
struct BalanceHandlers {
  let now: Timestamp
  let caller: RoomCaller
  let gear: GearLookup
  let roomStore: RoomStore
  let personStore: PersonStore
  let bookingStore: BookingStore
  let presenter: BookingPresenter
  let entryStore: EntryStore
  let entryHandlers: EntryHandlers

  func balance(_ request: GetBalance) throws -> Balance {
    let person = try personStore.visible(request.person, field: "person", to: caller)
    let room = try roomStore.room(person.room)
    let all = try bookingStore.account(
      of: person.id, since: request.since.map { room.period(of: $0).start })
    let counted = all.counting(in: room, at: now)
    let listed = all.filter {
      $0.hasBegun(at: now)
        && ($0.isOwing || $0.isOverdue(at: now) || (request.since != nil && $0.bill.hasAmounts))
    }.suffix(Limits.pageItems)
    return try Balance(
      person: person.id, room: room.id, personName: person.name, currency: room.currency,
      owed: all.owed(in: room, at: now),
      accruingFees: counted.map { try $0.accruingFee(in: room, at: now, gear: gear) }.total,
      depositsHeld: counted.map(\.bill.depositHeld).total,
      bookings: listed.map { record in
        var booking = try presenter.present(record)
        booking.included = .init(entries: try entryStore.entries(of: record.id))
        return booking
      })
  }

  func pay(_ request: PayBalance) throws -> Balance {
    let person = try personStore.visible(request.person, field: "person", to: caller)
    let room = try roomStore.room(person.room)
    let bookings = try bookingStore.account(of: person.id, since: nil).counting(in: room, at: now)
    let owed = bookings.owed(in: room, at: now)
    guard request.amount <= owed else {
      throw ServiceError(
        .conflict, field: "amount",
        "is \(room.currency.format(request.amount)), and \(person.name) owes \(owed > 0 ? room.currency.format(owed) : "nothing")"
      )
    }
    var debts = bookings.filter { $0.balance > 0 }.map { (id: $0.id, left: $0.balance) }[...]
    func spread(_ amount: Money, method: String?, note: String?) throws {
      var rest = amount
      while rest > 0, let debt = debts.popFirst() {
        let part = min(rest, debt.left)
        _ = try entryHandlers.create(
          CreateEntry(booking: debt.id, kind: .payment, amount: part, method: method, note: note))
        rest -= part
        if part < debt.left { debts.insert((debt.id, debt.left - part), at: debts.startIndex) }
      }
    }
    for booking in bookings where booking.balance < 0 {
      let credit = 0 - booking.balance
      try entryHandlers.post(
        entryHandlers.entry(.refund, credit, on: booking, note: "Set against other bookings"),
        on: booking)
      try spread(credit, method: nil, note: "From what was owed on booking \(booking.number)")
    }
    try spread(request.amount, method: request.method, note: request.note)
    return try balance(GetBalance(person: person.id))
  }
}

extension Bill {
  fileprivate var hasAmounts: Bool { total != 0 || fees != 0 || paid != 0 }
}
