import GearbusDatabase

struct BookingList {
  let caller: RoomCaller
  let roomStore: RoomStore
  let personStore: PersonStore
  let bookingStore: BookingStore
  let presenter: BookingPresenter
  let risks: Risks
  let entryStore: EntryStore

  func list(_ request: ListBookings) throws -> Page<Booking> {
    let include = try Inclusion(request.include, among: "person", "entries")
    let room = try roomStore.room(meantBy: request)
    let page = try bookingStore.page(request, in: room, for: caller) {
      try risks.bookings(in: room)
    }
    try presenter.preload(for: page.items)
    let items = try page.items.map { record in
      var booking = try presenter.present(record)
      let person = try personStore.person(record.person)
      // A crew mate sees the booking, but not the borrower's details or payments.
      guard !include.isEmpty, caller.worksDesk || person.account == caller.user?.id else {
        return booking
      }
      booking.included = try .init(
        person: include("person") { person.shown(to: caller) },
        entries: include("entries") { try entryStore.entries(of: record.id) })
      return booking
    }
    return Page(items: items, next: page.next)
  }
}
