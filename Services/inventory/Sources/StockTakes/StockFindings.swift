import GearbusDatabase
import GearbusRules

/// Holds what a stock-take has seen against what should be on the shelves.
struct StockFindings {
  typealias Finding = StockTake.Finding

  let now: Timestamp
  let modelStore: ModelStore
  let unitStore: UnitStore
  let bookingStore: BookingStore
  let stockTakeStore: StockTakeStore

  func findings(of take: StockTake) throws -> [Finding] {
    let scans = try stockTakeStore.sightings(in: take.id)
    let seen = Set(scans.map(\.seen))
    let category = take.category.map { "category_key = \($0.matchKey)" as SQL }
    let models = SQL.all("room = \(take.room)", category)
    // What crossed the desk meanwhile has been seen there.
    let units = try unitStore.all(
      where: """
        model IN (SELECT id FROM models WHERE \(models)) AND out_on IS NULL AND condition NOT IN ('lost', 'retired')
        AND id NOT IN (SELECT unit FROM repairs WHERE ends > \(now) AND starts <= \(now))
        AND NOT EXISTS (SELECT 1 FROM holds WHERE unit = units.id AND ends >= \(take.started.at) AND stage IN ('in', 'shelved'))
        ORDER BY tag_key
        """)
    let missing = units.filter {
      !seen.contains("tag " + $0.tag.matchKey)
        && $0.location?.matchKey == take.location?.matchKey ?? $0.location?.matchKey
    }
    .map {
      Finding(
        kind: .missing, tag: $0.tag, model: $0.model, modelName: $0.modelName, expected: $0.location
      )
    }
    let differences = Dictionary(scans.map { ($0.seen, $0.difference) }) { $1 }
    let counts = try modelStore.all(
      where: "\(models) AND archived = 0 AND kind IN ('counted', 'consumable') ORDER BY search_key"
    )
    .filter { take.location == nil || seen.contains($0.id.description) }
    .compactMap { try finding(for: $0, difference: differences[$0.id.description] ?? nil) }
    return try missing
      + scans.compactMap { scan in
        try scan.tag.flatMap { try finding(for: $0, seenIn: scan.place, at: scan.at, in: take) }
      } + counts
  }

  func finding(
    for tag: String, seenIn place: String?, at time: Timestamp, in take: StockTake
  ) throws -> Finding? {
    guard let room = try unitStore.room(ofTag: tag) else {
      return Finding(kind: .unknown, tag: tag, found: place)
    }
    guard room == take.room, let unit = try unitStore.unit(tagged: tag) else {
      return Finding(kind: .unexpected, tag: tag, expected: "in another room", found: place)
    }
    var finding = Finding(
      kind: .unexpected, tag: unit.tag, model: unit.model, modelName: unit.modelName, found: place)
    // One that went out after it was scanned was where it should be.
    if let loan = try unit.booking.map({ try bookingStore.find($0) }),
      loan.lines.contains(where: {
        $0.pieces.contains { $0.unit == unit.id && $0.stage == .out && $0.out?.at ?? time <= time }
      })
    {
      finding.expected = "out on booking \(loan.number)"
    } else if unit.condition == .lost || unit.condition == .retired {
      finding.expected = unit.condition.name
    } else if let place, place.matchKey != unit.location?.matchKey {
      finding.kind = .misplaced
      finding.expected = unit.location
    } else {
      return nil
    }
    return finding
  }

  /// `difference` is nil for a model that was not counted.
  func finding(for model: GearModel, difference: Int?) throws -> Finding? {
    guard difference != 0 else { return nil }
    let expected = try onShelf(model)
    return Finding(
      kind: difference == nil ? .uncounted : .miscounted, model: model.id, modelName: model.name,
      expected: String(expected),
      found: difference.map { String(expected + $0) })
  }

  func onShelf(_ model: GearModel) throws -> Int {
    try model.size - bookingStore.quantityOut(of: model.id)
  }
}
