import GearbusDatabase
import GearbusRules

/// Refuses a rule that cannot be met, or that contradicts itself, the room or another rule.
struct RuleChecks {
  let context: CallContext
  let modelStore: ModelStore
  let classStore: ClassStore
  let ruleStore: RuleStore

  func requireSound(_ rule: LoanRule, replacing old: LoanRule, in room: Room) throws {
    let others = try ruleStore.all(about: [rule.gearKey], in: room.id).filter { $0.id != rule.id }
    try checkShare(of: rule, replacing: old, beside: others)
    guard rule.setsLimit else {
      throw ServiceError(.invalid, "A rule has to set a limit, such as `mostAtOnce` or `training`.")
    }
    try checkTimes(of: rule, in: room)
    if rule.approval == .instructor, let group = try rule.forClass.map({ try classStore.find($0) }),
      group.instructors.isEmpty
    {
      throw ServiceError(
        .conflict, field: "approval", "needs an instructor, and \(group.fullName.quoted) has none")
    }
    for other in others where (other.renterType, other.forClass) == (rule.renterType, rule.forClass)
    {
      guard let limit = rule.limitNames.first(where: other.limitNames.contains) else { continue }
      var error = ServiceError(
        .conflict, field: String(limit.prefix { $0 != " " }),
        "is set already, by the rule for \(other.subject): \(other.words.joined(separator: ", ")). Change that one"
      )
      error.details["ruleId"] = .string(other.id.description)
      throw error
    }
  }

  private func checkTimes(of rule: LoanRule, in room: Room) throws {
    if let hours = rule.longestLoanHours, let most = room.longestLoanHours, hours > most {
      throw ServiceError(
        .conflict, field: "longestLoanHours",
        "is \(hours), and the room allows no loan of more than \(counted(most, "hour")). Raise the room's limit first"
      )
    }
    // A loan over Sunday night can use up two weeks' hours.
    if let hours = rule.longestLoanHours, let weekly = rule.hoursPerWeek, weekly < 168,
      hours > 2 * weekly
    {
      throw ServiceError.invalid(
        field: "longestLoanHours",
        "is \(hours), which no loan can reach with \(counted(weekly, "hour")) a week")
    }
    if let minutes = rule.noticeMinutes, let days = room.horizonDays, minutes >= days * 1440 {
      throw ServiceError(
        .conflict, field: "noticeMinutes",
        "is \(minutes), and the room takes bookings only \(counted(days, "day")) ahead, so nothing could be booked"
      )
    }
  }

  private func checkShare(of rule: LoanRule, replacing old: LoanRule, beside others: [LoanRule])
    throws
  {
    guard (rule.kept, rule.keptUntil) != (old.kept, old.keptUntil),
      rule.kept != nil || rule.keptUntil != nil
    else { return }
    guard let kept = rule.kept, let release = rule.keptUntil, let id = rule.model,
      rule.forClass != nil
    else {
      throw ServiceError.invalid(
        field: "kept", "needs all of `model`, `forClass`, `kept` and `keptUntil`")
    }
    guard release > context.now else {
      // An export has the shares that were released too.
      if context.isImport { return }
      throw ServiceError.invalid(field: "keptUntil", "is \(release.dayAndMinute), which has passed")
    }
    let model = try modelStore.model(id)
    guard try model.kind != .kit || modelStore.hasUnits(id) else {
      throw ServiceError(
        .conflict, field: "kept",
        "is not for \(model.name.quoted), a kit without cases. Keep its parts")
    }
    let taken = others.filter { $0.keptUntil ?? context.now > context.now }.compactMap(\.kept)
      .reduce(0, +)
    guard kept + taken <= model.size else {
      throw ServiceError(
        .conflict, field: "kept",
        "is \(kept), and the room has \(model.size) × \(model.name.quoted) to lend\(taken > 0 ? ", of which \(taken) are kept for other classes" : "")"
      )
    }
  }
}
