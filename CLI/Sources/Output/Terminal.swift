import Foundation
import GearbusServiceHost

enum Terminal {
  static var isInteractive: Bool { isatty(STDIN_FILENO) == 1 }

  /// Text from a service or a file cannot steer the terminal: control characters are replaced.
  static func print(_ text: String) { write(Array((printable(text) + "\n").utf8)) }

  static func warn(_ text: String) {
    Files.write(Array((printable(text) + "\n").utf8), descriptor: STDERR_FILENO)
  }

  /// Writes to standard output as it is. Output that is lost must not look like success.
  static func write(_ bytes: [UInt8]) {
    guard !Files.write(bytes, descriptor: STDOUT_FILENO), errno != EPIPE else { return }
    warn("gear: cannot write the output: \(String(cString: strerror(errno))).")
    exit(ExitStatus.of(.internal))
  }

  static func printJSON(_ value: some Encodable) throws {
    write(JSON.indent(try JSON.encode(value, writesNulls: true)) + [10])
  }

  /// Prints a result as JSON or for a person, as the command line asks.
  static func show(_ value: some Encodable, _ arguments: Arguments, forPeople: () throws -> String)
    throws
  {
    if arguments.has("json") { try printJSON(value) } else { print(try forPeople()) }
  }

  static func ask(_ prompt: String) -> String? {
    Files.write(Array(prompt.utf8), descriptor: STDERR_FILENO)
    return readLine()
  }

  /// Reads a password at a prompt that does not echo, or else a line of standard input.
  static func password(_ prompt: String, confirms: Bool = false) throws -> String {
    guard isInteractive else {
      guard let line = readLine(), !line.isEmpty else {
        throw UsageError("Expected a password on standard input.")
      }
      return line
    }
    func read(_ prompt: String) throws -> String {
      guard let text = getpass(prompt).map({ String(cString: $0) }), !text.isEmpty else {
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

  /// The contents of a file, or with `-` of standard input.
  static func input(_ path: String, limit: Int = Limits.messageBytes) throws -> Data {
    try path == "-"
      ? Files.read(descriptor: STDIN_FILENO, named: "standard input", limit: limit)
      : Files.read(path, limit: limit)
  }

  /// Saves bytes to a file, or with `-` writes them to standard output.
  static func output(_ data: Data, to path: String) throws {
    if path == "-" { write(Array(data)) } else { try Files.write(data, to: path) }
  }

  private static func printable(_ text: String) -> String {
    String(String.UnicodeScalarView(text.unicodeScalars.map { $0.isUnprintable ? "\u{FFFD}" : $0 }))
  }
}
