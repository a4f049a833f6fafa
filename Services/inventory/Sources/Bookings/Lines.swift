import GearbusDatabase

extension Ledger {
  private typealias Line = BookingRecord.Line

  /// What all the requests for one model, or one text, add up to.
  private struct Wanted {
    var request: LineRequest
    var field: String
    var pins: [(unit: GearUnit, field: String)] = []
  }

  /// The most lines that a booking may have, with its kits' parts.
  private static let lineLimit = 5000

  /// Replaces a booking's lines. A line that stays keeps its rates, and gear that has crossed the
  /// desk has to stay.
  func setLines(of booking: inout BookingRecord, to requests: [LineRequest]) throws {
    let old = booking.lines
    booking.lines = []
    for wanted in try merged(requests) {
      let request = wanted.request
      let start = booking.lines.count
      if let line = old.first(where: {
        $0.partOf == nil && $0.model == request.model && $0.text == request.text
      }) {
        booking.lines += [line] + old.filter { $0.partOf == line.id }
      } else {
        try addLine(model: request.model, text: request.text, to: &booking, field: wanted.field)
      }
      try resize(&booking.lines[start], to: request.quantity, pins: wanted.pins)
      if let amount = request.amount { booking.lines[start].amountOverride = amount }
      for index in booking.lines.indices.dropFirst(start + 1) {
        try resize(
          &booking.lines[index], to: request.quantity * (booking.lines[index].perKit ?? 1),
          pins: nil)
      }
    }
    let kept = Set(booking.lines.map(\.id))
    for line in old where !kept.contains(line.id) {
      // Only staff can strike out a charge that staff wrote.
      if !isStaff, line.model == nil, line.amountOverride != nil {
        booking.lines.append(line)
      } else {
        var dropped = line
        try resize(&dropped, to: 0, pins: [])
      }
    }
  }

  /// Adds to a model's line, or starts one.
  func grow(_ booking: inout BookingRecord, by quantity: Int, of model: GearModel.ID, field: String)
    throws
  {
    if !booking.lines.contains(where: { $0.partOf == nil && $0.model == model }) {
      try addLine(model: model, text: nil, to: &booking, field: field)
    }
    let id = booking.lines.first { $0.partOf == nil && $0.model == model }?.id
    for (index, line) in booking.lines.enumerated() where line.id == id || line.partOf == id {
      booking.lines[index].pieces.append(Booking.Piece(quantity: quantity * (line.perKit ?? 1)))
      booking.lines[index].amountOverride = nil
    }
  }

  private func merged(_ requests: [LineRequest]) throws -> [Wanted] {
    var merged: [Wanted] = []
    var seen: Set<GearUnit.ID> = []
    for (index, given) in requests.enumerated() {
      var request = given
      request.text = given.text?.trimmed
      let field = "lines[\(index)]"
      if request.amount != nil { try requireStaff(for: "\(field).amount") }
      let pins = try (request.tags ?? []).enumerated().map { place, tag in
        let field = "\(field).tags[\(place)]"
        let unit = try unit(tagged: tag, field: field)
        guard unit.model == request.model else {
          throw ServiceError.invalid(
            field: field,
            "\(unit.tag) is a \(unit.modelName.quoted), which is not this line's model")
        }
        guard seen.insert(unit.id).inserted else {
          throw ServiceError.invalid(field: field, "repeats the tag \(unit.tag.quoted)")
        }
        return (unit: unit, field: field)
      }
      guard
        let position = merged.firstIndex(where: {
          $0.request.model == request.model && $0.request.text == request.text
        })
      else {
        merged.append(Wanted(request: request, field: "\(field).model", pins: pins))
        continue
      }
      guard
        request.model == nil || (request.amount == nil) == (merged[position].request.amount == nil)
      else {
        throw ServiceError.invalid(
          field: "\(field).amount",
          "must be on every line of this model or on none, since they become one line")
      }
      merged[position].request.quantity += request.quantity
      merged[position].pins += pins
      if let amount = request.amount {
        merged[position].request.amount = amount + (merged[position].request.amount ?? 0)
      }
    }
    return merged
  }

  /// Appends a line that has no pieces yet, and for a kit those of its parts.
  private func addLine(
    model id: GearModel.ID?, text: String?, to booking: inout BookingRecord, field: String
  ) throws {
    func append(_ line: Line) throws {
      guard booking.lines.count < Self.lineLimit else {
        throw ServiceError(
          .tooLarge, field: "lines",
          "come to more than \(Self.lineLimit) with the parts of their kits")
      }
      booking.lastLineID = line.id
      booking.lines.append(line)
    }
    let top = booking.lastLineID + 1
    guard let id else { return try append(Line(id: top, text: text, isPooled: false)) }
    let model = try find(GearModel.self, id, in: booking.room, field: field)
    let room = try room(booking.room)
    let priceClass = try person(booking.person).priceClass
    guard !model.archived else {
      throw ServiceError(.conflict, field: field, "\(model.name.quoted) is archived")
    }
    models[id] = model
    let rates = Rates(of: model, priceClass: priceClass, in: room)
    try append(
      Line(
        id: top, model: id, kind: model.kind, isPooled: model.kind != .kit || hasUnits(id),
        rates: rates))
    for content in model.contents {
      let part = try find(GearModel.self, content.model)
      let own = Rates(of: part, priceClass: priceClass, in: room)
      try append(
        Line(
          id: booking.lastLineID + 1, model: part.id, kind: part.kind, partOf: top,
          perKit: content.quantity, isPooled: true, rates: own.within(kit: rates)))
    }
  }

  /// With nil for `pins`, the line keeps those that it has. What is prepped stays while it fits.
  private func resize(
    _ line: inout Line, to quantity: Int, pins: [(unit: GearUnit, field: String)]?
  ) throws {
    let old = line
    line.pieces = old.pieces.filter(\.stage.hasCrossedDesk)
    let handed = line.quantity
    let known = Dictionary(
      old.pieces.filter { $0.stage != .released && $0.stage != .swapped }.map { ($0.unit, $0) }
    ) { $1 }
    for (unit, field) in pins ?? [] where known[unit.id]?.stage.hasCrossedDesk != true {
      if known[unit.id] == nil { try unit.requireLendable(field: field) }
      var piece = known[unit.id] ?? Booking.Piece(unit: unit.id, tag: unit.tag)
      piece.pinned = true
      line.pieces.append(piece)
    }
    var left = quantity - line.quantity
    guard left >= 0 else {
      throw ServiceError(
        .conflict, field: "lines",
        "must keep the \(handed) × \(try name(of: line).quoted) that went out, beside any that are pinned"
      )
    }
    let placed = Set(line.pieces.compactMap(\.unit))
    for var piece in old.pieces
    where left > 0
      && (piece.stage == .prepped || (pins == nil && piece.stage == .held && piece.unit != nil))
      && !(piece.unit.map(placed.contains) ?? false)
    {
      piece.quantity = min(piece.quantity, left)
      left -= piece.quantity
      line.pieces.append(piece)
    }
    if left > 0 { line.pieces.append(Booking.Piece(quantity: left)) }
    if quantity != old.quantity, line.model != nil { line.amountOverride = nil }
  }
}
