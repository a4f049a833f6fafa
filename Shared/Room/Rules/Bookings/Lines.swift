import GearbusContracts
import GearbusMessaging

// How a booking's lines follow a request.
extension BookingRecord {
  /// What all the requests for one model, or one text, add up to.
  private struct Wanted {
    var request: LineRequest
    var field: String
    var pins: [Scan] = []
  }

  /// The most lines that a booking may have, with its kits' parts.
  private static let lineLimit = 5000

  /// Replaces a booking's lines. A line that stays keeps its rates, and gear that has crossed the
  /// desk has to stay. `pins` has the units that each request's tags name.
  package mutating func setLines(
    to requests: [LineRequest], pins: [[Scan]], by role: Role, given facts: BookingFacts
  ) throws {
    let old = lines
    lines = []
    for wanted in try Self.merged(requests, pins: pins, by: role) {
      let request = wanted.request
      let start = lines.count
      if let line = old.first(where: {
        $0.partOf == nil && $0.model == request.model && $0.text == request.text
      }) {
        lines += [line] + old.filter { $0.partOf == line.id }
      } else {
        try addLine(model: request.model, text: request.text, field: wanted.field, given: facts)
      }
      let growth = request.quantity - lines[start].quantity
      try Self.resize(&lines[start], to: request.quantity, pins: wanted.pins, given: facts)
      if let amount = request.amount { lines[start].amountOverride = amount }
      for index in lines.indices.dropFirst(start + 1) {
        let quantity = max(0, lines[index].quantity + growth * (lines[index].perKit ?? 1))
        try Self.resize(&lines[index], to: quantity, pins: nil, given: facts)
      }
    }
    lines.removeAll { $0.partOf != nil && $0.pieces.isEmpty }
    let kept = Set(lines.map(\.id))
    for line in old where !kept.contains(line.id) {
      // Only staff can strike out a charge that staff wrote.
      if !role.isStaff, line.model == nil, line.amountOverride != nil {
        lines.append(line)
      } else {
        var dropped = line
        try Self.resize(&dropped, to: 0, pins: [], given: facts)
      }
    }
  }

  /// Adds to a model's line, or starts one.
  mutating func add(
    _ quantity: Int, of model: GearModel.ID, field: String, given facts: BookingFacts
  )
    throws
  {
    if !lines.contains(where: { $0.partOf == nil && $0.model == model }) {
      try addLine(model: model, text: nil, field: field, given: facts)
    }
    let id = lines.first { $0.partOf == nil && $0.model == model }?.id
    for (index, line) in lines.enumerated()
    where (line.id == id || line.partOf == id) && line.perKit != 0 {
      lines[index].pieces.append(Piece(quantity: quantity * (line.perKit ?? 1)))
      lines[index].amountOverride = nil
    }
  }

  /// Makes one line of those that have become the same, at the sum of their amounts.
  package mutating func joinRepeatedLines() {
    var joined = [Line]()
    var successors = [Int: Int]()
    for var line in lines {
      line.partOf = line.partOf.map { successors[$0] ?? $0 }
      guard
        let index = joined.firstIndex(where: {
          $0.model == line.model && $0.text == line.text && $0.partOf == line.partOf
        })
      else {
        joined.append(line)
        continue
      }
      successors[line.id] = joined[index].id
      joined[index].pieces += line.pieces
      joined[index].amount += line.amount
      if line.rates != joined[index].rates
        || line.amountOverride ?? joined[index].amountOverride != nil
      {
        joined[index].amountOverride = joined[index].amount
      }
      // Two parts of one kit add up. The parts of two kits that became one do not.
      if lines.contains(where: { $0.id == line.id && $0.partOf == line.partOf }) {
        joined[index].perKit = line.perKit.map { $0 + (joined[index].perKit ?? 0) }
      }
    }
    lines = joined
  }

  private static func merged(_ requests: [LineRequest], pins allPins: [[Scan]], by role: Role)
    throws -> [Wanted]
  {
    var merged: [Wanted] = []
    var seen: Set<GearUnit.ID> = []
    for (index, given) in requests.enumerated() {
      var request = given
      request.text = given.text?.trimmed
      let field = "lines[\(index)]"
      if request.amount != nil { try role.requireStaff(for: "\(field).amount") }
      let pins = allPins[index]
      for pin in pins {
        let unit = pin.unit
        let field = pin.field
        guard unit.model == request.model else {
          throw ServiceError.invalid(
            field: field,
            "\(unit.tag) is a \(unit.modelName.quoted), which is not this line's model")
        }
        guard seen.insert(unit.id).inserted else {
          throw ServiceError.invalid(field: field, "repeats the tag \(unit.tag.quoted)")
        }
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
  private mutating func addLine(
    model id: GearModel.ID?, text: String?, field: String, given facts: BookingFacts
  ) throws {
    guard let id else {
      lines.append(Line(id: try newLineID(), text: text, isPooled: false))
      return
    }
    let model = try facts.bookable(id, field: field)
    let top = Line(
      id: try newLineID(), model: id, kind: model.kind,
      isPooled: model.kind != .kit || facts.kitsWithCases.contains(id),
      rates: facts.rates(of: model))
    lines.append(top)
    for content in model.contents {
      lines.append(try newPart(content, of: top, field: field, given: facts))
    }
  }

  /// A line for a part of a kit, which has no pieces yet.
  mutating func newPart(
    _ content: GearModel.Content, of kit: Line, field: String, given facts: BookingFacts
  ) throws -> Line {
    let part = try facts.model(content.model, field: field)
    return Line(
      id: try newLineID(), model: part.id, kind: part.kind, partOf: kit.id,
      perKit: content.quantity,
      isPooled: true, rates: facts.rates(of: part).within(kit: kit.rates))
  }

  private mutating func newLineID() throws -> Int {
    guard lines.count < Self.lineLimit else {
      throw ServiceError(
        .tooLarge, field: "lines",
        "come to more than \(Self.lineLimit) with the parts of their kits")
    }
    lastLineID += 1
    return lastLineID
  }

  /// With nil for `pins`, the line keeps those that it has. What is prepped stays while it fits.
  static func resize(
    _ line: inout Line, to quantity: Int, pins: [Scan]?, given facts: BookingFacts
  ) throws {
    let old = line
    line.pieces = old.pieces.filter(\.stage.hasCrossedDesk)
    let handed = line.quantity
    let known = Dictionary(
      old.pieces.filter { $0.stage != .released && $0.stage != .swapped }.map { ($0.unit, $0) }
    ) { $1 }
    for pin in pins ?? [] where known[pin.unit.id]?.stage.hasCrossedDesk != true {
      let unit = pin.unit
      if known[unit.id] == nil { try unit.requireLendable(field: pin.field) }
      var piece = known[unit.id] ?? Piece(unit: unit.id, tag: unit.tag)
      piece.pinned = true
      line.pieces.append(piece)
    }
    var left = quantity - line.quantity
    guard left >= 0 else {
      throw ServiceError(
        .conflict, field: "lines",
        "must keep the \(handed) × \(facts.name(of: line).quoted) that went out, beside any that are pinned"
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
    if left > 0 { line.pieces.append(Piece(quantity: left)) }
    if quantity != old.quantity, line.model != nil { line.amountOverride = nil }
  }
}
