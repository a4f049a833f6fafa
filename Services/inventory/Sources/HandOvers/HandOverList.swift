import GearbusDatabase

struct HandOverList {
  let caller: RoomCaller
  let roomStore: RoomStore
  let bookingStore: BookingStore
  let handOverStore: HandOverStore

  func list(_ request: ListHandOvers) throws -> Page<HandOver> {
    let id = try (request.booking ?? handOverStore.booking(of: request.id)).orNotFound(
      "id", "names no hand-over")
    let booking = try bookingStore.booking(id, field: "booking", for: caller)
    return try handOverStore.page(request, of: id, in: roomStore.room(booking.room))
  }
}
