import GearbusContracts
import GearbusMessaging

// A booking keeps the parts that its kits were booked with, until it is asked to follow them.
extension BookingRecord {
  /// The line of this kit, if nothing of it has gone out and its parts are not what the kit holds now.
  package func outdatedLine(of kit: GearModel) -> Line? {
    guard let line = lines.first(where: { $0.model == kit.id && $0.kind == .kit }) else {
      return nil
    }
    let parts = lines.filter { $0.partOf == line.id }
    let booked = parts.compactMap { part in
      part.model.map { GearModel.Content(model: $0, quantity: part.perKit ?? 1) }
    }
    let isUntouched = ([line] + parts).allSatisfy { $0.quantity(\.isWaiting) == $0.quantity }
    return isUntouched && Set(booked) != Set(kit.contents) ? line : nil
  }

  /// Gives those lines the parts that their kits hold now. A part that stays keeps its rates and pins.
  package mutating func updateKits(given facts: BookingFacts) throws {
    for model in models.withoutRepeats.compactMap({ facts.models[$0] }) {
      guard let kit = outdatedLine(of: model) else { continue }
      var parts: [Line] = []
      for content in model.contents {
        var part =
          try lines.first { $0.partOf == kit.id && $0.model == content.model }
          ?? newPart(content, of: kit, field: "updateKits", given: facts)
        part.perKit = content.quantity
        try Self.resize(&part, to: kit.quantity * content.quantity, pins: nil, given: facts)
        parts.append(part)
      }
      lines = lines.flatMap { $0.id == kit.id ? [$0] + parts : $0.partOf == kit.id ? [] : [$0] }
    }
  }
}
