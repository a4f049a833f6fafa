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
  let run: @Sendable (Invocation) async throws -> Void

  init(
    _ name: String, _ operands: [String] = [], summary: String, details: String = "",
    options: [Option] = [],
    example: String, run: @escaping @Sendable (Invocation) async throws -> Void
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
