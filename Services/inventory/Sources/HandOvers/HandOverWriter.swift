import GearbusDatabase
import GearbusRules

/// Keeps what a borrower was shown and signed.
struct HandOverWriter {
  let context: CallContext
  let roomStore: RoomStore
  let personStore: PersonStore
  let history: HistoryStore
  let presenter: BookingPresenter
  let handOverStore: HandOverStore

  /// Records a hand-over of a booking that has been saved. Returns the booking as it was frozen.
  func write(
    _ saved: BookingRecord, as id: HandOver.ID, kind: HandOver.Kind, tags: [String],
    signature: Signature?, collector: Booking.Mate? = nil
  ) throws -> Booking {
    var room = try roomStore.room(saved.room)
    let booking = try presenter.present(saved)
    let shownTotal =
      kind == .out && context.occasion?.total != booking.total ? context.occasion?.total : nil
    if let shownTotal {
      let format = booking.currency.format
      try history.record(
        .priced, on: saved,
        note: "Signed for \(format(shownTotal)), while the total is \(format(booking.total))")
    }
    if let terms = context.occasion?.terms, terms != room.terms {
      try history.record(
        .changed, on: saved, note: "Signed under other terms than the room has now")
      room.terms = terms
    }
    var person = try personStore.person(saved.person)
    // The borrower can read this.
    person.notes = nil
    person.deskNote = nil
    person.block = nil
    let sequence = try handOverStore.nextSequence(on: saved.id)
    let handOver = HandOver(
      id: id, kind: kind, sequence: sequence, at: context.now.in(room.zone),
      staff: context.author?.username ?? "", room: room, person: person, collectedBy: collector,
      booking: booking, tags: tags, shownTotal: shownTotal,
      receivedAt: context.wasQueued ? context.transaction.now.in(room.zone) : nil,
      enteredAt: context.isBackdated ? context.transaction.now.in(room.zone) : nil)
    try handOverStore.add(handOver, signature: signature)
    return booking
  }
}
