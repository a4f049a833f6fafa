/// The id of one `Entity`: an opaque string that cannot be mixed up with another kind's.
@frozen
public struct Identifier<Entity>: TextValue, Comparable, ExpressibleByStringLiteral {
  /// How `gear describe` and the API's description show this type.
  public static var schema: Schema { Schema(.string, format: "id") }
  /// An arbitrary valid value, used while working out the schema of a type that contains one.
  public static var placeholder: Self { "" }

  /// The id's text, as it is sent and stored.
  public let description: String

  /// Wraps the text of an existing id, without checking it.
  @inlinable
  public init(_ text: String) { description = text }
  /// Lets a string literal stand for an id, as in examples and tests.
  public init(stringLiteral text: String) { description = text }

  /// Reads an id from a message, and throws if it is longer than 128 bytes.
  public init(parsing text: String) throws(TextValueError) {
    guard text.utf8.count <= 128 else { throw TextValueError("is too long to be an id") }
    description = text
  }

  /// A new id: the prefix, the time (which keeps an index compact) and 64 random bits.
  public static func unique(prefix: String) -> Self {
    let time = UInt64(Timestamp.now.millisecondsSince1970)
    let random = UInt64.random(in: 0 ... .max)
    var text = Array(prefix.utf8) + [UInt8(ascii: "_")]
    for (number, digits) in [(time, 12), (random, 16)] {
      for place in (0..<digits).reversed() {
        let digit = UInt8(number >> (place * 4) & 15)
        text.append(digit + (digit < 10 ? 48 : 87))
      }
    }
    return Self(String(decoding: text, as: UTF8.self))
  }

  // Written out so that other modules can specialise them: ids are the keys of hot dictionaries.
  /// Whether both ids have the same text.
  @inlinable
  public static func == (a: Self, b: Self) -> Bool { a.description == b.description }

  /// Hashes the id's text.
  @inlinable
  public func hash(into hasher: inout Hasher) { hasher.combine(description) }

  /// Orders ids by their text, which for those from `unique` is roughly the order of creation.
  public static func < (a: Self, b: Self) -> Bool { a.description < b.description }
}
