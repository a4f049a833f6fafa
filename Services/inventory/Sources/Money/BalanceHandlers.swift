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
    func spread(_ amount: Money, _ pay: (BookingRecord, Money) throws -> Void) throws {
      var rest = amount
      while rest > 0, let debt = debts.popFirst() {
        let part = min(rest, debt.left)
        try pay(bookingStore.find(debt.id), part)
        rest -= part
        if part < debt.left { debts.insert((debt.id, debt.left - part), at: debts.startIndex) }
      }
    }
    for credit in bookings where credit.balance < 0 {
      try spread(0 - credit.balance) {
        try entryHandlers.setOff($1, from: bookingStore.find(credit.id), against: $0)
      }
    }
    try spread(request.amount) {
      _ = try entryHandlers.create(
        CreateEntry(
          booking: $0.id, kind: .payment, amount: $1, method: request.method, note: request.note))
    }
    return try balance(GetBalance(person: person.id))
  }
}

extension Bill {
  fileprivate var hasAmounts: Bool { total != 0 || fees != 0 || paid != 0 }
}
