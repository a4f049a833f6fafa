/// A part of the operations, to which an API key is limited: `inventory.listUnits`, `inventory.*`,
/// `*`, or any of these behind `read:` for only those that change nothing.
public struct Scope: TextValue {
  public static let schema = Schema(.string, format: "scope")
  public static let placeholder = Scope(description: "*")

  public let description: String

  private init(description: String) { self.description = description }

  public init(parsing text: String) throws(TextValueError) {
    let pattern = text.trimmingPrefix("read:")
    let parts = pattern.split(separator: ".", omittingEmptySubsequences: false)
    guard
      pattern == "*"
        || (parts.count == 2 && Route.isServiceName(String(parts[0]))
          && (1...100).contains(parts[1].utf8.count)
          && (parts[1] == "*" || parts[1].allSatisfy { $0.isLetter || $0.isNumber }))
    else {
      throw TextValueError("must look like inventory.listUnits, inventory.*, read:inventory.* or *")
    }
    description = text
  }

  package func covers(_ operation: String, effect: Route.Effect) -> Bool {
    let pattern = description.trimmingPrefix("read:")
    guard effect == .read || pattern.startIndex == description.startIndex else { return false }
    return pattern.last == "*" ? operation.hasPrefix(pattern.dropLast()) : pattern == operation
  }
}
