import GearbusServiceHost

extension LoanRule {
  /// Its gear and whom it is for, such as `Cinema camera (faculty)` or `category Lenses`.
  var title: String {
    (model == nil ? "category " : "") + gearName
      + ((className ?? renterType).map { " (\($0))" } ?? "")
  }

  var limitsText: String { words.joined(separator: ", ") }

  static func table(_ rules: [LoanRule]) -> String {
    Table.render(
      rules, empty: "No rules for models or categories.", .text("RULE") { $0.title },
      .text("LIMITS") { $0.limitsText }, .text("ID") { $0.id.description })
  }
}
