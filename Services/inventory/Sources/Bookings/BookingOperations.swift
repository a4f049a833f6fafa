import GearbusDatabase
import GearbusRules

extension Operations {
  /// How soon an expiry is recorded, and the waiting list served, when no other write comes.
  private static let expiryInterval = Duration.seconds(5)

  func offerBookings() {
    offer { $0.bookingHandlers.create }
    offer { $0.bookingHandlers.copy }
    offer { $0.bookingHandlers.change }
    offer { wiring in { try wiring.teaching.shown(wiring.decisionHandlers.confirm($0)) } }
    offer { wiring in { try wiring.teaching.shown(wiring.decisionHandlers.decline($0)) } }
    offer { $0.decisionHandlers.cancel }
    offer { $0.decisionHandlers.release }
    offer { $0.bookingList.list }
    service.handle(NameCrewMate.self, CrewMates(database: database, auth: auth).name)
    service.background("expiry") { [database] in
      while true {
        try await Task.sleep(for: Self.expiryInterval)
        try await database.catchUp()
      }
    }
  }
}

extension CreateBooking: RoomWrite {
  var subjects: [Subject?] { [.person(person), .pins(lines)] }
}
extension CopyBooking: RoomWrite { var subjects: [Subject?] { [.booking(id)] } }
extension ChangeBooking: RoomWrite { var subjects: [Subject?] { [.booking(id), .pins(lines)] } }
extension ConfirmBooking: RoomWrite { var subjects: [Subject?] { [.booking(id)] } }
extension DeclineBooking: RoomWrite { var subjects: [Subject?] { [.booking(id)] } }
extension CancelBooking: RoomWrite { var subjects: [Subject?] { [.booking(id)] } }
extension ReleaseBooking: RoomWrite { var subjects: [Subject?] { [.booking(id)] } }
extension ListBookings: RoomListRequest {
  var things: [Subject?] {
    [
      .booking(id), .booking(series), .person(person), .roomClass(ofClass), .model(model),
      .unit(unit),
    ]
  }
}
extension NameCrewMate: RoomRequest { var subjects: [Subject?] { [.booking(id)] } }

extension Wiring {
  var bookingStore: BookingStore {
    BookingStore(context: context, expired: expired, roomStore: roomStore)
  }
  var bookingList: BookingList {
    BookingList(
      now: now, caller: caller, roomStore: roomStore, personStore: personStore, teaching: teaching,
      bookingStore: bookingStore,
      presenter: presenter, risks: risks, entryStore: entryStore)
  }
  var presenter: BookingPresenter {
    BookingPresenter(
      now: now, gear: gear, roomStore: roomStore, modelStore: modelStore, personStore: personStore,
      bookingStore: bookingStore, risks: risks)
  }
  var factLoader: FactLoader {
    FactLoader(
      now: now, gear: gear, roomStore: roomStore, modelStore: modelStore, unitStore: unitStore,
      personStore: personStore)
  }
  var borrowerRules: BorrowerRules {
    BorrowerRules(
      modelAccess: modelAccess, bookingStore: bookingStore, rulebookLoader: rulebookLoader)
  }
  var checks: BookingChecks { checks(raising: .stopping) }
  func checks(raising objections: Objections) -> BookingChecks {
    BookingChecks(
      caller: caller, objections: objections, borrowerRules: borrowerRules, setAside: setAside,
      history: objections.goesOn ? nil : history,
      bookingStore: bookingStore,
      admission: Admission(clashes: clashes, scheduleStore: scheduleStore, objections: objections))
  }
  var bookingHandlers: BookingHandlers {
    BookingHandlers(
      caller: caller, roomStore: roomStore, personStore: personStore, teaching: teaching,
      bookingStore: bookingStore,
      presenter: presenter, factLoader: factLoader, checks: checks, recorder: recorder)
  }
  var decisionHandlers: DecisionHandlers {
    DecisionHandlers(
      now: now, caller: caller, teaching: teaching, history: history, bookingStore: bookingStore,
      presenter: presenter,
      factLoader: factLoader, checks: checks)
  }
  var crewHandlers: CrewHandlers {
    CrewHandlers(
      caller: caller, personStore: personStore, history: history, bookingStore: bookingStore,
      presenter: presenter)
  }
  var expiry: BookingExpiry {
    BookingExpiry(now: now, history: history, bookingStore: bookingStore)
  }
}
