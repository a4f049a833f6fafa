import GearbusMessaging

extension StringProtocol {
  /// The text as it has to stand in HTML or XML, in an element or a quoted attribute. A character
  /// that XML cannot hold becomes U+FFFD.
  package var markupEscaped: String {
    unicodeScalars.reduce(into: "") { text, scalar in
      switch scalar {
      case "<", ">", "&", "\"", "'", "\r": text += "&#\(scalar.value);"
      case _ where scalar.isUnprintable || scalar.properties.isNoncharacterCodePoint:
        text += "\u{FFFD}"
      default: text.unicodeScalars.append(scalar)
      }
    }
  }
}
