import GearbusContracts
import GearbusMessaging

// A unit goes out in place of another model than its own.
extension BookingRecord {
  /// The models that would still wait for a unit after these scans, and so could give way to another.
  func unscanned(after scans: [Scan]) -> [GearModel.ID] {
    let scanned = Dictionary(grouping: scans) { Optional($0.unit.model) }
    func spare(_ line: Line) -> Int {
      min(line.quantity(\.isWaiting), waiting(of: line.model) - (scanned[line.model]?.count ?? 0))
    }
    return lines.filter { line in
      line.kind?.hasUnits == true && spare(line) > 0
        && (line.kind != .kit
          || lines.allSatisfy {
            $0.partOf != line.id || $0.kind != .tagged || spare($0) >= $0.perKit ?? 1
          })
    }.compactMap(\.model).withoutRepeats
  }

  /// Takes one piece of a model off the booking, and makes a place for a scanned unit. What stands in
  /// for a kit's part is a part of that kit, and so is covered by the kit's price if it has one.
  mutating func substitute(
    _ substitute: Substitute, field: String, among scans: [Scan], given facts: BookingFacts
  ) throws {
    guard let scan = scans.first(where: { $0.unit.tag.matchKey == substitute.tag.matchKey }) else {
      throw ServiceError.invalid(field: "\(field).tag", "is not among the units that go out")
    }
    let unit = scan.unit
    guard scans.count(where: { $0.unit.model == unit.model }) > waiting(of: unit.model) else {
      throw ServiceError(
        .conflict, field: "\(field).tag", "\(unit.tag) has a place of its own on booking \(number)")
    }
    let own = lines.filter { $0.model == substitute.insteadOf && $0.quantity(\.isWaiting) > 0 }
    guard unscanned(after: scans).contains(substitute.insteadOf),
      let old = own.first(where: { ($0.partOf == nil) == (unit.packedIn == nil) }) ?? own.first
    else {
      throw ServiceError(
        .conflict, field: "\(field).insteadOf",
        "is not a model that booking \(number) still needs a unit of")
    }
    let scanned = Set(scans.map(\.unit.id))
    for (index, line) in lines.enumerated() where line.id == old.id || line.partOf == old.id {
      lines[index].dropWaiting(line.id == old.id ? 1 : line.perKit ?? 1, sparing: scanned)
    }
    if let kit = lines.first(where: { $0.id == old.partOf }),
      try facts.bookable(unit.model, field: scan.field).kind != .kit
    {
      try addPart(for: scan, to: kit, replacing: old, given: facts)
    } else {
      try add(1, of: unit.model, field: scan.field, given: facts)
    }
    let emptied = Set(lines.filter(\.pieces.isEmpty).map(\.id))
    lines.removeAll { emptied.contains($0.id) || $0.partOf.map(emptied.contains) == true }
  }

  /// Once nothing is left of the part that it replaces, it has that part's share of each kit.
  private mutating func addPart(
    for scan: Scan, to kit: Line, replacing old: Line, given facts: BookingFacts
  ) throws {
    let model = scan.unit.model
    if !lines.contains(where: { $0.partOf == kit.id && $0.model == model }) {
      let part = try newPart(
        .init(model: model, quantity: 0), of: kit, field: scan.field, given: facts)
      lines.insert(part, at: (lines.lastIndex { $0.partOf == kit.id } ?? 0) + 1)
    }
    let share = old.quantity == 1 ? old.perKit ?? 1 : 0
    for (index, line) in lines.enumerated() where line.partOf == kit.id && line.model == model {
      lines[index].pieces.append(Piece())
      lines[index].perKit = (line.perKit ?? 0) + share
      lines[index].amountOverride = nil
    }
  }
}

extension BookingRecord.Line {
  /// Pieces whose unit is not chosen yet go first.
  fileprivate mutating func dropWaiting(_ count: Int, sparing scanned: Set<GearUnit.ID>) {
    var left = count
    for isChosen in [false, true] {
      for (position, piece) in pieces.enumerated()
      where piece.stage.isWaiting && (piece.unit != nil) == isChosen
        && piece.unit.map(scanned.contains) != true
      {
        pieces[position].quantity -= min(left, piece.quantity)
        left -= min(left, piece.quantity)
      }
    }
    pieces.removeAll { $0.quantity == 0 }
    if left < count { amountOverride = nil }
  }
}
