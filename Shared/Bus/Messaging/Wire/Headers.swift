/// A request's header lines. Names are lower case.
public struct Headers: Equatable, Sendable, ExpressibleByDictionaryLiteral {
  package struct Line: Equatable, Sendable {
    package let name: String
    package var value: String
  }

  package private(set) var lines: [Line] = []

  public init() {}

  public init(dictionaryLiteral pairs: (String, String)...) {
    for (name, value) in pairs { self[name] = value }
  }

  /// The value of a header. Setting nil removes it.
  public subscript(name: String) -> String? {
    get { self[lowerCased: name.lowercased()] }
    set { self[lowerCased: name.lowercased()] = newValue }
  }

  public var token: String? {
    get { self[lowerCased: "token"] }
    set { self[lowerCased: "token"] = newValue }
  }

  public var idempotencyKey: String? {
    get { self[lowerCased: "idempotency-key"] }
    set { self[lowerCased: "idempotency-key"] = newValue }
  }

  /// Says that an earlier attempt with this key got no answer, and may still be on its way. If this
  /// one is refused, the key is closed, so that the earlier one cannot happen afterwards.
  public var isRepeat: Bool {
    get { self[lowerCased: "repeat"] == "1" }
    set { self[lowerCased: "repeat"] = newValue ? "1" : nil }
  }

  /// The W3C trace context.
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
