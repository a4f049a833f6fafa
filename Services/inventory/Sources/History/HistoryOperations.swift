import GearbusDatabase

extension Operations {
  func offerHistory() { offer { $0.historyList.list } }
}

extension ListHistory: RoomListRequest {
  var things: [Subject?] {
    [
      .booking(booking), .person(person), .history("person", person),
      .history("unit", unit).flatMap { .unit(unit)?.or($0) },
      .model(model), .history("model", model),
    ]
  }
}

extension Wiring {
  var history: HistoryStore { HistoryStore(context: context) }
  var historyList: HistoryList {
    HistoryList(
      caller: caller, roomStore: roomStore, unitStore: unitStore, history: history,
      bookingStore: bookingStore)
  }
}
