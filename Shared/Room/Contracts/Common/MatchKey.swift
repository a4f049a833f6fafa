import Foundation
import GearbusMessaging

extension String {
  /// The form in which tags and names are compared: it ignores letter case, extra spaces and how an
  /// accent is encoded. It is stored in unique columns, so a change needs a migration.
  package var matchKey: String {
    if let key = plainMatchKey { return key }
    let spaced = split(whereSeparator: \.isWhitespace).joined(separator: " ").lowercased()
    return spaced.utf8.allSatisfy { $0 < 128 }
      ? spaced : spaced.precomposedStringWithCanonicalMapping
  }

  /// The same for printable ASCII, which nearly every tag is, many times faster.
  private var plainMatchKey: String? {
    var text = self
    var isPlain = true
    let key = text.withUTF8 { bytes in
      String(unsafeUninitializedCapacity: bytes.count) { key in
        var count = 0
        for byte in bytes where byte != 32 || (count > 0 && key[count - 1] != 32) {
          isPlain = isPlain && byte >= 32 && byte < 127
          key[count] = (65...90).contains(byte) ? byte | 32 : byte
          count += 1
        }
        return count > 0 && key[count - 1] == 32 ? count - 1 : count
      }
    }
    return isPlain ? key : nil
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

extension String? {
  /// Takes an edit: nil leaves the value as it is, and a blank text removes it.
  package mutating func edit(_ text: String?) { if let text { self = text.trimmed.nonEmpty } }
}
