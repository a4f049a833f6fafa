import GearbusDatabase

extension Operations {
  func offerProblems() {
    offer { $0.problemHandlers.settle }
    offer { $0.problemHandlers.list }
    service.handle(ReportProblem.self) { [database] request, call in
      try await database.perform(request, for: call) {
        try $0.problemHandlers.report(request, attachments: call.attachments)
      }
    }
    service.handleWithAttachments(GetProblemPhoto.self) { [database] request, call in
      try await database.read(request, for: call) { try $0.problemHandlers.photo(request) }
    }
  }
}

extension ReportProblem: RoomRequest { var subjects: [Subject?] { [.booking(booking)] } }
extension SettleProblem: RoomWrite { var subjects: [Subject?] { [.problem(id)] } }
extension ListProblems: RoomListRequest {
  var things: [Subject?] { [.problem(id), .booking(booking)] }
}
extension GetProblemPhoto: RoomRequest { var subjects: [Subject?] { [.problem(id)] } }

extension Wiring {
  var problemStore: ProblemStore {
    ProblemStore(context: context, personStore: personStore, bookingStore: bookingStore)
  }
  var problemHandlers: ProblemHandlers {
    ProblemHandlers(
      context: context, caller: caller, roomStore: roomStore, unitStore: unitStore,
      photoStore: photoStore, history: history, bookingStore: bookingStore,
      problemStore: problemStore)
  }
}
