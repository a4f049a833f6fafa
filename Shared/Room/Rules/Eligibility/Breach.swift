import GearbusContracts
import GearbusMessaging

/// A room rule that a booking goes against. Staff may override it, with a reason.
package struct Breach {
  package let rule: String
  package let refusal: ServiceError

  /// What tells it from the breach of another rule of its kind, or of a later block.
  package var identity: String {
    let source = refusal.details["ruleId"] ?? refusal.details["draw"] ?? refusal.details["model"]
    return "\(rule):\(source?.string ?? (rule == "block" ? refusal.message : ""))"
  }

  package init(_ rule: String, _ refusal: ServiceError) {
    var refusal = refusal
    refusal.details["rule"] = .string(rule)
    self.rule = rule
    self.refusal = refusal
  }

  package init(_ rule: String, field: String, _ problem: String) {
    self.init(rule, ServiceError(.conflict, field: field, problem))
  }
}

extension Objections {
  /// Raises each breach, unless staff give a reason to go against them.
  package func raise(_ breaches: [Breach], override: String?, by role: Role) throws {
    guard override == nil else { return try role.requireStaff(for: "override") }
    for breach in breaches { try raise(breach.refusal) }
  }
}
