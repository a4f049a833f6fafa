import GearbusServiceHost

/// One command, declared once for the parser and for `--help`.
struct Command: Sendable {
  /// One or two words.
  let name: String
  /// Its operands: `FILE` is required, `[FILE]` is optional, and `...` takes any more.
  let operands: [String]
  let summary: String
  let details: String
  let options: [Option]
  let example: String
  let run: @Sendable (Arguments) async throws -> Void

  init(
    _ name: String, _ operands: [String] = [], summary: String, details: String = "",
    options: [Option] = [],
    example: String, run: @escaping @Sendable (Arguments) async throws -> Void
  ) {
    self.name = name
    self.operands = operands
    self.summary = summary
    self.details = details
    self.options = options
    self.example = example
    self.run = run
  }
}

struct Option: Sendable {
  let name: String
  /// What its value is called. Nil for a switch.
  let value: String?
  let help: String
  var repeats = false

  init(_ name: String, _ value: String? = nil, help: String, repeats: Bool = false) {
    self.name = name
    self.value = value
    self.help = help
    self.repeats = repeats
  }

  static let json = Option("json", help: "print JSON, for scripts")
  static let room = Option(
    "room", "ROOM", help: "a room's name or id (default: GEAR_ROOM, else the oldest)")
  static let roomData = Option(
    "data", "DIR", help: "the room's folder (default: the one that holds GEAR_CONFIG)")
  static let data = Option(
    "data", "DIR", help: "the room's folder (default: ~/.local/share/gearbus)")
}

/// A command line that makes no sense. Nothing has been done.
struct UsageError: Error, Equatable {
  let message: String

  init(_ message: String) { self.message = message }
}

/// What was given to a command.
struct Arguments: Sendable {
  var operands: [String] = []
  var options: [String: [String]] = [:]

  subscript(option: String) -> String? { options[option]?.last }

  func has(_ option: String) -> Bool { options[option] != nil }
  func all(_ option: String) -> [String] { options[option] ?? [] }

  func require(_ option: String) throws -> String {
    guard let value = self[option] else { throw UsageError("--\(option) is required.") }
    return value
  }

  func number<Value: LosslessStringConvertible & Comparable>(
    _ option: String, in range: ClosedRange<Value>
  ) throws -> Value? {
    guard let text = self[option] else { return nil }
    guard let value = Value(text), range.contains(value) else {
      throw UsageError(
        "--\(option) must be a number from \(range.lowerBound) to \(range.upperBound), not \(text.quoted)."
      )
    }
    return value
  }

  func choice(_ option: String, among names: [String]) throws -> String? {
    try self[option].map { try Self.check($0, among: names, named: "--\(option)") }
  }

  func operand<Value: OpenEnum>(_ index: Int, named name: String) throws -> Value {
    Value(name: try Self.check(operands[index], among: Value.known.map(\.name), named: name))
  }

  private static func check(_ text: String, among names: [String], named name: String) throws
    -> String
  {
    guard names.contains(text) else {
      throw UsageError(
        "\(name) must be one of \(names.joined(separator: ", ")), not \(text.quoted)."
          + Spelling.hint(for: text, among: names))
    }
    return text
  }

  func choice<Value: OpenEnum>(_ option: String) throws -> Value? {
    try choice(option, among: Value.known.map(\.name)).map(Value.init(name:))
  }
}
