import Foundation
import GearbusContracts
import GearbusMessaging

// What each role may do to a booking, and what follows from a change.
extension BookingRecord {
  /// How far back a member's "now" may lie.
  private static let memberSlack = Duration.minutes(15)

  /// Refuses a new or changed booking that is beyond what this role may ask for.
  package func requireAllowed(
    for role: Role, changing old: BookingRecord?, given facts: BookingFacts
  )
    throws
  {
    if !role.isStaff { try checkTimes(changing: old, by: role, given: facts) }
    if !role.worksDesk { try checkMemberMay(changing: old, at: facts.now) }
  }

  /// Prices a new or changed booking, and sets its status. When anybody but staff asks for more, the
  /// prices that staff set give way to the rates, and a member's booking needs approval again.
  package mutating func settle(
    changing old: BookingRecord?, asksForMore: Bool, by role: Role,
    under rulebook: Rulebook = .empty, given facts: BookingFacts
  ) throws {
    if !role.isStaff, old != nil, asksForMore {
      for index in lines.indices where lines[index].model != nil {
        lines[index].amountOverride = nil
      }
    }
    if !role.worksDesk, status == .out,
      let rule = Approval(of: self, changing: old, under: rulebook, given: facts).demandingRule
    {
      throw rule.breach(
        "approval", of: nil, "needs approval for a longer loan. Ask the desk to extend it."
      ).refusal
    }
    if !role.worksDesk, status == .requested || (status == .confirmed && asksForMore) {
      let approval = Approval(of: self, changing: old, under: rulebook, given: facts)
      guard draw == nil || !approval.isNeeded else {
        throw ServiceError(
          .conflict,
          "Booking \(number) was won in a draw, and asking for more would make it a request again. Make a separate booking, or ask the desk."
        )
      }
      become(approval.isNeeded ? .requested : .confirmed, at: facts.now)
      approvers = approval.instructors.isEmpty ? nil : approval.instructors
    }
    let relied = try ModelRules(booking: self, old: old, rulebook: rulebook, facts: facts)
      .trainingsReliedOn()
    if !relied.isEmpty { trainings = ((trainings ?? []) + relied).withoutRepeats }
    if extends(old) { extensions = (extensions ?? 0) + 1 }
    offeredUntil = nil
    if period != old?.period { recountDays(in: facts.room) }
    try price()
    settleStatus(at: facts.now)
  }

  /// Times that would change what is owed for days that are past are for staff to give.
  private func checkTimes(changing old: BookingRecord?, by role: Role, given facts: BookingFacts)
    throws
  {
    let past = facts.now - Self.memberSlack
    guard period.start == old?.period.start || period.start >= past else {
      throw ServiceError.invalid(field: "from", "must not be in the past")
    }
    guard let old, period.end != old.period.end else { return }
    guard period.end >= past else {
      throw ServiceError.invalid(field: "to", "must not be in the past")
    }
    if try old.accruingFee(given: facts) > 0 {
      try role.requireStaff(for: "to", "would end a late fee, which")
    }
  }

  private func checkMemberMay(changing old: BookingRecord?, at now: Timestamp) throws {
    guard period.end == old?.period.end || period.closedEnd != nil else {
      throw ServiceError(.forbidden, field: "to", "can be open-ended only when staff book")
    }
    // A member could otherwise lower the price, or wipe out a late fee, and bring nothing back.
    guard let old, old.hasCrossedDesk else { return }
    guard lines == old.lines, period.start == old.period.start,
      period.end >= old.period.end, old.period.end > now
    else {
      throw ServiceError(
        .forbidden,
        "Once gear has gone out, a member can only extend the loan, and only before it is due. Ask the staff."
      )
    }
  }
}

extension Role {
  /// Whether they may set prices and override rules.
  package var isStaff: Bool { includes(.staff) }
  /// Whether they see and book for everybody.
  package var worksDesk: Bool { includes(.desk) }

  /// Throws `forbidden` to a desk worker or a member. `what` is followed by "is only for staff".
  package func requireStaff(for field: String, _ what: String = "") throws {
    guard !isStaff else { return }
    throw ServiceError(.forbidden, field: field, "\(what) is only for staff".trimmed)
  }
}
