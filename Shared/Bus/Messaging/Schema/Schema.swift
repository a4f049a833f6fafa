/// The shape of a JSON value, as `describe` reports it.
public final class Schema: Codable, Sendable {
  public struct Kind: OpenEnum {
    public static let string = Kind(name: "string")
    public static let integer = Kind(name: "integer")
    public static let number = Kind(name: "number")
    public static let boolean = Kind(name: "boolean")
    public static let array = Kind(name: "array")
    public static let object = Kind(name: "object")
    public static let any = Kind(name: "any")
    public static let known = [string, integer, number, boolean, array, object, any]

    public let name: String

    public init(name: String) {
      self.name = name
    }
  }

  /// One member of an object.
  public struct Field: Codable, Sendable {
    public var name: String
    public var schema: Schema
    /// Whether the member has to be present. One that need not be may also be null.
    public var required: Bool
    public var note: String?

    public init(name: String, schema: Schema, required: Bool, note: String? = nil) {
      self.name = name
      self.schema = schema
      self.required = required
      self.note = note
    }
  }

  public let type: Kind
  /// What a string or number stands for, such as `date-time` or `money`.
  public let format: String?
  /// The known values of a string.
  public let values: [String]?
  /// The members of an object, in the order of their declaration.
  public let fields: [Field]?
  /// The items of an array.
  public let items: Schema?

  public init(
    _ type: Kind, format: String? = nil, values: [String]? = nil, fields: [Field]? = nil,
    items: Schema? = nil
  ) {
    self.type = type
    self.format = format
    self.values = values
    self.fields = fields
    self.items = items
  }
}

/// A type that states its own schema. Only one with a hand-written `init(from:)` needs to: the
/// schema of any other is worked out from how it decodes.
public protocol SchemaProviding {
  static var schema: Schema { get }
  /// Any value of the type. It stands in while the schema of an enclosing type is worked out.
  static var placeholder: Self { get }
}
