import GearbusDatabase

/// Applies a request's optional numbers and dates, of which its `clear` can remove any.
struct Edit {
  private let cleared: [String]
  private var names: [String] = []
  private var contradicted: String?

  static func apply(clearing cleared: [String]?, _ fields: (inout Edit) -> Void) throws {
    var edit = Edit(cleared: cleared ?? [])
    fields(&edit)
    if let name = edit.contradicted {
      throw ServiceError.invalid(field: name, "cannot be both given and in `clear`")
    }
    try Check.names(edit.cleared, among: edit.names, field: "clear")
  }

  private init(cleared: [String]) { self.cleared = cleared }

  mutating func set<Value>(_ name: String, _ value: inout Value?, to new: Value?) {
    names.append(name)
    if cleared.contains(name), new != nil { contradicted = name }
    value = cleared.contains(name) ? nil : new ?? value
  }
}

extension [String: String] {
  /// Sets custom fields, and removes those that are blank.
  mutating func edit(_ fields: [String: String]?) throws {
    for (name, text) in fields ?? [:] { self[name.trimmed] = text.trimmed.nonEmpty }
    try Check.count(self, 0...Check.customFieldLimit, field: "custom")
  }
}
