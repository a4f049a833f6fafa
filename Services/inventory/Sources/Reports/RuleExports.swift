import GearbusDatabase
import GearbusRules

struct RuleExports {
  let personStore: PersonStore
  let classStore: ClassStore
  let ruleStore: RuleStore
  let trainingStore: TrainingStore

  func rules(of room: Room) throws -> Table {
    let gear: [(String, (LoanRule) throws -> Table.Cell)] = [
      ("Model", { .text($0.modelName) }), ("Category", { .text($0.category) }),
      ("Renter Type", { .text($0.renterType) }),
    ]
    let limits: [(String, (LoanRule) throws -> Table.Cell)] = [
      ("Most At Once", { .number($0.mostAtOnce) }),
      ("Longest Loan Hours", { .number($0.longestLoanHours) }),
      ("Notice Minutes", { .number($0.noticeMinutes) }),
      ("Hours Per Week", { .number($0.hoursPerWeek) }),
      ("Most Extensions", { .number($0.mostExtensions) }),
      ("Approval", { .text($0.approval?.name) }), ("Training", { .text($0.training) }),
      ("Kept", { .number($0.kept) }), ("Kept Until", { .time($0.keptUntil) }),
      ("Rule ID", { .text($0.id.description) }),
    ]
    return try Table(
      "Rules", of: ruleStore.all(in: room.id), currency: room.currency,
      gear + Table.classColumns { try $0.forClass.map { try classStore.find($0) } } + limits)
  }

  func training(of room: Room) throws -> Table {
    let records = try trainingStore.all(in: room.id).sorted {
      ($0.training.matchKey, $0.personName) < ($1.training.matchKey, $1.personName)
    }
    return try Table(
      "Training", of: records, currency: room.currency,
      [
        ("Name", { .text($0.personName) }),
        ("Number", { .text(try personStore.person($0.person).number) }),
        ("Email", { .text(try personStore.person($0.person).email) }),
        ("Training", { .text($0.training) }), ("Valid Until", Self.end),
        ("Granted By", { .text($0.grantedBy) }), ("Granted On", { .time($0.grantedAt) }),
        ("Person ID", { .text($0.person.description) }),
      ])
  }

  /// Its last day, unless it lapses in the course of one.
  private static func end(of record: TrainingRecord) -> Table.Cell {
    record.lastDay == record.until?.day ? .time(record.until) : .day(record.lastDay)
  }
}
