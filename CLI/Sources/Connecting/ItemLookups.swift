import GearbusServiceHost

// Turns the items that people type, such as "2x Tripod", into the room's models and units.
extension Session {
  func lines(_ items: some Collection<String>) async throws -> [LineRequest] {
    let models = try await models()
    var lines: [LineRequest] = []
    for item in items {
      let (quantity, name) = Values.quantityAndName(item)
      if item.hasPrefix("tag:") {
        let unit = try await unit(String(item.dropFirst(4)))
        lines.append(LineRequest(model: unit.model, quantity: 1, tags: [unit.tag]))
      } else if name.hasPrefix("text:") {
        lines.append(LineRequest(text: String(name.dropFirst(5)), quantity: quantity))
      } else {
        lines.append(LineRequest(model: try Self.model(name, among: models).id, quantity: quantity))
      }
    }
    return lines
  }

  /// Quantities of models. Nil when the option that lists them was not given.
  func counts(_ items: [String]?) async throws -> [StockCount]? {
    guard let items else { return nil }
    let models = try await models()
    return try items.map(Values.quantityAndName).map {
      StockCount(model: try Self.model($1, among: models).id, quantity: $0)
    }
  }
}
