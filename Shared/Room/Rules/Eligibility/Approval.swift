import GearbusContracts

/// Whether a member's booking has to be confirmed, and which instructors may do that besides the desk.
struct Approval {
  let isNeeded: Bool
  let instructors: [Person.ID]
  /// The rule that asks for it, if one does.
  let demandingRule: LoanRule?

  /// A line goes by its model's rule, or else its category's, its kit's, or the room's setting. Of a
  /// booking that is confirmed already, only what it adds needs approval.
  init(
    of booking: BookingRecord, changing old: BookingRecord?, under rulebook: Rulebook,
    given facts: BookingFacts
  ) {
    let deciding = LoanRule.Approval.known.reversed().flatMap { kind in
      rulebook.rules.filter { $0.approval == kind }
    }
    func rule(for line: BookingRecord.Line) -> LoanRule? {
      guard let model = line.model.flatMap({ facts.models[$0] }) else { return nil }
      return deciding.first { $0.model == model.id } ?? deciding.first { $0.covers(model) }
        ?? booking.lines.first { $0.id == line.partOf }.flatMap(rule)
    }
    let granted = old?.status == .requested ? nil : old
    let lines = booking.lines.filter { $0.kind != .kit || rule(for: $0) != nil }
    let rules = lines.filter { line in
      !booking.growth(over: granted) { $0.lines.filter { $0.id == line.id } }.isEmpty
    }.map(rule)
    // For a lesson, the borrower is the instructor. Otherwise they decide on all of it again.
    let byInstructor = lines.compactMap(rule).filter {
      $0.approval == .instructor && booking.lesson == nil
    }
    let byStaff = rules.compactMap(\.self).first { $0.approval == .staff }
    demandingRule = byStaff ?? byInstructor.first(where: rules.contains)
    isNeeded = demandingRule != nil || (rules.contains(nil) && !facts.room.autoConfirm)
    instructors =
      rulebook.classes.filter { group in
        byStaff == nil && !group.instructors.contains(booking.person)
          && byInstructor.contains { $0.forClass ?? group.id == group.id }
      }.flatMap(\.instructors).withoutRepeats
  }
}
