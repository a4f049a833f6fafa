/// A QR code in a terminal, two modules to a cell, black on white whatever the terminal's colours.
enum TerminalQRCode {
  private static let margin = 4

  /// `rows` has a 1 for each dark module.
  static func draw(_ rows: [String]) -> [UInt8] {
    let modules = rows.map { Array($0.utf8) }
    func isDark(_ x: Int, _ y: Int) -> Bool {
      modules.indices.contains(y) && modules[y].indices.contains(x) && modules[y][x] == 49
    }
    let span = -margin..<rows.count + margin
    let lines = stride(from: span.lowerBound, to: span.upperBound, by: 2).map { y in
      "\u{1B}[30;107m"
        + span.map { x in
          isDark(x, y) ? (isDark(x, y + 1) ? "█" : "▀") : (isDark(x, y + 1) ? "▄" : " ")
        }.joined() + "\u{1B}[0m\n"
    }
    return Array(lines.joined().utf8)
  }
}
