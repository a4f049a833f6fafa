import GearbusDatabase
import GearbusRules

/// Adds and changes rules, through the operations that staff use.
struct RuleImport {
  let run: ImportRun
  let groupStore: GroupStore
  let modelStore: ModelStore
  let classStore: ClassStore
  let ruleStore: RuleStore
  let ruleHandlers: RuleHandlers
  let classIndex: ClassIndex

  func apply(_ rows: [RuleRow]) throws {
    let named = Set(rows.compactMap(\.id))
    var taken: Set<LoanRule.ID> = []
    for row in rows {
      try run.attempt(row.row) {
        let (request, rules) = try lookUp(row)
        let free = rules.filter { !taken.contains($0.id) }
        let limits = Self.limitNames(of: request, in: run.room.id)
        // The same gear and people can have several rules, but no two of them set the same limit.
        let before =
          free.first { $0.id == row.id }
          ?? free.first { !named.contains($0.id) && $0.limitNames.contains(where: limits.contains) }
        let rule =
          try before.map { try update($0, to: request, clearing: row.cleared) }
          ?? ruleHandlers.create(request)
        taken.insert(rule.id)
        run.count(
          row.row, .init(from: before, to: rule),
          "\(before == nil ? "New rule" : "The rule") for \(rule.subject): "
            + [before, rule].compactMap { $0?.words.joined(separator: ", ") }.joined(
              separator: " → "))
      }
    }
  }

  /// The row as a request, and the rules that there are for its gear and people.
  private func lookUp(_ row: RuleRow) throws -> (CreateRule, [LoanRule]) {
    var request = row.request
    request.room = run.room.id
    request.model = try row.model.map { try modelStore.require(named: $0, in: run.room.id).id }
    // An export has no tab for groups, and can have a rule for one that nothing is in yet.
    if row.id != nil {
      try groupStore.addIfMissing(.category, request.category, at: (row.row, .category), of: run)
      try groupStore.addIfMissing(
        .renterType, request.renterType, at: (row.row, .renterType), of: run)
    }
    let key = LoanRule(
      id: "", room: run.room.id, model: request.model, category: request.category, version: 0
    ).gearKey
    let rules = try ruleStore.all(about: [key], in: run.room.id)
    request.forClass = try row.group.map { wanted in
      // Two classes can have one name, and a rule stays with its own.
      let own = try rules.first { $0.id == row.id }?.forClass.map { try classStore.find($0) }
      if let own, ClassName(of: own).key == wanted.key { return own.id }
      return try classIndex.require(wanted, field: "class").id
    }
    try request.validate()
    return (
      request,
      rules.filter {
        $0.forClass == request.forClass && $0.renterType?.matchKey == request.renterType?.matchKey
      }
    )
  }

  private func update(_ rule: LoanRule, to wanted: CreateRule, clearing cleared: [Column]) throws
    -> LoanRule
  {
    try ruleHandlers.update(
      UpdateRule(
        id: rule.id, mostAtOnce: wanted.mostAtOnce, longestLoanHours: wanted.longestLoanHours,
        noticeMinutes: wanted.noticeMinutes, hoursPerWeek: wanted.hoursPerWeek,
        mostExtensions: wanted.mostExtensions, approval: wanted.approval,
        training: cleared.contains(.training) ? "" : wanted.training, kept: wanted.kept,
        keptUntil: run.room.reads(wanted.keptUntil, as: rule.keptUntil) ? nil : wanted.keptUntil,
        clear: cleared.filter { $0 != .training }.map(\.name)))
  }

  private static func limitNames(of request: CreateRule, in room: Room.ID) -> [String] {
    LoanRule(
      id: "", room: room, mostAtOnce: request.mostAtOnce,
      longestLoanHours: request.longestLoanHours,
      noticeMinutes: request.noticeMinutes, hoursPerWeek: request.hoursPerWeek,
      mostExtensions: request.mostExtensions, approval: request.approval,
      training: request.training,
      kept: request.kept, version: 0
    ).limitNames
  }
}
