/// A value that travels as one JSON string. Conforming gives it `Codable`, with errors that name
/// the field.
public protocol TextValue: Codable, Hashable, Sendable, CustomStringConvertible, SchemaProviding {
  /// Reads what `description` writes, and throws for text that is not a valid value.
  init(parsing text: String) throws(TextValueError)
}

/// Why a text is not a valid value, worded to follow the field's name: "must be a date".
public struct TextValueError: Error, Hashable, Sendable {
  /// The words that follow the field's name in the caller's error message.
  public let problem: String

  /// Makes the error from words such as "must be a date".
  public init(_ problem: String) { self.problem = problem }
}

extension TextValue {
  /// Decodes a string and parses it. A parsing error becomes a `DecodingError`.
  public init(from decoder: any Decoder) throws {
    let container = try decoder.singleValueContainer()
    let text = try container.decode(String.self)
    do {
      try self.init(parsing: text)
    } catch {
      throw DecodingError.dataCorruptedError(in: container, debugDescription: error.problem)
    }
  }

  /// Encodes `description` as a string.
  public func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    try container.encode(description)
  }
}
