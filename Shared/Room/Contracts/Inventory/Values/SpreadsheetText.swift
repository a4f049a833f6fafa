/// Keeps users' text from being run as a formula, in a way that an import can undo.
package enum SpreadsheetText {
  /// Puts an apostrophe before text that a spreadsheet would take for a formula.
  package static func guarded(_ text: String) -> String {
    looksLikeFormula(text) ? "'" + text : text
  }

  /// One record of a CSV file. The caller guards the cells that are users' text.
  package static func csvLine(_ cells: [String]) -> [UInt8] {
    let quoted = cells.map { cell -> [UInt8] in
      // A spreadsheet set up for semicolons would split there, and could find a formula behind one.
      guard cell.utf8.contains(where: ",;\t\"\r\n".utf8.contains) else { return Array(cell.utf8) }
      return [0x22] + cell.utf8.flatMap { $0 == 0x22 ? [$0, $0] : [$0] } + [0x22]
    }
    return quoted.joined(separator: [0x2C]) + [13, 10]
  }

  /// Undoes `guarded`, and the `="007"` by which some exports keep leading zeros.
  package static func unguarded(_ text: String) -> String {
    if text.utf8.first == UInt8(ascii: "'"), looksLikeFormula(text) {
      return String(text.unicodeScalars.dropFirst())
    }
    guard text.utf8.count > 3, text.hasPrefix("=\""), text.hasSuffix("\"") else { return text }
    return String(text.dropFirst(2).dropLast())
  }

  private static func looksLikeFormula(_ text: String) -> Bool {
    text.utf8.first { $0 != UInt8(ascii: "'") }.map("=+-@\t\r".utf8.contains) ?? false
  }
}
