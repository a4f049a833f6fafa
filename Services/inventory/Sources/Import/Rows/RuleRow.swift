import GearbusDatabase

/// A rule for a model or category.
struct RuleRow: Sendable {
  static let limits: [Column] = [
    .mostAtOnce, .longestLoanHours, .noticeMinutes, .hoursPerWeek, .mostExtensions, .approval,
    .training, .kept, .keptUntil,
  ]

  private static let units: [(name: String, mark: String, minutes: Int)] = [
    ("hour", "hour", 60), ("day", "day", 1440), ("week", "week", 10_080), ("minute", "min", 1),
  ]

  var row: Int
  var id: LoanRule.ID?
  var model: String?
  var group: ClassName?
  /// All but its model and class, which have yet to be looked up.
  var request: CreateRule
  /// The limits that have a column, and an empty cell.
  var cleared: [Column]

  init(_ cells: CellReader) {
    func name(_ column: Column) -> String? {
      cells.word(column).flatMap { $0.meansNothing ? nil : $0 }
    }
    row = cells.row
    id = cells.word(.ruleId).map { LoanRule.ID($0) }
    model = cells.word(.model)
    group = ClassName(cells.word(.class), in: cells)
    request = CreateRule(
      category: cells.word(.category), renterType: cells.word(.renterType),
      mostAtOnce: cells.quantity(.mostAtOnce),
      longestLoanHours: Self.length(.longestLoanHours, inUnitsOf: 60, in: cells),
      noticeMinutes: Self.length(.noticeMinutes, inUnitsOf: 1, in: cells),
      hoursPerWeek: cells.quantity(.hoursPerWeek), mostExtensions: cells.quantity(.mostExtensions),
      approval: name(.approval).flatMap { _ in cells.choice(.approval) }, training: name(.training),
      kept: cells.quantity(.kept), keptUntil: cells.time(.keptUntil) ?? nil)
    cleared = Self.limits.filter { cells.raw($0)?.meansNothing == true }
    if (model == nil) == (request.category == nil) {
      cells.fail(
        cells.has(.model) ? .model : .category,
        model == nil
          ? "The row names no model and no category."
          : "A rule is for a model or for a category. Leave one of the two empty.")
    }
    if group != nil, request.renterType != nil {
      cells.fail(.class, "A rule is for a class or for a renter type. Leave one of the two empty.")
    }
  }

  /// A length of time, in units of so many minutes. The heading can name another unit, as in "Notice (days)".
  private static func length(_ column: Column, inUnitsOf size: Int, in cells: CellReader) -> Int? {
    guard let count = cells.quantity(column, upTo: 10_000_000) else { return nil }
    let heading = cells.heading(of: column)?.lowercased() ?? ""
    guard let unit = units.first(where: { heading.contains($0.mark) }) else {
      let name = units.first { $0.minutes == size }?.name ?? ""
      cells.warnOnce(column, "The heading names no unit, so the column was read as \(name)s.")
      return count
    }
    if !(count * unit.minutes).isMultiple(of: size) {
      cells.fail(column, "It is not a whole number of hours.")
    }
    return count * unit.minutes / size
  }
}
