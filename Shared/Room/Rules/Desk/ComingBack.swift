import GearbusContracts
import GearbusMessaging

// Gear comes back, or does not. With nil for `units`, a step is for all that is at its stage.
extension BookingRecord {
  /// Takes units and counts back, and charges for lateness. Without counts, all counted gear comes
  /// back with the last unit. Gives the pieces that came.
  package mutating func takeBack(
    _ units: Set<GearUnit.ID>?, stock: [StockCount]?, in step: inout DeskStep
  )
    throws -> [Piece]
  {
    var back: [Piece] = []
    try moveOn(units, stock: stock, from: .out) { piece, line in
      // A return that waited in a queue must not end a loan which began after it.
      if let out = piece.out?.at, out > step.facts.now + DeskStep.clockSkew {
        throw ServiceError(
          .conflict, field: "occasion.at",
          "is before \(piece.tag ?? "the gear") went out on booking \(step.before.number), at \(out.dayAndMinute)"
        )
      }
      step.close(&piece, on: line, as: .in)
      back.append(piece)
    }
    return back
  }

  package mutating func shelve(_ units: Set<GearUnit.ID>?, stock: [StockCount]?, in step: DeskStep)
    throws
  {
    try moveOn(units, stock: stock, from: .in) { piece, _ in
      piece.stage = .shelved
      piece.shelved = step.stamp
    }
  }

  /// Writes gear off, and charges its model's replacement value, or else the unit's `purchaseCost`.
  /// Gives the models and units that were lost.
  package mutating func lose(
    _ units: Set<GearUnit.ID>?, stock: [StockCount]?, in step: inout DeskStep,
    purchaseCost: (GearUnit.ID) throws -> Money?
  ) throws -> [(model: GearModel.ID, unit: GearUnit.ID?)] {
    var lost: [(model: GearModel.ID, unit: GearUnit.ID?)] = []
    func lose(_ piece: inout Piece, on line: Line) throws {
      step.close(&piece, on: line, as: .lost)
      guard let model = line.model else { return }
      let value = try step.facts.models[model]?.replacementValue ?? piece.unit.flatMap(purchaseCost)
      piece.replacement = step.charge(
        .replacement, (value ?? 0).times(piece.quantity), note: step.facts.describe(piece, on: line)
      )
      lost.append((model, piece.unit))
    }
    try moveUnits(units, from: .out, lose)
    if stock != nil || units == nil { try moveStock(stock, from: [.out], lose) }
    bringCompanions(from: .out) { step.close(&$0, on: $1, as: .in) }
    return lost
  }

  /// Takes lost gear back, and with it the charge for its replacement. Gives the units that came.
  package mutating func find(
    _ units: Set<GearUnit.ID>?, stock: [StockCount]?, in step: inout DeskStep
  )
    throws -> [GearUnit.ID]
  {
    var found: [GearUnit.ID] = []
    func find(_ piece: inout Piece, on line: Line) {
      step.reverse(piece.replacement, note: "Found: \(step.facts.describe(piece, on: line))")
      piece.stage = .in
      piece.returned = step.stamp
      piece.replacement = nil
      if let unit = piece.unit { found.append(unit) }
    }
    // The one charge for them all gives way to one for those that are still lost.
    func split(_ rest: inout Piece, from part: inout Piece) {
      let whole = Int64(rest.quantity + part.quantity)
      let each = step.reverse(rest.replacement, note: "Found: \(part.quantity) of \(whole)")
        .map { Money(minorUnits: $0.minorUnits / whole) }
      rest.replacement = step.charge(
        .replacement, (each ?? 0).times(rest.quantity), note: "\(rest.quantity) still lost")
      part.replacement = nil
    }
    moveUnits(units, from: .lost, find)
    if stock != nil || units == nil { try moveStock(stock, from: [.lost], split: split, find) }
    return found
  }

  /// What is still out of the kits whose cases have just come back.
  package func missing(
    fromCases back: Set<GearUnit.ID>, given facts: BookingFacts,
    unit: (GearUnit.ID) throws -> GearUnit?
  ) rethrows
    -> [DeskResult.Missing]
  {
    try lines.filter { $0.kind == .kit }.flatMap { kit -> [DeskResult.Missing] in
      let cases = kit.pieces.filter { $0.unit.map(back.contains) ?? false }
      let away = Set(kit.pieces.filter { $0.stage == .out }.compactMap(\.unit))
      guard let first = cases.first?.tag else { return [] }
      return try lines.filter { $0.partOf == kit.id }.flatMap {
        part -> [DeskResult.Missing] in
        let name = facts.name(of: part)
        // The cases that are still out account for their share.
        let short = part.quantity { $0 == .out } - away.count * (part.perKit ?? 1)
        guard part.kind == .tagged else {
          return short > 0 ? [.init(kit: first, name: name, quantity: short)] : []
        }
        let out = try part.pieces.filter { $0.stage == .out }.compactMap(\.unit).compactMap(unit)
        let own = out.filter { $0.packedIn.map(back.contains) ?? false }
        let loose = out.filter { !own.contains($0) && !($0.packedIn.map(away.contains) ?? false) }
        return (own + loose.prefix(max(0, short - own.count))).map { unit in
          .init(
            kit: cases.first { $0.unit == unit.packedIn }?.tag ?? first, name: name, tag: unit.tag,
            quantity: 1)
        }
      }
    }
  }

  private mutating func moveOn(
    _ units: Set<GearUnit.ID>?, stock: [StockCount]?, from stage: Booking.Stage, _ change: Change
  ) throws {
    try moveUnits(units, from: stage, change)
    if stock != nil || !hasUnits(at: stage) { try moveStock(stock, from: [stage], change) }
    try bringCompanions(from: stage, change)
  }
}
