import GearbusDatabase
import GearbusRules

extension Operations {
  func offerHandOvers() {
    offer { $0.scans.lookUp }
    offer { $0.checkOutHandlers.prep }
    offerLoan { $0.checkOutHandlers.checkOut }
    offerLoan { $0.checkOutHandlers.walkUp }
    offer { $0.checkOutHandlers.swap }
    offer { wiring in
      { (request: CheckIn) in try wiring.once(request) { try $0.checkInHandlers.checkIn(request) } }
    }
    offer { $0.checkInHandlers.shelve }
    service.handle(ReportDamage.self) { [database] request, call in
      try await database.perform(request, for: call) { wiring in
        try wiring.once(request) {
          try $0.checkInHandlers.reportDamage(request, attachments: call.attachments)
        }
      }
    }
    offer { $0.lossHandlers.declareLost }
    offer { $0.lossHandlers.declareFound }
    offer { $0.correctionHandlers.undoScan }
    offer { $0.correctionHandlers.voidCheckOut }
    offer { $0.handOverList.list }
  }

  /// Offers a step that lends gear, and that a desk may have kept in a queue.
  private func offerLoan<Request: QueueableRequest & RoomRequest>(
    _ handler: @escaping @Sendable (Wiring) -> (Request) throws -> Booking
  ) where Request.Reply == Booking {
    offer { wiring in
      { (request: Request) in
        try wiring.once(request) { DeskResult(bookings: [try handler($0)(request)]) }.bookings.first
          .orNotFound("occasion.id", "was used for a step of another kind")
      }
    }
  }
}

extension Wiring {
  var handOverStore: HandOverStore { HandOverStore(context: context) }
  var handOverList: HandOverList {
    HandOverList(
      caller: caller, roomStore: roomStore, bookingStore: bookingStore, handOverStore: handOverStore
    )
  }
  var handOverWriter: HandOverWriter {
    HandOverWriter(
      context: context, roomStore: roomStore, personStore: personStore, history: history,
      presenter: presenter, handOverStore: handOverStore)
  }
  var recorder: StepRecorder {
    StepRecorder(
      context: context, modelStore: modelStore, unitStore: unitStore, history: history,
      bookingStore: bookingStore, factLoader: factLoader, entryStore: entryStore)
  }
  var scans: Scans {
    Scans(
      now: now, caller: caller, roomStore: roomStore, unitStore: unitStore,
      repairStore: repairStore, personStore: personStore, bookingStore: bookingStore)
  }
  var checkOutHandlers: CheckOutHandlers {
    CheckOutHandlers(
      now: now, caller: caller, unitStore: unitStore, personStore: personStore,
      bookingStore: bookingStore, presenter: presenter, factLoader: factLoader, checks: checks,
      handOverWriter: handOverWriter, recorder: recorder, scans: scans)
  }
  var checkInHandlers: CheckInHandlers {
    CheckInHandlers(
      caller: caller, unitStore: unitStore, photoStore: photoStore, bookingStore: bookingStore,
      presenter: presenter, handOverWriter: handOverWriter, recorder: recorder, scans: scans)
  }
  var lossHandlers: LossHandlers {
    LossHandlers(unitStore: unitStore, presenter: presenter, recorder: recorder, scans: scans)
  }
  var correctionHandlers: CorrectionHandlers {
    CorrectionHandlers(
      caller: caller, unitStore: unitStore, history: history, bookingStore: bookingStore,
      presenter: presenter, handOverStore: handOverStore, recorder: recorder)
  }
  var occasions: Occasions {
    Occasions(
      context: context, caller: caller, roomStore: roomStore, history: history,
      bookingStore: bookingStore, presenter: presenter)
  }

  fileprivate func once(_ request: some QueueableRequest, _ step: (Wiring) throws -> DeskResult)
    throws -> DeskResult
  {
    try occasions.once(request.occasion) { try step(with($0)) }
  }
}

extension LookUp: RoomRequest {
  var subjects: [Subject?] {
    [room == nil ? .tag(code)?.or(.room(nil)) : .tag(code), room.map { .room($0) }]
  }
}
extension PrepBooking: RoomWrite { var subjects: [Subject?] { [.booking(id), .tags(tags)] } }
extension CheckOut: RoomWrite {
  var subjects: [Subject?] { [.booking(id), .tags(tags), .occasion(occasion)] }
}
extension WalkUp: RoomWrite {
  var subjects: [Subject?] { [.person(person), .tags(tags), .occasion(occasion)] }
}
extension SwapUnit: RoomWrite {
  var subjects: [Subject?] { [.booking(booking), .tags([tag, newTag])] }
}
extension CheckIn: RoomWrite {
  var subjects: [Subject?] {
    [.booking(booking), .tags(tags), .tags(damage?.map(\.tag)), .occasion(occasion)]
  }
}
extension Shelve: RoomWrite { var subjects: [Subject?] { [.booking(booking), .tags(tags)] } }
extension ReportDamage: RoomRequest {
  var subjects: [Subject?] { [.booking(booking), .tag(tag), .occasion(occasion)] }
}
extension DeclareLost: RoomWrite {
  var subjects: [Subject?] { [.booking(booking), .tags(tags)] }
}
extension DeclareFound: RoomWrite {
  var subjects: [Subject?] { [.booking(booking), .tags(tags)] }
}
extension UndoScan: RoomWrite { var subjects: [Subject?] { [.tag(tag)] } }
extension VoidCheckOut: RoomWrite { var subjects: [Subject?] { [.booking(id)] } }
extension ListHandOvers: RoomRequest {
  var subjects: [Subject?] { [.booking(booking), .handOver(id)] }
}
