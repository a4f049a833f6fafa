/// An operation's name, who may call it, and what it does to stored data.
public struct Route: Sendable {
  /// What a call does to stored data, which decides how it may be repeated.
  public struct Effect: OpenEnum {
    /// Changes nothing.
    public static let read = Effect(name: "read")
    /// Changes something, once per idempotency key.
    public static let write = Effect(name: "write")
    /// A write whose request or reply holds a secret, so neither is kept for a repeat. Its handler
    /// has to make a repeat harmless.
    public static let secretWrite = Effect(name: "secret-write")
    /// The values that this release knows. A later release may send others.
    public static let known = [read, write, secretWrite]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) {
      self.name = name
    }
  }

  /// The name in the form `service.operation`, or `*.operation` if any service can offer it.
  public let name: String
  /// Who may call it, which is checked before the handler runs.
  public let access: Access
  /// Whether it writes, which decides whether a client gives the call an idempotency key.
  public let effect: Effect
  /// One sentence for `gear describe`.
  public let summary: String

  /// Declares an operation, for a request type's `route`.
  public init(_ name: String, access: Access, effect: Effect, summary: String = "") {
    self.name = name
    self.access = access
    self.effect = effect
    self.summary = summary
  }

  /// The part of an operation's name before the dot.
  package static func service(of operation: String) -> String {
    String(decoding: operation.utf8.prefix { $0 != UInt8(ascii: ".") }, as: UTF8.self)
  }

  /// The name under which `service` offers this operation.
  package func name(in service: String) -> String {
    name.hasPrefix("*.") ? service + name.dropFirst() : name
  }

  /// Lower-case letters, digits and hyphens, starting with a letter. `bus` is reserved.
  package static func isServiceName(_ name: String) -> Bool {
    let letters = UInt8(ascii: "a")...UInt8(ascii: "z")
    return name != "bus" && name.utf8.count <= 40 && name.utf8.first.map(letters.contains) == true
      && name.utf8.allSatisfy { letters.contains($0) || (48...57).contains($0) || $0 == 45 }
  }
}
