import GearbusDatabase
import GearbusRules

struct BookingList {
  let now: Timestamp
  let caller: RoomCaller
  let roomStore: RoomStore
  let personStore: PersonStore
  let teaching: Teaching
  let bookingStore: BookingStore
  let presenter: BookingPresenter
  let risks: Risks
  let entryStore: EntryStore

  func list(_ request: ListBookings) throws -> Page<Booking> {
    let include = try Inclusion(request.include, among: "person", "entries")
    let room = try roomStore.room(meantBy: request)
    let page = try bookingStore.page(request, in: room, for: caller, teaching: teaching) {
      try risks.bookings(in: room)
    }
    let records = page.items.filter { record in
      request.owedNow.map { $0 == record.isOwed(at: now) } ?? true
    }
    try presenter.preload(for: records)
    let items = try records.map { record in
      var booking = try teaching.shown(presenter.present(record))
      let person = try personStore.person(record.person)
      // A crew mate or an instructor sees the booking, but not the borrower's details or payments.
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
