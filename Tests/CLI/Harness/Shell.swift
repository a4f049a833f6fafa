import Foundation
import GearbusServiceHost
import GearbusTestSupport
import GearbusZeroMQ
import Testing

@testable import GearbusCLI

/// One user's machine, on which `gear` command lines run inside this process.
///
/// A line is split as a shell would split it, and `~` stands for the home folder, which is new.
struct Shell: Sendable {
  /// What a line did. The home folder shows as `~` in its texts.
  struct Outcome {
    var status: Int32
    var output: String
    var errors: String

    var json: JSONValue {
      get throws { try JSON.decode(JSONValue.self, from: Array(output.utf8)) }
    }
  }

  static let signature = #"{"strokes": [[[0, 0], [20, 5], [40, 9]]]}"#

  let home: TemporaryFolder
  let clock: TestClock
  var variables: [String: String]
  /// What is typed at prompts that do not echo. With it, the three streams count as a terminal.
  var hiddenAnswers: [String]?
  var transport: @Sendable (BusConfiguration, CurveKeyPair?) throws -> any Transport = { _, _ in
    StubServices { Issue.record("\($0) was called without a room.") }
  }

  init(clock: TestClock = TestClock()) throws {
    home = try TemporaryFolder()
    self.clock = clock
    variables = ["HOME": home.path]
    try write("ink.json", Self.signature)
  }

  func setting(_ name: String, to value: String?) -> Shell {
    var copy = self
    copy.variables[name] = value.map(expand)
    return copy
  }

  func atTerminal(typing answers: String...) -> Shell {
    var copy = self
    copy.hiddenAnswers = answers
    return copy
  }

  func expand(_ text: String) -> String { text.replacing("~", with: home.path) }

  func write(_ name: String, _ text: String) throws {
    try Files.makeDirectory(URL(filePath: expand("~/" + name)).deletingLastPathComponent().path)
    _ = try home.write(name, text.utf8)
  }

  func read(_ name: String) throws -> String {
    String(decoding: try Files.read(expand("~/" + name)), as: UTF8.self)
  }

  func files(in folder: String) throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: expand("~/" + folder)).sorted()
  }

  func permissions(of name: String) throws -> Int? {
    try FileManager.default.attributesOfItem(atPath: expand("~/" + name))[.posixPermissions] as? Int
  }

  /// Runs a line, whatever comes of it.
  func run(_ line: String, input: String = "") async throws -> Outcome {
    try await capture(input: input) { await Gear.run(words(of: line), in: $0) }
  }

  /// Runs a line, and expects its exit status and some parts of what it shows. Runs of spaces count
  /// as one. Returns its standard output.
  @discardableResult
  func gear(
    _ line: String, input: String = "", status: Int32 = 0, shows parts: String...,
    sourceLocation: SourceLocation = #_sourceLocation
  ) async throws -> String {
    let outcome = try await run(line, input: input)
    let shown = (outcome.output + outcome.errors).withSingleSpaces
    try #require(outcome.status == status, "gear \(line): \(shown)", sourceLocation: sourceLocation)
    for part in parts where shown.range(of: part) == nil {
      Issue.record("gear \(line) lacks \(part.quoted): \(shown)", sourceLocation: sourceLocation)
    }
    return outcome.output
  }

  /// Runs a line, and expects it to succeed with exactly this output. Runs of spaces count as one.
  func gear(
    _ line: String, input: String = "", prints expected: String,
    sourceLocation: SourceLocation = #_sourceLocation
  ) async throws {
    let output = try await gear(line, input: input, sourceLocation: sourceLocation)
    #expect(output.withSingleSpaces == expected + "\n", sourceLocation: sourceLocation)
  }

  func json(_ line: String, sourceLocation: SourceLocation = #_sourceLocation) async throws
    -> JSONValue
  {
    let output = try await gear(line + " --json", sourceLocation: sourceLocation)
    return try JSON.decode(JSONValue.self, from: Array(output.utf8))
  }

  /// One field of each item that a list command gives.
  func column(_ field: String, of line: String) async throws -> [JSONValue?] {
    try await json(line).array?.map { $0[field] } ?? []
  }

  /// Runs a part of a command, on what a line gives it.
  @discardableResult
  func invoke(_ line: String, _ part: (Invocation) async throws -> Void) async throws -> Outcome {
    let parsed = try CommandLineParser(commands: Gear.commands).parse(words(of: line))
    guard case .run(_, let arguments) = parsed else { throw UsageError("\(line) runs nothing.") }
    return try await capture {
      try await part(Invocation(arguments, in: $0))
      return 0
    }
  }

  /// Gives the work a context whose streams are files, and reads them afterwards.
  func capture(input: String = "", _ work: (CommandContext) async throws -> Int32) async throws
    -> Outcome
  {
    let files = try (0..<3).map { _ in try unnamedFile() }
    try files[0].write(contentsOf: Data(input.utf8))
    try files[0].seek(toOffset: 0)
    let streams = files.map {
      Terminal.Stream(descriptor: $0.fileDescriptor, isTerminal: hiddenAnswers != nil)
    }
    let answers = Locked((hiddenAnswers ?? [])[...])
    let terminal = Terminal(input: streams[0], output: streams[1], errors: streams[2]) { _ in
      answers.withLock { $0.popFirst() }
    }
    let status = try await work(
      CommandContext(
        environment: Environment(variables: variables), terminal: terminal, now: clock.now,
        transport: transport))
    let texts = try files.dropFirst().map { file in
      try file.seek(toOffset: 0)
      let text = String(decoding: try file.readToEnd() ?? Data(), as: UTF8.self)
      return text.replacingOccurrences(of: home.path, with: "~")
    }
    return Outcome(status: status, output: texts[0], errors: texts[1])
  }

  private func unnamedFile() throws -> FileHandle {
    let path = "\(home.path)/stream-\([UInt8].random(count: 8).hex)"
    let descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
    guard descriptor >= 0 else { throw Files.failure("write", path) }
    unlink(path)
    return FileHandle(fileDescriptor: descriptor, closeOnDealloc: true)
  }

  private func words(of line: String) -> [String] { line.shellWords.map(expand) }
}

extension String {
  /// Split at spaces that are outside quotes of either kind.
  var shellWords: [String] {
    var words: [String] = []
    var word: String?
    var quote: Character?
    for character in self + " " {
      if character == quote {
        quote = nil
      } else if quote == nil, character == "'" || character == "\"" {
        quote = character
        word = word ?? ""
      } else if quote == nil, character == " " {
        if let word { words.append(word) }
        word = nil
      } else {
        word = (word ?? "") + String(character)
      }
    }
    return words
  }

  /// Without the spaces that line columns up.
  var withSingleSpaces: String {
    let lines = utf8.split(separator: 10, omittingEmptySubsequences: false).map {
      $0.split(separator: 32).map { String(decoding: $0, as: UTF8.self) }.joined(separator: " ")
    }
    return lines.joined(separator: "\n")
  }

  /// The web addresses in it.
  var links: [String] {
    split(whereSeparator: \.isWhitespace).filter { $0.hasPrefix("http") }.map(String.init)
  }
}
