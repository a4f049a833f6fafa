import GearbusDatabase
import GearbusRules

extension Operations {
  func offerStockTakes() {
    offer { $0.stockTakeHandlers.start }
    offer { $0.stockTakeHandlers.scan }
    offer { $0.stockTakeHandlers.finish }
    offer { $0.stockTakeHandlers.list }
    offer { $0.stockTakeHandlers.listFindings }
  }
}

extension StartStockTake: RoomRequest { var subjects: [Subject?] { [.room(room)] } }
extension ScanStockTake: RoomRequest { var subjects: [Subject?] { [.stockTake(id)] } }
extension FinishStockTake: RoomRequest { var subjects: [Subject?] { [.stockTake(id)] } }
extension ListStockTakes: RoomListRequest { var things: [Subject?] { [] } }
extension ListStockFindings: RoomRequest { var subjects: [Subject?] { [.stockTake(id)] } }

extension Wiring {
  var stockTakeStore: StockTakeStore { StockTakeStore(context: context) }
  var stockTakeHandlers: StockTakeHandlers {
    StockTakeHandlers(
      context: context, caller: caller, roomStore: roomStore, modelStore: modelStore,
      unitStore: unitStore, modelHandlers: modelHandlers, unitHandlers: unitHandlers,
      stockTakeStore: stockTakeStore, stockFindings: stockFindings)
  }
  var stockFindings: StockFindings {
    StockFindings(
      now: now, modelStore: modelStore, unitStore: unitStore, bookingStore: bookingStore,
      stockTakeStore: stockTakeStore)
  }
}
