import GearbusDatabase

extension Operations {
  func offerHistory() { offer { $0.historyList.list } }
}

extension ListHistory: RoomListRequest {
  var things: [Subject?] {
    [
      .booking(booking), .person(person), .history("person", person), .history("unit", unit),
      .model(model), .history("model", model),
    ]
  }
}

extension Wiring {
  var history: HistoryStore { HistoryStore(context: context) }
  var historyList: HistoryList {
    HistoryList(roomStore: roomStore, history: history, bookingStore: bookingStore)
  }
}
