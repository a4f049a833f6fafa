import GearbusDatabase
import GearbusRules

struct TrainingHandlers {
  let context: CallContext
  let caller: RoomCaller
  let roomStore: RoomStore
  let personStore: PersonStore
  let classStore: ClassStore
  let trainingStore: TrainingStore

  func grant(_ request: GrantTraining) throws -> GrantedTraining {
    var people =
      try request.person.map { [try personStore.borrower($0, field: "person", for: caller)] } ?? []
    if let id = request.enrolledIn {
      let group = try classStore.find(id, field: "enrolledIn")
      let students = Set(try classStore.students(of: id))
      people = try personStore.members(of: id).filter { students.contains($0.id) }
      guard !people.isEmpty else {
        throw ServiceError(
          .conflict, field: "enrolledIn", "\(group.fullName.quoted) has no students")
      }
    }
    return GrantedTraining(records: try people.map { try grant(request, to: $0) })
  }

  func revoke(_ request: RevokeTraining) throws -> NoReply {
    try trainingStore.remove(trainingStore.find(request.id))
    return NoReply()
  }

  func list(_ request: ListTrainingRecords) throws -> Page<TrainingRecord> {
    try trainingStore.page(request, in: roomStore.room(meantBy: request), for: caller)
  }

  private func grant(_ request: GrantTraining, to person: Person) throws -> TrainingRecord {
    let room = try roomStore.room(person.room)
    let old = try trainingStore.record(of: person.id, named: request.training)
    var record = TrainingRecord(
      id: old?.id ?? .unique(prefix: "trn"), room: room.id, person: person.id,
      personName: person.name,
      training: request.training.trimmed,
      grantedBy: request.grantedBy?.trimmed ?? context.author?.username,
      grantedAt: context.now.in(room.zone),
      until: try request.until.map { try room.moment(ending: $0, field: "until") },
      version: old?.version ?? 0)
    if let old, request.enrolledIn != nil, old.end > record.end { return old }
    try trainingStore.save(&record)
    return record
  }
}
