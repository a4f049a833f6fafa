import GearbusContracts
import GearbusMessaging

extension GearUnit {
  package func requireLendable(field: String) throws {
    guard condition.isLendable else {
      throw ServiceError(
        .conflict, field: field,
        "\(tag) cannot be lent: it is \(condition)\(conditionNote.map { " (\($0))" } ?? "")")
    }
  }

  /// A note is about one condition, so it goes when that changes.
  package mutating func set(_ condition: Condition?, note: String?) {
    if let condition, condition != self.condition {
      self.condition = condition
      conditionNote = nil
    }
    conditionNote.edit(note)
  }

  /// Only staff put a unit back in the pool, so a report of a lesser fault leaves it out.
  package mutating func reportDamage(_ reported: Condition, note: String?) {
    set(condition.isLendable ? reported : nil, note: note)
  }
}
