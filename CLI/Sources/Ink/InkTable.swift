import Foundation
import GearbusInk
import GearbusServiceHost

/// Ink as CSV: a point a row. A stroke ends where the column `stroke` changes, or without one at a
/// blank row. Without headings the columns are x, y, t and pressure.
struct InkTable {
  private static let headings = [
    ["x"], ["y"], ["t", "time", "timestamp", "ms"], ["pressure", "p", "force"],
    ["stroke", "strokeid", "strokeindex"],
  ]

  /// With their numbers in the file. A comment is left out.
  private let rows: [(number: Int, cells: [String])]
  /// Where each of the headings stands.
  private let places: [Int?]

  init(lines: [ArraySlice<UInt8>]) {
    let sample =
      lines.prefix(50).last { $0.contains { $0 > 32 } && $0.first != UInt8(ascii: "#") } ?? []
    let delimiter = "\t;|".utf8.first(where: sample.contains) ?? UInt8(ascii: ",")
    let all = lines.enumerated().filter { $1.first != UInt8(ascii: "#") }.map {
      (number: $0 + 1, cells: Self.cells(of: $1, between: delimiter))
    }
    let header = all.prefix(20).firstIndex {
      Self.places(among: $0.cells).prefix(2).allSatisfy { $0 != nil }
    }
    places = header.map { Self.places(among: all[$0].cells) } ?? [0, 1, 2, 3, nil]
    rows = Array(all.dropFirst(header.map { $0 + 1 } ?? 0))
  }

  func strokes() throws -> [Stroke] {
    let mark = decimalMark()
    var strokes = [Stroke]()
    var current = String?.none
    for (number, cells) in rows {
      guard cells.contains(where: { !$0.isEmpty }) else {
        if places[4] == nil { current = nil }
        continue
      }
      let values: [Double?] = try (0..<4).map { column in
        let text = cell(column, of: cells)
        let name = Self.headings[column][0]
        guard column < 2 || !text.isEmpty else { return nil }
        guard mark != nil || !text.contains(",") else {
          throw ServiceError(
            .invalid,
            "Row \(number): \(name) is \(text.quoted), and nothing in the file says whether that comma is a decimal mark. Save the numbers with a point."
          )
        }
        guard let value = Self.value(of: text, decimalMark: mark ?? ".") else {
          throw ServiceError(
            .invalid, "Row \(number): \(name) must be a number, not \(text.quoted).")
        }
        return value
      }
      let stroke = cell(4, of: cells).nonEmpty ?? current ?? ""
      if stroke != current { strokes.append([]) }
      current = stroke
      strokes[strokes.count - 1].append(
        InkPoint(x: values[0] ?? 0, y: values[1] ?? 0, time: values[2], pressure: values[3]))
    }
    return strokes
  }

  private func cell(_ column: Int, of cells: [String]) -> String {
    places[column].flatMap { $0 < cells.count ? cells[$0] : nil } ?? ""
  }

  /// The mark of the first number in which it cannot be one that groups thousands.
  private func decimalMark() -> Character? {
    rows.lazy.flatMap { row in (0..<4).map { cell($0, of: row.cells) } }.compactMap {
      text -> Character? in
      guard let place = text.lastIndex(where: { $0 == "." || $0 == "," }) else { return nil }
      let whole = text[..<place].filter { $0 != "-" }
      let mark = text[place]
      let mayGroup =
        text[place...].count == 4 && whole.first != "0"
        && (whole.count <= 3 || whole.contains(mark))
      return mayGroup ? nil : mark
    }.first
  }

  private static func value(of text: String, decimalMark: Character) -> Double? {
    if decimalMark == ".", let plain = Double(text) { return plain }
    let digits = text.precomposedStringWithCompatibilityMapping.filter { !$0.isWhitespace }
      .replacing("−", with: "-")
    let parts = digits.split(separator: decimalMark, omittingEmptySubsequences: false)
    let groups = parts[0].split(
      separator: decimalMark == "." ? "," : ".", omittingEmptySubsequences: false)
    return groups.dropFirst().allSatisfy { $0.count == 3 }
      ? Double(([groups.joined()] + parts.dropFirst().map(String.init)).joined(separator: "."))
      : nil
  }

  private static func cells(of line: ArraySlice<UInt8>, between delimiter: UInt8) -> [String] {
    var isQuoted = false
    let cells = line.split(omittingEmptySubsequences: false) { byte in
      if byte == UInt8(ascii: "\"") { isQuoted.toggle() }
      return byte == delimiter && !isQuoted
    }
    return cells.map {
      String(decoding: $0.filter { $0 != UInt8(ascii: "\"") }, as: UTF8.self).trimmed
    }
  }

  private static func places(among cells: [String]) -> [Int?] {
    let names = cells.map { String($0.lowercased().prefix { $0 != "(" }.filter(\.isLetter)) }
    return headings.map { known in names.firstIndex(where: known.contains) }
  }
}
