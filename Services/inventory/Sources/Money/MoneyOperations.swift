import GearbusDatabase

extension Operations {
  func offerMoney() {
    offer { $0.priceHandlers.quote }
    offer { $0.priceHandlers.price }
    offer { $0.entryHandlers.create }
    offer { $0.entryHandlers.void }
    offer { $0.entryHandlers.list }
  }
}

extension GetQuote: RoomRequest { var subjects: [Subject?] { [.person(person), .pins(lines)] } }
extension PriceBooking: RoomWrite { var subjects: [Subject?] { [.booking(id)] } }
extension CreateEntry: RoomWrite { var subjects: [Subject?] { [.booking(booking)] } }
extension VoidEntry: RoomWrite { var subjects: [Subject?] { [.entry(id)] } }
extension ListEntries: RoomListRequest {
  var things: [Subject?] { [.booking(booking), .person(person)] }
}

extension Wiring {
  var entryStore: EntryStore { EntryStore(context: context, history: history) }
  var entryHandlers: EntryHandlers {
    EntryHandlers(
      context: context, caller: caller, roomStore: roomStore, bookingStore: bookingStore,
      entryStore: entryStore)
  }
  var priceHandlers: PriceHandlers {
    PriceHandlers(
      caller: caller, personStore: personStore, modelAccess: modelAccess, history: history,
      bookingStore: bookingStore, presenter: presenter, factLoader: factLoader)
  }
}
