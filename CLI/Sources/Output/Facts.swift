import GearbusServiceHost

/// Names and values in two columns. One that has no value is left out.
enum Facts {
  static func render(_ facts: KeyValuePairs<String, String?>, custom: [String: String] = [:])
    -> String
  {
    let rows =
      facts.compactMap { name, value in value?.nonEmpty.map { (name, $0) } }
      + custom.sorted(by: <).map { ($0, $1) }
    let width = rows.map(\.0.displayWidth).max() ?? 0
    return rows.map { "\(($0 + ":").padded(toWidth: width + 1)) \($1)" }.joined(separator: "\n")
  }
}
