import GearbusServiceHost

/// Labels and values in two columns. A row that has no value is left out.
enum DetailList {
  typealias Row = (label: String, value: String?)

  static func render(_ details: KeyValuePairs<String, String?>) -> String {
    render(rows: details.map { ($0.key, $0.value) })
  }

  /// A room's own fields come last, in order of name.
  static func render(rows: [Row], custom: [String: String] = [:]) -> String {
    let filled =
      rows.compactMap { label, value in value?.nonEmpty.map { (label, $0) } }
      + custom.sorted(by: <).map { ($0, $1) }
    let width = filled.map(\.0.displayWidth).max() ?? 0
    return filled.map { "\(($0 + ":").padded(toWidth: width + 1)) \($1)" }.joined(separator: "\n")
  }
}
