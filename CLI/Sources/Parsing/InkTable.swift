import GearbusInk
import GearbusServiceHost

/// Ink as CSV: a point a row. A stroke ends where the column `stroke` changes, or without one at a
/// blank row. Without headings the columns are x, y, t and pressure.
enum InkTable {
  private static let headings = [
    ["x"], ["y"], ["t", "time", "timestamp", "ms"], ["pressure", "p", "force"],
    ["stroke", "strokeid", "strokeindex"],
  ]

  static func strokes(in lines: [ArraySlice<UInt8>]) throws -> [Stroke] {
    // With semicolons or tabs between the cells, a comma is a decimal mark.
    let sample =
      lines.prefix(50).last { $0.contains { $0 > 32 } && $0.first != UInt8(ascii: "#") } ?? []
    let delimiter = Character(Unicode.Scalar("\t;|".utf8.first(where: sample.contains) ?? 44))
    func cells(_ line: ArraySlice<UInt8>) -> [String] {
      String(decoding: line, as: UTF8.self).split(
        separator: delimiter, omittingEmptySubsequences: false
      ).map { String($0.filter { $0 != "\"" }).trimmed }
    }
    func columns(in line: ArraySlice<UInt8>) -> [Int?] {
      let names = cells(line).map {
        String($0.lowercased().prefix { $0 != "(" }.filter(\.isLetter))
      }
      return headings.map { known in names.firstIndex(where: known.contains) }
    }
    let header = lines.prefix(20).firstIndex { columns(in: $0).prefix(2).allSatisfy { $0 != nil } }
    let places = header.map { columns(in: lines[$0]) } ?? [0, 1, 2, 3, nil]

    var (strokes, current) = ([Stroke](), String?.none)
    for (index, line) in lines.enumerated().dropFirst(header.map { $0 + 1 } ?? 0)
    where line.first != UInt8(ascii: "#") {
      let row = cells(line)
      guard row.contains(where: { !$0.isEmpty }) else {
        if places[4] == nil { current = nil }
        continue
      }
      func cell(_ column: Int) -> String? {
        places[column].flatMap { $0 < row.count ? row[$0].nonEmpty : nil }
      }
      let numbers: [Double?] = try (0..<4).map { column in
        guard column < 2 || cell(column) != nil else { return nil }
        guard
          let number = cell(column).flatMap({
            Double($0.replacing(",", with: ".").replacing("−", with: "-"))
          })
        else {
          throw ServiceError(
            .invalid,
            "Row \(index + 1): \(headings[column][0]) must be a number, not \((cell(column) ?? "").quoted)."
          )
        }
        return number
      }
      let stroke = cell(4) ?? current ?? ""
      if stroke != current { strokes.append([]) }
      current = stroke
      strokes[strokes.count - 1].append(
        InkPoint(x: numbers[0] ?? 0, y: numbers[1] ?? 0, time: numbers[2], pressure: numbers[3]))
    }
    return strokes
  }
}
