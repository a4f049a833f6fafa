import Foundation
import GearbusInk
import GearbusServiceHost

/// One drawing of a file, which is read only when its strokes are asked for.
struct Drawing {
  let path: String
  /// Nil when it is the whole file.
  let line: Int?
  fileprivate let read: () throws -> [Stroke]

  func strokes() throws -> [Stroke] {
    do { return try read() } catch let error as ServiceError { throw locating(error) }
  }

  /// Adds the place in the file to an error.
  func locating(_ error: ServiceError) -> ServiceError {
    var error = error
    error.message =
      "\(path == "-" ? "standard input" : path)\(line.map { ", line \($0)" } ?? ""): \(error.message)"
    return error
  }
}

/// A file of ink: JSON with one drawing a line or one over many lines, CSV, or packed ink.
enum Drawings {
  private static let byteLimit = 256 << 20

  static func read(_ path: String, line wanted: Int?, isSingle: Bool, with terminal: Terminal)
    throws -> [Drawing]
  {
    let drawings = try parse(Array(terminal.read(path, limit: byteLimit)), from: path).filter {
      wanted == nil || $0.line ?? 1 == wanted
    }
    guard drawings.count == 1 || (!isSingle && wanted == nil) else {
      throw ServiceError(
        .invalid,
        drawings.isEmpty
          ? "\(path) has no drawing\(wanted.map { " on line \($0)" } ?? "")."
          : "\(path) has \(drawings.count) drawings. Choose one with --line N.")
    }
    return drawings
  }

  static func parse(_ file: [UInt8], from path: String) -> [Drawing] {
    guard !PackedInk.isPacked(file) else {
      return [Drawing(path: path, line: nil) { try Smooth().ink(attachments: [Data(file)]) }]
    }
    var bytes = file
    if bytes.starts(with: [0xFF, 0xFE]) || bytes.starts(with: [0xFE, 0xFF]),
      let text = String(bytes: bytes, encoding: .utf16)
    {
      bytes = Array(text.utf8)
    }
    if bytes.starts(with: [0xEF, 0xBB, 0xBF]) { bytes.removeFirst(3) }
    let lines = bytes.split(
      separator: bytes.contains(10) ? 10 : 13, omittingEmptySubsequences: false)
    guard let opener = bytes.first(where: { $0 > 32 }) else { return [] }
    guard "[{".utf8.contains(opener) else {
      return [Drawing(path: path, line: nil) { try InkTable(lines: lines).strokes() }]
    }
    let filled = lines.enumerated().filter { $1.contains { $0 > 32 } }
    // A drawing over many lines leaves a bracket open at the end of its first.
    let depth = filled[0].element.reduce(0) {
      $0 + ("[{".utf8.contains($1) ? 1 : "]}".utf8.contains($1) ? -1 : 0)
    }
    guard depth <= 0 || filled.count == 1 else {
      return [Drawing(path: path, line: nil) { [bytes] in try strokes(inJSON: bytes) }]
    }
    return filled.map { number, json in
      Drawing(path: path, line: number + 1) { try strokes(inJSON: Array(json)) }
    }
  }

  private static func strokes(inJSON json: [UInt8]) throws -> [Stroke] {
    let isList = json.first { $0 > 32 } == UInt8(ascii: "[")
    return try JSON.decode(
      Signature.self, from: isList ? #"{"strokes":"#.utf8 + json + "}".utf8 : json
    ).strokes
  }
}

extension Invocation {
  /// The drawings of a file, or the one on the line that `--line` names.
  func drawings(in path: String, isSingle: Bool) throws -> [Drawing] {
    try Drawings.read(
      path, line: number("line", in: 1...100_000_000), isSingle: isSingle, with: terminal)
  }

  /// The drawing that `--signature` and `--line` name, or what stands in for one. Nil without any.
  func signature() throws -> Signature? {
    guard ["signature", "typed-name", "witnessed"].count(where: has) <= 1 else {
      throw UsageError("Give only one of --signature, --typed-name and --witnessed.")
    }
    if has("witnessed") { return Signature(witnessed: true) }
    return try self["typed-name"].map { Signature(typedName: $0) }
      ?? self["signature"].map {
        Signature(strokes: try drawings(in: $0, isSingle: true)[0].strokes())
      }
  }
}
