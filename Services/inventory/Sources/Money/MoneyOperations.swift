import GearbusDatabase

extension Operations {
  func offerMoney() {
    offer { $0.priceHandlers.quote }
    offer { $0.priceHandlers.price }
    offer { $0.entryHandlers.create }
    offer { $0.entryHandlers.void }
    offer { $0.entryHandlers.list }
    offer { $0.balanceHandlers.balance }
    offer { $0.balanceHandlers.pay }
  }
}

extension GetQuote: RoomRequest { var subjects: [Subject?] { [.person(person), .pins(lines)] } }
extension PriceBooking: RoomWrite { var subjects: [Subject?] { [.booking(id)] } }
extension CreateEntry: RoomWrite { var subjects: [Subject?] { [.booking(booking)] } }
extension VoidEntry: RoomWrite { var subjects: [Subject?] { [.entry(id)] } }
extension GetBalance: RoomRequest { var subjects: [Subject?] { [.person(person)] } }
extension PayBalance: RoomWrite { var subjects: [Subject?] { [.person(person)] } }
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
  var balanceHandlers: BalanceHandlers {
    BalanceHandlers(
      now: now, caller: caller, gear: gear, roomStore: roomStore, personStore: personStore,
      bookingStore: bookingStore,
      presenter: presenter, entryStore: entryStore, entryHandlers: entryHandlers)
  }
  var priceHandlers: PriceHandlers {
    PriceHandlers(
      caller: caller, personStore: personStore, modelAccess: modelAccess, history: history,
      bookingStore: bookingStore, presenter: presenter, factLoader: factLoader)
  }
}
