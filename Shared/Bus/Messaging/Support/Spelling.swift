/// Finds what a mistyped word was meant to be.
package enum Spelling {
  /// The candidate nearest to `word`, if one is near enough for the difference to be a typo.
  package static func nearest(to word: String, among candidates: some Sequence<String>) -> String? {
    let typed = Array(word.lowercased().unicodeScalars)
    guard (1...100).contains(typed.count) else { return nil }
    let allowed = typed.count < 5 ? 1 : typed.count < 12 ? 2 : 3
    return candidates.lazy
      .map { (distance(typed, Array($0.lowercased().unicodeScalars)), $0) }
      .filter { $0.0 <= allowed }
      .min(by: <)?.1
  }

  /// A sentence to append to an error, or nothing when no candidate is near.
  package static func hint(for word: String, among candidates: some Sequence<String>) -> String {
    nearest(to: word, among: candidates).map { " Did you mean \($0)?" } ?? ""
  }

  /// The edit distance between two words, where swapping two neighbouring letters counts as one.
  private static func distance(_ a: [Unicode.Scalar], _ b: [Unicode.Scalar]) -> Int {
    guard abs(a.count - b.count) <= 3 else { return .max }
    var older: [Int] = []
    var previous = Array(0...b.count)
    for i in a.indices {
      var row = [i + 1]
      for j in b.indices {
        var best = min(row[j] + 1, previous[j + 1] + 1, previous[j] + (a[i] == b[j] ? 0 : 1))
        if i > 0, j > 0, a[i] == b[j - 1], a[i - 1] == b[j] { best = min(best, older[j - 1] + 1) }
        row.append(best)
      }
      older = previous
      previous = row
    }
    return previous[b.count]
  }
}

extension StringProtocol {
  /// The text in quotes for a message, cut short so that a huge value cannot fill a reply or a log.
  package var quoted: String {
    let start = String(String.UnicodeScalarView(unicodeScalars.prefix(80)))
    return "\"\(start)\(start.utf8.count < utf8.count ? "…" : "")\""
  }
}

/// A count with its noun: "1 file", "2 files".
package func counted(_ count: Int, _ noun: String, plural: String? = nil) -> String {
  "\(count) \(count == 1 ? noun : plural ?? noun + "s")"
}
