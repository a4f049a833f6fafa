import GearbusDatabase
import GearbusRules

/// Loads the rules that bind a booking's borrower.
struct RulebookLoader {
  let classStore: ClassStore
  let ruleStore: RuleStore
  let trainingStore: TrainingStore

  func rulebook(on booking: BookingRecord, given facts: BookingFacts) throws -> Rulebook {
    let keys = LoanRule.gearKeys(of: booking.models.compactMap { facts.models[$0] })
    let rules = try ruleStore.all(about: keys, in: booking.room)
    guard !rules.isEmpty else { return .empty }
    var rulebook = Rulebook(
      rules, for: facts.person, classes: try classStore.classes(of: booking.person),
      during: booking.period,
      in: facts.room, at: facts.now)
    if rulebook.rules.contains(where: { $0.training != nil }) {
      rulebook.trainings = try trainingStore.all(of: booking.person)
    }
    if let lesson = booking.lesson { rulebook.heads = try classStore.students(of: lesson).count }
    return rulebook
  }
}
