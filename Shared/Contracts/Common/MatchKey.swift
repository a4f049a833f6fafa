import Foundation

extension String {
  /// The text without spaces around it.
  package var trimmed: String { trimmingCharacters(in: .whitespacesAndNewlines) }

  /// Nil in place of an empty text.
  package var nonEmpty: String? { isEmpty ? nil : self }

  /// What two tags or names must share to be the same one: all but case, spacing and the way
  /// that an accent is encoded. Stored in unique columns, so a change needs a migration.
  package var matchKey: String {
    let spaced = split(whereSeparator: \.isWhitespace).joined(separator: " ").lowercased()
    return spaced.utf8.allSatisfy { $0 < 128 }
      ? spaced : spaced.precomposedStringWithCanonicalMapping
  }

  /// The match key without accents, for searching and sorting.
  package var searchKey: String {
    let key = matchKey
    guard key.utf8.contains(where: { $0 >= 128 }) else { return key }
    // Unicode does not count these letters as accented, but people who search do.
    let plain: [Character: String] = [
      "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ß": "ss", "æ": "ae", "œ": "oe",
    ]
    return key.folding(options: .diacriticInsensitive, locale: nil).map { plain[$0] ?? String($0) }
      .joined()
  }
}
