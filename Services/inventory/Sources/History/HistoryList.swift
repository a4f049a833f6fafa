import GearbusDatabase
import GearbusRules

struct HistoryList {
  let roomStore: RoomStore
  let history: HistoryStore
  let bookingStore: BookingStore

  func list(_ request: ListHistory) throws -> Page<HistoryEvent> {
    var page = try history.page(request, in: roomStore.room(listedBy: request))
    for (index, event) in page.items.enumerated() {
      let booking = try event.booking.map(bookingStore.outline)
      page.items[index].at = event.at.in(try roomStore.room(event.room).zone)
      page.items[index].number = booking?.number
      page.items[index].person = booking?.person ?? event.person
    }
    return page
  }
}
