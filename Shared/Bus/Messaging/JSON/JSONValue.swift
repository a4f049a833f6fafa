/// Any JSON value, for the few places that have no fixed shape.
public enum JSONValue: Hashable, Sendable {
  /// JSON's `null`.
  case null
  /// `true` or `false`.
  case bool(Bool)
  /// A number with no fraction or exponent that fits in 64 bits.
  case integer(Int64)
  /// Any other number.
  case number(Double)
  /// Text.
  case string(String)
  /// A list of values, in order.
  case array([JSONValue])
  /// Values by name, in no order.
  case object([String: JSONValue])

  /// What `value` looks like as JSON.
  public init(encoding value: some Encodable) throws {
    self = try JSON.decode(JSONValue.self, from: JSON.encode(value))
  }

  /// A member of an object. Nil if there is none by that name, or this is no object.
  public subscript(key: String) -> JSONValue? {
    if case .object(let members) = self { members[key] } else { nil }
  }

  /// The text of a string. Nil for any other value.
  public var string: String? { if case .string(let text) = self { text } else { nil } }
  /// The items of an array. Nil for any other value.
  public var array: [JSONValue]? { if case .array(let items) = self { items } else { nil } }
}

extension JSONValue: Codable, SchemaProviding {
  /// Describes a field of this type as taking any value.
  public static let schema = Schema(.any)
  /// Stands for a value while a schema is worked out.
  public static let placeholder = JSONValue.null

  /// Reads whichever kind of value the decoder holds.
  public init(from decoder: any Decoder) throws {
    let container = try decoder.singleValueContainer()
    if container.decodeNil() {
      self = .null
    } else if let value = try? container.decode(Bool.self) {
      self = .bool(value)
    } else if let value = try? container.decode(Int64.self) {
      self = .integer(value)
    } else if let value = try? container.decode(Double.self) {
      self = .number(value)
    } else if let value = try? container.decode(String.self) {
      self = .string(value)
    } else if let value = try? container.decode([JSONValue].self) {
      self = .array(value)
    } else {
      self = .object(try container.decode([String: JSONValue].self))
    }
  }

  /// Writes an object's members in order of name, so equal values give equal bytes.
  public func encode(to encoder: any Encoder) throws {
    if case .object(let members) = self {
      var container = encoder.container(keyedBy: PathKey.self)
      for (name, value) in members.sorted(by: { $0.key < $1.key }) {
        try container.encode(value, forKey: PathKey(stringValue: name))
      }
      return
    }
    var container = encoder.singleValueContainer()
    switch self {
    case .null, .object: try container.encodeNil()
    case .bool(let value): try container.encode(value)
    case .integer(let value): try container.encode(value)
    case .number(let value): try container.encode(value)
    case .string(let value): try container.encode(value)
    case .array(let items): try container.encode(items)
    }
  }
}

extension JSONValue: ExpressibleByStringInterpolation, ExpressibleByIntegerLiteral,
  ExpressibleByFloatLiteral, ExpressibleByBooleanLiteral, ExpressibleByArrayLiteral,
  ExpressibleByDictionaryLiteral
{
  /// Makes a string from a literal.
  public init(stringLiteral value: String) { self = .string(value) }
  /// Makes an integer from a literal.
  public init(integerLiteral value: Int64) { self = .integer(value) }
  /// Makes a number from a literal.
  public init(floatLiteral value: Double) { self = .number(value) }
  /// Makes `true` or `false` from a literal.
  public init(booleanLiteral value: Bool) { self = .bool(value) }
  /// Makes an array from a literal.
  public init(arrayLiteral items: JSONValue...) { self = .array(items) }

  /// Makes an object from a literal. Of two members with one name, the last counts.
  public init(dictionaryLiteral members: (String, JSONValue)...) {
    self = .object(Dictionary(members) { $1 })
  }
}
