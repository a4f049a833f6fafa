import GearbusDatabase

extension Operations {
  func offerWaitlist() {
    offer { $0.waitlistHandlers.join }
    offer { $0.waitlistHandlers.leave }
    offer { $0.waitlistHandlers.accept }
    offer { $0.waitlistHandlers.list }
  }
}

extension JoinWaitlist: RoomWrite { var subjects: [Subject?] { [.person(person), .pins(lines)] } }
extension LeaveWaitlist: RoomWrite { var subjects: [Subject?] { [.waitlistEntry(id)] } }
extension AcceptOffer: RoomWrite { var subjects: [Subject?] { [.booking(booking)] } }
extension ListWaitlist: RoomListRequest {
  var things: [Subject?] { [.waitlistEntry(id), .person(person), .model(model)] }
}

extension Wiring {
  var waitlistStore: WaitlistStore {
    WaitlistStore(context: context)
  }
  var wishBooker: WishBooker {
    let (desk, member) = (acting(as: .desk).checks, acting(as: .member).checks)
    return WishBooker(
      now: now, modelStore: modelStore, bookingStore: bookingStore, scheduleStore: scheduleStore,
      factLoader: factLoader
    ) { $0.worksDesk ? desk : member }
  }
  var offers: Offers {
    Offers(
      context: context, roomStore: roomStore, personStore: personStore, history: history,
      bookingStore: bookingStore, ruleStore: ruleStore, drawStore: drawStore,
      waitlistStore: waitlistStore, booker: wishBooker)
  }
  var waitlistHandlers: WaitlistHandlers {
    WaitlistHandlers(
      now: now, caller: caller, roomStore: roomStore, modelStore: modelStore,
      personStore: personStore, history: history, bookingStore: bookingStore, presenter: presenter,
      decisionHandlers: decisionHandlers, borrowerRules: borrowerRules, setAside: setAside,
      waitlistStore: waitlistStore, offers: offers)
  }
}
