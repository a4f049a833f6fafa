/// A statement and its parameters. An interpolated value is always bound, never spliced in:
///
///     try transaction.run("UPDATE notes SET text = \(text) WHERE id = \(id)")
public struct SQL: ExpressibleByStringInterpolation, Sendable {
  /// Collects a statement's text and parameters. The compiler calls it for a string literal.
  public struct StringInterpolation: StringInterpolationProtocol {
    fileprivate var sql = SQL(text: "")

    /// Starts an empty statement with space for the literal's text.
    public init(literalCapacity: Int, interpolationCount: Int) {
      sql.text.reserveCapacity(literalCapacity + interpolationCount)
    }

    /// Adds the literal's own text to the statement as it is.
    public mutating func appendLiteral(_ literal: String) { sql.text += literal }

    /// Adds a placeholder to the statement, and binds the value to it.
    public mutating func appendInterpolation(_ value: some SQLValueConvertible) {
      sql.text += "?"
      sql.values.append(value.sqlValue)
    }

    /// Binds an optional value, with nil as NULL.
    public mutating func appendInterpolation(_ value: (some SQLValueConvertible)?) {
      sql.text += "?"
      sql.values.append(value.sqlValue)
    }

    /// Splices in another piece of SQL with its parameters.
    public mutating func appendInterpolation(_ fragment: SQL) {
      sql.text += fragment.text
      sql.values += fragment.values
    }
  }

  private(set) var text: String
  /// One for each parameter. Replacing them reuses a statement that was costly to put together.
  package var values: [SQLValue] = []

  private init(text: String) { self.text = text }
  /// Takes the text as SQL without escaping it, so never pass a caller's input.
  public init(stringLiteral text: String) { self.text = text }
  /// Makes the statement of a literal that has interpolated values.
  public init(stringInterpolation: StringInterpolation) { self = stringInterpolation.sql }

  /// The conditions that are not nil, joined by AND. With none it is true.
  public static func all(_ conditions: SQL?...) -> SQL {
    conditions.compactMap(\.self).reduce("1 = 1") { "\($0) AND (\($1))" }
  }

  /// The pieces with commas between them.
  public static func list(_ pieces: some Sequence<SQL>) -> SQL {
    pieces.reduce(into: SQL(text: "")) { list, piece in
      list.text += list.text.isEmpty ? piece.text : ", " + piece.text
      list.values += piece.values
    }
  }

  /// A condition that `column` holds `text` anywhere, with no character of it special.
  public static func contains(_ column: SQL, _ text: String) -> SQL {
    let escaped = text.unicodeScalars.map { "%_!".unicodeScalars.contains($0) ? "!\($0)" : "\($0)" }
      .joined()
    return "\(column) LIKE \("%" + escaped + "%") ESCAPE '!'"
  }
}
