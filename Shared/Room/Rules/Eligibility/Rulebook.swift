import Foundation
import GearbusContracts
import GearbusMessaging

/// The rules for models and categories as they bind one borrower, with what else those rules ask about.
package struct Rulebook {
  package static var empty: Rulebook { Rulebook() }

  /// Each without the limits that another replaces. A share that is kept binds those outside its class.
  package private(set) var rules: [LoanRule] = []
  /// Those that the borrower takes or teaches, and whose term has some of the loan.
  private(set) var classes: [RoomClass] = []
  package var trainings: [TrainingRecord] = []
  /// For how many people the gear is, which for a lesson is its students.
  package var heads = 1
  /// The classes whose term has only a part of the loan. Their limits hold beside those that they would replace.
  private var partly: [RoomClass.ID] = []

  private init() {}

  /// For a period, or with nil for some time from now on. `classes` are those that the person takes
  /// or teaches.
  package init(
    _ all: [LoanRule], for person: Person?, classes own: [RoomClass], during period: Period?,
    in room: Room, at now: Timestamp
  ) {
    let inTerm = ClassAccess(of: person?.id, classes: own, during: period, in: room, at: now)
      .granting
    classes = own.filter { inTerm.contains($0.id) || period?.overlaps($0.period(in: room)) == true }
    partly = classes.map(\.id).filter { !inTerm.contains($0) }
    for var rule in all {
      if rule.keptUntil ?? now <= now || own.contains(where: { $0.id == rule.forClass }) {
        (rule.kept, rule.keptUntil) = (nil, nil)
      }
      let isFor =
        rule.forClass.map(classes.map(\.id).contains) ?? rule.renterType.map {
          $0 == person?.renterType
        }
        ?? true
      if !isFor { rule.dropLimits() }
      if rule.forClass.map(partly.contains) == true, rule.approval == .automatic {
        rule.approval = nil
      }
      rules.append(rule)
    }
    keepOne(\.mostAtOnce) { $0 }
    keepOne(\.longestLoanHours) { $0 }
    keepOne(\.noticeMinutes) { -$0 }
    keepOne(\.hoursPerWeek) { $0 }
    keepOne(\.mostExtensions) { $0 }
    keepOne(\.approval) { -(LoanRule.Approval.known.firstIndex(of: $0) ?? 0) }
    rules.removeAll { !$0.setsLimit }
  }

  /// By all of a room's rules, records and classes, each class with its students, as an offline desk
  /// has them.
  package init(
    on booking: BookingRecord, rules all: [LoanRule], trainings: [TrainingRecord],
    classes: [RoomClass], given facts: BookingFacts
  ) {
    self.init(
      all, for: facts.person, classes: classes.filter { $0.has(facts.person.id) },
      during: booking.period, in: facts.room, at: facts.now)
    self.trainings = trainings.filter { $0.person == facts.person.id }
    heads = classes.first { $0.id == booking.lesson }?.included?.students?.count ?? 1
  }

  /// Leaves a limit, for each model or category, on the rule that is for the fewest people. Of
  /// several classes' rules, the most generous counts.
  private mutating func keepOne<Limit>(
    _ limit: WritableKeyPath<LoanRule, Limit?>, generosity: (Limit) -> Int
  ) {
    var best: [String: (index: Int, rank: (Int, Int))] = [:]
    for (index, rule) in rules.enumerated() {
      guard let value = rule[keyPath: limit], rule.forClass.map(partly.contains) != true else {
        continue
      }
      let rank = (rule.forClass != nil ? 2 : rule.renterType != nil ? 1 : 0, generosity(value))
      if let rival = best[rule.gearKey] {
        rules[rival.rank >= rank ? index : rival.index][keyPath: limit] = nil
        if rival.rank >= rank { continue }
      }
      best[rule.gearKey] = (index, rank)
    }
  }
}

extension LoanRule {
  /// The same for all rules about one model, or one category.
  package var gearKey: String { model?.description ?? Self.gearKey(ofCategory: category ?? "") }

  package static func gearKey(ofCategory name: String) -> String { "category:" + name.matchKey }

  /// Those of the rules that can be about these models.
  package static func gearKeys(of models: [GearModel]) -> [String] {
    (models.map(\.id.description) + models.compactMap(\.category).map(gearKey(ofCategory:)))
      .withoutRepeats
  }

  /// The fields that hold its limits. A training's has its name, since several can be needed.
  package var limitNames: [String] {
    let limits: KeyValuePairs<String, Any?> = [
      "mostAtOnce": mostAtOnce, "longestLoanHours": longestLoanHours,
      "noticeMinutes": noticeMinutes,
      "hoursPerWeek": hoursPerWeek, "mostExtensions": mostExtensions, "approval": approval,
      "kept": kept,
      "training \(training?.matchKey ?? "")": training,
    ]
    return limits.filter { $0.value != nil }.map(\.key)
  }

  package var setsLimit: Bool { !limitNames.isEmpty }

  func covers(_ gear: GearModel) -> Bool {
    model.map { $0 == gear.id } ?? (category?.matchKey == gear.category?.matchKey)
  }

  /// Leaves to another rule, for the same gear and people, the limits that both set.
  package mutating func giveWay(to other: LoanRule) {
    for limit in [
      \LoanRule.mostAtOnce, \.longestLoanHours, \.noticeMinutes, \.hoursPerWeek, \.mostExtensions,
      \.kept,
    ]
    where other[keyPath: limit] != nil { self[keyPath: limit] = nil }
    if other.approval != nil { approval = nil }
    if other.training?.matchKey == training?.matchKey { training = nil }
    if kept == nil { keptUntil = nil }
  }

  fileprivate mutating func dropLimits() {
    (mostAtOnce, longestLoanHours, noticeMinutes, hoursPerWeek) = (nil, nil, nil, nil)
    (mostExtensions, approval, training) = (nil, nil, nil)
  }
}
