import Foundation

extension String {
  /// The text without spaces around it.
  package var trimmed: String {
    (33...126).contains(utf8.first ?? 33) && (33...126).contains(utf8.last ?? 33)
      ? self : trimmingCharacters(in: .whitespacesAndNewlines)
  }

  /// Nil in place of an empty text.
  package var nonEmpty: String? { isEmpty ? nil : self }
}
