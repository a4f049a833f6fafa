/// Turns the SQL that both engines share into PostgreSQL's.
enum PostgresDialect {
  /// Numbers the parameters.
  static func statement(_ text: String) -> String {
    var count = 0
    return outsideQuotes(of: text) { part in
      part.reduce(into: "") { result, character in
        guard character == "?" else { return result.append(character) }
        count += 1
        result += "$\(count)"
      }
    }
  }

  /// Gives a schema's columns the types, and the byte order of text, that they have in SQLite.
  static func script(_ text: String) -> String {
    outsideQuotes(of: text) { part in
      part.replacing(/\bBLOB\b/, with: "BYTEA").replacing(/\s+WITHOUT ROWID\b/, with: "")
        .replacing(/(\bAS )?\bTEXT\b/) { $0.1 == nil ? "TEXT COLLATE \"C\"" : $0.0 }
    }
  }

  /// Changes all but quoted text, quoted names and comments.
  private static func outsideQuotes(of text: String, _ change: (String) -> String) -> String {
    var result = ""
    var part = ""
    var closer = Character?.none
    for character in text {
      if closer != nil {
        result.append(character)
        if character == closer { closer = nil }
      } else if character == "'" || character == "\"" || (character == "-" && part.last == "-") {
        result += change(part) + [character]
        part = ""
        closer = character == "-" ? "\n" : character
      } else {
        part.append(character)
      }
    }
    return result + change(part)
  }
}
