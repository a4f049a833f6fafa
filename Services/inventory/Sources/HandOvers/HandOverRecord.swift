import GearbusDatabase

/// A hand-over as it is stored. Its signature and its voiding have columns of their own.
struct HandOverRecord: StoredRecord {
  var id: HandOver.ID
  var kind: HandOver.Kind
  var sequence: Int
  var at: Timestamp
  var staff: String
  var room: RoomRecord
  var person: PersonRecord
  var collectedBy: Booking.Mate?
  var booking: SignedBooking
  var tags: [String]
  var shownTotal: Money?
  var receivedAt: Timestamp?
  var enteredAt: Timestamp?

  init(_ handOver: HandOver) {
    id = handOver.id
    kind = handOver.kind
    sequence = handOver.sequence
    at = handOver.at
    staff = handOver.staff
    room = RoomRecord(handOver.room)
    person = PersonRecord(handOver.person)
    collectedBy = handOver.collectedBy
    booking = SignedBooking(handOver.booking)
    tags = handOver.tags
    shownTotal = handOver.shownTotal
    receivedAt = handOver.receivedAt
    enteredAt = handOver.enteredAt
  }

  var value: HandOver {
    HandOver(
      id: id, kind: kind, sequence: sequence, at: at, staff: staff, room: room.value,
      person: person.value, collectedBy: collectedBy, booking: booking.value, tags: tags,
      shownTotal: shownTotal, receivedAt: receivedAt, enteredAt: enteredAt)
  }
}
