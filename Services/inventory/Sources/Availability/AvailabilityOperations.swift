import GearbusDatabase

extension Operations {
  func offerAvailability() {
    offer { $0.freeGear.availability }
    offer { $0.timeline.list }
  }
}

extension GetAvailability: RoomRequest {
  var subjects: [Subject?] { [.model(model) ?? .room(room)] }
}
extension ListTimeline: RoomRequest { var subjects: [Subject?] { [.model(model) ?? .room(room)] } }

extension Wiring {
  var clashes: Clashes {
    Clashes(
      now: now, caller: caller, refusals: refusals, modelStore: modelStore, unitStore: unitStore,
      repairStore: repairStore, personStore: personStore, bookingStore: bookingStore)
  }
  var demandStore: DemandStore { DemandStore(context: context, expired: expired) }
  var scheduleStore: ScheduleStore {
    ScheduleStore(
      transaction: transaction, expired: expired, kept: schedules, demandStore: demandStore)
  }
  var freeGear: FreeGear {
    FreeGear(
      now: now, caller: caller, roomStore: roomStore, modelStore: modelStore,
      personStore: personStore, modelAccess: modelAccess, setAside: setAside,
      demandStore: demandStore, scheduleStore: scheduleStore)
  }
  var timeline: Timeline {
    Timeline(
      transaction: transaction, now: now, expired: expired, roomStore: roomStore,
      modelStore: modelStore, repairStore: repairStore, personStore: personStore)
  }
}
