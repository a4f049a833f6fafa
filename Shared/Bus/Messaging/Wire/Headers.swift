/// A request's header lines. Names are lower case.
public struct Headers: Equatable, Sendable, ExpressibleByDictionaryLiteral {
  package struct Line: Equatable, Sendable {
    package let name: String
    package var value: String
  }

  package private(set) var lines: [Line] = []

  /// Makes an empty set of headers.
  public init() {}

  /// Makes headers from a literal. Names are lower-cased, and of two alike the later one counts.
  public init(dictionaryLiteral pairs: (String, String)...) {
    for (name, value) in pairs { self[name] = value }
  }

  /// The value of a header. Setting nil removes it.
  public subscript(name: String) -> String? {
    get { self[lowerCased: name.lowercased()] }
    set { self[lowerCased: name.lowercased()] = newValue }
  }

  /// The token that says which user is calling. Nil for a call without a user.
  public var token: String? {
    get { self[lowerCased: "token"] }
    set { self[lowerCased: "token"] = newValue }
  }

  /// The key under which a write happens only once, however often it is sent.
  public var idempotencyKey: String? {
    get { self[lowerCased: "idempotency-key"] }
    set { self[lowerCased: "idempotency-key"] = newValue }
  }

  /// Says that an earlier attempt with this idempotency key got no answer, and may still arrive. If
  /// this attempt is refused, the service also refuses the earlier one from then on.
  public var isRepeat: Bool {
    get { self[lowerCased: "repeat"] == "1" }
    set { self[lowerCased: "repeat"] = newValue ? "1" : nil }
  }

  /// The W3C `traceparent` header, which places the call in a trace.
  public var traceParent: String? {
    get { self[lowerCased: "traceparent"] }
    set { self[lowerCased: "traceparent"] = newValue }
  }

  package subscript(lowerCased name: String) -> String? {
    get { lines.first { $0.name == name }?.value }
    set {
      if let index = lines.firstIndex(where: { $0.name == name }) {
        if let newValue { lines[index].value = newValue } else { lines.remove(at: index) }
      } else if let newValue {
        lines.append(Line(name: name, value: newValue))
      }
    }
  }
}
