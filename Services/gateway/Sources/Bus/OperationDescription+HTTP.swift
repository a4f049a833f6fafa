import GearbusServiceHost

extension Schema {
  /// A request from a query's parameters. A field that is no string is written as JSON there.
  func object(from parameters: [String: String]) throws -> JSONValue {
    .object(
      try parameters.reduce(into: [:]) { members, parameter in
        guard let field = fields?.first(where: { $0.name == parameter.key }) else { return }
        guard
          let value = field.schema.type == .string
            ? .string(parameter.value)
            : try? JSON.decode(JSONValue.self, from: Array(parameter.value.utf8))
        else {
          throw ServiceError.invalid(
            field: field.name,
            "must be JSON for \(field.schema.type == .integer || field.schema.type == .array || field.schema.type == .object ? "an" : "a") \(field.schema.type)"
          )
        }
        members[field.name] = value
      })
  }
}

extension OperationDescription {
  /// The fields of a list's items. Nil for an operation that is no list.
  var itemFields: [String]? {
    guard reply.fields?.map(\.name) == ["items", "next"],
      request.fields?.contains(where: { $0.name == "fields" }) == true
    else { return nil }
    return reply.fields?[0].schema.items?.fields?.map(\.name)
  }
}
