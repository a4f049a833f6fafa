import GearbusDatabase

extension Operations {
  func offerLoanRules() {
    offer { $0.ruleHandlers.create }
    offer { $0.ruleHandlers.update }
    offer { $0.ruleHandlers.delete }
    offer { $0.ruleHandlers.list }
    offer { $0.trainingHandlers.grant }
    offer { $0.trainingHandlers.revoke }
    offer { $0.trainingHandlers.list }
  }
}

extension CreateRule: RoomRequest {
  var subjects: [Subject?] { [.model(model) ?? .roomClass(forClass) ?? .room(room)] }
}
extension UpdateRule: RoomRequest { var subjects: [Subject?] { [.rule(id)] } }
extension DeleteRule: RoomRequest { var subjects: [Subject?] { [.rule(id)] } }
extension ListRules: RoomListRequest {
  var things: [Subject?] { [.rule(id), .model(model), .person(person)] }
}
extension GrantTraining: RoomWrite {
  var subjects: [Subject?] { [.person(person), .roomClass(enrolledIn)] }
}
extension RevokeTraining: RoomWrite { var subjects: [Subject?] { [.training(id)] } }
extension ListTrainingRecords: RoomListRequest {
  var things: [Subject?] { [.training(id), .person(person), .roomClass(enrolledIn)] }
}

extension Wiring {
  var ruleStore: RuleStore {
    RuleStore(
      context: context, roomStore: roomStore, modelStore: modelStore, classStore: classStore,
      history: history)
  }
  var ruleHandlers: RuleHandlers {
    RuleHandlers(
      now: now, caller: caller, roomStore: roomStore, groupStore: groupStore,
      modelStore: modelStore, personStore: personStore, classStore: classStore,
      ruleStore: ruleStore, checks: ruleChecks)
  }
  var ruleChecks: RuleChecks {
    RuleChecks(
      context: context, modelStore: modelStore, classStore: classStore, ruleStore: ruleStore)
  }
  var rulebookLoader: RulebookLoader {
    RulebookLoader(classStore: classStore, ruleStore: ruleStore, trainingStore: trainingStore)
  }
  var keptShares: KeptShares {
    KeptShares(transaction: transaction, classStore: classStore)
  }
  var setAside: SetAside {
    SetAside(
      modelStore: modelStore, ruleStore: ruleStore, drawStore: drawStore, keptShares: keptShares,
      scheduleStore: scheduleStore)
  }
  var trainingStore: TrainingStore {
    TrainingStore(
      context: context, roomStore: roomStore, personStore: personStore, history: history)
  }
  var trainingHandlers: TrainingHandlers {
    TrainingHandlers(
      context: context, caller: caller, roomStore: roomStore, personStore: personStore,
      classStore: classStore, trainingStore: trainingStore)
  }
}
