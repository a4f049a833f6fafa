import Foundation
import GearbusInk
import GearbusServiceHost

/// A file of drawings: one `{"strokes": ...}` a line, or a single one over many lines.
enum Drawings {
  private static let byteLimit = 256 << 20

  /// Each drawing's line number and text, which `decode` reads.
  static func read(_ path: String) throws -> [(line: Int, json: [UInt8])] {
    var bytes = Array(try Terminal.input(path, limit: byteLimit))
    if bytes.starts(with: [0xFF, 0xFE]) || bytes.starts(with: [0xFE, 0xFF]),
      let text = String(bytes: bytes, encoding: .utf16)
    {
      bytes = Array(text.utf8)
    }
    if bytes.starts(with: [0xEF, 0xBB, 0xBF]) { bytes.removeFirst(3) }
    let lines = bytes.split(
      separator: bytes.contains(10) ? 10 : 13, omittingEmptySubsequences: false
    ).enumerated()
      .filter { $1.contains { $0 > 32 } }.map { (line: $0 + 1, json: Array($1)) }
    let isOneDrawing =
      lines.count > 1 && lines[0].json.last { $0 > 32 } != UInt8(ascii: "}")
      && (try? JSON.decode(NoReply.self, from: bytes)) != nil
    return isOneDrawing ? [(lines[0].line, bytes)] : lines
  }

  static func decode(_ drawing: (line: Int, json: [UInt8]), of path: String) throws -> [Stroke] {
    try naming(line: drawing.line, of: path) {
      try JSON.decode(Signature.self, from: drawing.json).strokes
    }
  }

  /// The drawing that `--signature` and `--line` name. Nil without them.
  static func signature(_ arguments: Arguments) throws -> Signature? {
    guard let path = arguments["signature"] else { return nil }
    let line = try arguments.number("line", in: 1...1_000_000)
    let drawings = try read(path).filter { $0.line == line ?? $0.line }
    guard drawings.count == 1 else {
      throw ServiceError(
        .invalid,
        drawings.isEmpty
          ? "\(path) has no drawing\(line.map { " on line \($0)" } ?? "")."
          : "\(path) has \(drawings.count) drawings. Choose one with --line N.")
    }
    return Signature(strokes: try decode(drawings[0], of: path))
  }

  /// Adds the place in the file to an error.
  static func naming<Value>(line: Int, of path: String, _ work: () throws -> Value) throws -> Value
  {
    do {
      return try work()
    } catch var error as ServiceError {
      error.message = "\(path == "-" ? "standard input" : path), line \(line): \(error.message)"
      throw error
    }
  }
}
