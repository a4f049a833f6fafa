import Foundation
import GearbusServiceHost

/// Standard input, output and error.
struct Terminal: Sendable {
  struct Stream: Sendable {
    var descriptor: Int32
    /// False for a file or a pipe.
    var isTerminal: Bool
  }

  /// Output that is lost must not look like success.
  struct WriteError: LocalizedError {
    let code: Int32

    var errorDescription: String? { "cannot write the output: \(String(cString: strerror(code)))." }
  }

  var input: Stream
  var output: Stream
  var errors: Stream
  /// Shows a prompt, and reads a line without echoing it.
  var askHidden: @Sendable (_ prompt: String) -> String?

  static var standard: Terminal {
    func stream(_ descriptor: Int32) -> Stream {
      Stream(descriptor: descriptor, isTerminal: isatty(descriptor) == 1)
    }
    return Terminal(
      input: stream(STDIN_FILENO), output: stream(STDOUT_FILENO), errors: stream(STDERR_FILENO),
      askHidden: { getpass($0).map { String(cString: $0) } })
  }

  var isInteractive: Bool { input.isTerminal }

  /// Text from a service or a file cannot steer the terminal: control characters are replaced.
  func print(_ text: String) throws { try write(Self.printableLine(text)) }

  func warn(_ text: String) { Files.write(Self.printableLine(text), descriptor: errors.descriptor) }

  /// Writes to standard output as it is. A reader that has closed the pipe is no failure.
  func write(_ bytes: [UInt8]) throws {
    guard Files.write(bytes, descriptor: output.descriptor) || errno == EPIPE else {
      throw WriteError(code: errno)
    }
  }

  func printJSON(_ value: some Encodable) throws {
    try write(JSON.indent(JSON.encode(value, writesNulls: true)) + [10])
  }

  /// Saves bytes to a file, or with `-` writes them to standard output.
  func save(_ data: Data, to path: String) throws {
    if path == "-" { try write(Array(data)) } else { try Files.write(data, to: path) }
  }

  /// The contents of a file, or with `-` of standard input.
  func read(_ path: String, limit: Int = Limits.messageBytes) throws -> Data {
    try path == "-"
      ? Files.read(descriptor: input.descriptor, named: "standard input", limit: limit)
      : Files.read(path, limit: limit)
  }

  /// The next line of standard input without its ending, or nil when there is no more.
  func readLine() -> String? {
    var line: [UInt8] = []
    var byte: UInt8 = 0
    while true {
      let count = Foundation.read(input.descriptor, &byte, 1)
      if count < 0, errno == EINTR { continue }
      guard count == 1 else { return line.isEmpty ? nil : String(decoding: line, as: UTF8.self) }
      guard byte != 10 else {
        return String(decoding: line.dropLast(line.last == 13 ? 1 : 0), as: UTF8.self)
      }
      line.append(byte)
    }
  }

  func ask(_ prompt: String) -> String? {
    Files.write(Array(prompt.utf8), descriptor: errors.descriptor)
    return readLine()
  }

  /// Reads a password at a prompt that does not echo, or else a line of standard input.
  func password(_ prompt: String, confirms: Bool = false) throws -> String {
    guard isInteractive else {
      guard let line = readLine()?.nonEmpty else {
        throw UsageError("Expected a password on standard input.")
      }
      return line
    }
    func read(_ prompt: String) throws -> String {
      guard let text = askHidden(prompt)?.nonEmpty else {
        throw UsageError("No password was given.")
      }
      return text
    }
    let password = try read(prompt)
    guard try !confirms || read("Once more: ") == password else {
      throw UsageError("The two passwords differ.")
    }
    return password
  }

  private static func printableLine(_ text: String) -> [UInt8] {
    let scalars = text.unicodeScalars.map { $0.isUnprintable ? "\u{FFFD}" : $0 }
    return Array(String(String.UnicodeScalarView(scalars)).utf8) + [10]
  }
}
