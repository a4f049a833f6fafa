/// A set of named values that later releases may add to. Unlike an `enum`, it decodes a value that
/// it does not know, so an old client keeps working against a newer service.
public protocol OpenEnum: TextValue {
  /// The values that this release knows. Not empty.
  static var known: [Self] { get }
  /// The value as it is written in JSON.
  var name: String { get }
  /// Wraps any name. `Check.known` refuses one that is not in `known`.
  init(name: String)
}

extension OpenEnum {
  /// A string, with the known names as its values.
  public static var schema: Schema { Schema(.string, values: known.map(\.name)) }
  /// The first known value, used while working out the schema of a type that contains one.
  public static var placeholder: Self { known.first ?? Self(name: "") }
  /// The name, so that a value prints as it is written in JSON.
  public var description: String { name }

  /// Accepts any text, so that a value from a later release still decodes.
  public init(parsing text: String) { self.init(name: text) }
}
