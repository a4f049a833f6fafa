import GearbusDatabase

extension Operations {
  func offerDraws() {
    offer { $0.drawHandlers.create }
    offer { $0.drawHandlers.close }
    offer { $0.drawHandlers.cancel }
    offer { $0.drawHandlers.list }
    offer { $0.drawHandlers.confirm }
    offer { $0.drawEntryHandlers.enter }
    offer { $0.drawEntryHandlers.adjust }
    offer { $0.drawEntryHandlers.list }
    service.handle(PreviewDraw.self) { [database] request, call in
      let since = try await database.read(request, for: call) {
        try $0.drawHandlers.startOfPast(for: request.id)
      }
      return try await database.rehearse(
        request, for: call, copying: Rehearsal.rows(withBookingsSince: since)
      ) {
        try $0.drawHandlers.preview(request)
      }
    }
  }
}

extension CreateDraw: RoomWrite { var subjects: [Subject?] { [.model(models.first)] } }
extension CloseDraw: RoomWrite { var subjects: [Subject?] { [.draw(id)] } }
extension CancelDraw: RoomWrite { var subjects: [Subject?] { [.draw(id)] } }
extension ListDraws: RoomListRequest { var things: [Subject?] { [.draw(id)] } }
extension EnterDraw: RoomWrite { var subjects: [Subject?] { [.draw(draw)] } }
extension AdjustDraw: RoomWrite { var subjects: [Subject?] { [.draw(id)] } }
extension ListDrawEntries: RoomRequest { var subjects: [Subject?] { [.draw(draw)] } }
extension PreviewDraw: RoomRequest { var subjects: [Subject?] { [.draw(id)] } }
extension ConfirmDraw: RoomWrite {
  var subjects: [Subject?] { [.draw(id)] }
  var isLong: Bool { true }
}

extension Wiring {
  var drawStore: DrawStore {
    DrawStore(context: context)
  }
  var drawEntryStore: DrawEntryStore {
    DrawEntryStore(context: context)
  }
  var drawPresenter: DrawPresenter {
    DrawPresenter(
      now: now, caller: caller, roomStore: roomStore, modelStore: modelStore,
      personStore: personStore, entryStore: drawEntryStore)
  }
  var allocation: Allocation {
    Allocation(
      now: now, personStore: personStore, history: history, entryStore: drawEntryStore,
      waitlistStore: waitlistStore, offers: offers)
  }
  var drawHandlers: DrawHandlers {
    DrawHandlers(
      now: now, roomStore: roomStore, modelStore: modelStore, unitStore: unitStore,
      repairStore: repairStore, history: history, ruleStore: ruleStore, drawStore: drawStore,
      presenter: drawPresenter, allocation: allocation)
  }
  var drawEntryHandlers: DrawEntryHandlers {
    DrawEntryHandlers(
      now: now, caller: caller, roomStore: roomStore, personStore: personStore, history: history,
      borrowerRules: borrowerRules, booker: wishBooker, drawStore: drawStore,
      entryStore: drawEntryStore, presenter: drawPresenter)
  }
}
