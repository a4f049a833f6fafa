import GearbusServiceHost

/// Reads options that set a field, or with the word `none` remove it.
final class EditReader {
  static let help =
    "The word `none` removes a number, an amount or a date. An empty text removes a text."

  private let invocation: Invocation
  private let currency: Currency
  private var cleared: [String] = []

  init(_ invocation: Invocation, currency: Currency) {
    self.invocation = invocation
    self.currency = currency
  }

  /// For a request's `clear`. Read it after the fields.
  var clear: [String]? { cleared.isEmpty ? nil : cleared }

  func text(_ option: String) -> String? { invocation[option] }

  func amount(_ option: String) throws -> Money? {
    try read(option) { try Values.amount($0, named: "--\(option)", in: currency) }
  }

  func number(_ option: String) throws -> Int? {
    try read(option) { _ in try invocation.number(option, in: 0...1_000_000_000) }
  }

  func percent(_ option: String) throws -> Double? {
    try read(option) { _ in try invocation.number(option, in: 0.0...1000) }
  }

  func day(_ option: String) throws -> CalendarDay? {
    try read(option) { try Values.day($0, named: "--\(option)") }
  }

  func time(_ option: String, in room: Room) throws -> RoomTime? {
    try read(option) { _ in try invocation.moment(option, in: room).map { RoomTime($0) } }
  }

  func choice<Value: OpenEnum>(_ option: String) throws -> Value? {
    try read(option) { _ in try invocation.choice(option) }
  }

  /// `--custom NAME=VALUE`, as often as it is given.
  func custom() throws -> [String: String]? {
    try invocation.options["custom"]?.reduce(into: [:]) { fields, text in
      let (name, value) = try Values.pair(text, option: "custom", like: "Mount=EF")
      fields[name] = value
    }
  }

  /// An option's name is its field's, with hyphens.
  private func read<Value>(_ option: String, _ parse: (String) throws -> Value?) throws -> Value? {
    guard let text = invocation[option] else { return nil }
    guard text == "none" else { return try parse(text) }
    cleared.append(
      option.split(separator: "-").enumerated().map { $0 == 0 ? String($1) : $1.capitalized }
        .joined())
    return nil
  }
}
