/// A set of named values that later releases may add to. Unlike an `enum`, it decodes a value that
/// it does not know, so an old client keeps working against a newer service.
public protocol OpenEnum: TextValue {
  /// The values that this release knows. Not empty.
  static var known: [Self] { get }
  var name: String { get }
  init(name: String)
}

extension OpenEnum {
  public static var schema: Schema { Schema(.string, values: known.map(\.name)) }
  public static var placeholder: Self { known.first ?? Self(name: "") }
  public var description: String { name }

  public init(parsing text: String) { self.init(name: text) }
}
