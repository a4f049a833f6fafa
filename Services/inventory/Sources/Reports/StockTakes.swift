import GearbusDatabase

extension StockTake: Stored {
  static let table: SQL = "stock_takes"
  static let noun = "stock-take"

  var columns: Columns { ["room": room, "number": number, "finished": finished != nil] }
}

extension Ledger {
  private typealias Finding = StockTake.Finding
  private static let stockScanLimit = 500_000

  func startStockTake(_ request: StartStockTake) throws -> StockTake {
    let room = try room(request.room)
    var take = StockTake(
      id: .unique(prefix: "stk"), room: room.id,
      number: try nextNumber(in: "stock-takes of \(room.id)"),
      location: request.location?.trimmed, category: request.category?.trimmed,
      started: stamp(in: room), scanned: 0, version: 0)
    try store(&take)
    return take
  }

  func scanStockTake(_ request: ScanStockTake) throws -> ScanStockTake.Reply {
    var take = try openStockTake(request.id)
    let place = request.location?.trimmed ?? take.location
    func note(_ seen: String, tag: String?, quantity: Int?) throws {
      let isNew =
        try transaction.run(
          "DELETE FROM stock_scans WHERE stock_take = \(take.id) AND seen = \(seen)") == 0
      try transaction.run(
        "INSERT INTO stock_scans VALUES (\(take.id), \(seen), \(tag), \(place), \(quantity), \(now))"
      )
      if isNew, tag != nil { take.scanned += 1 }
    }
    var findings: [Finding?] = []
    for tag in request.tags ?? [] {
      try note("tag " + tag.matchKey, tag: tag.trimmed, quantity: nil)
      findings.append(try finding(for: tag.trimmed, seenIn: place, at: now, in: take))
    }
    for (index, count) in (request.stock ?? []).enumerated() {
      let model = try find(
        GearModel.self, count.model, in: take.room, field: "stock[\(index)].model")
      guard model.kind == .counted || model.kind == .consumable else {
        throw ServiceError.invalid(
          field: "stock[\(index)].model", "\(model.name.quoted) is not counted gear")
      }
      // What is out may change before the end, so the difference is what is kept.
      let difference = try count.quantity - onShelf(model)
      try note(model.id.description, tag: nil, quantity: difference)
      findings.append(try finding(for: model, difference: difference))
    }
    guard take.scanned <= Self.stockScanLimit else {
      throw ServiceError(.tooLarge, "A stock-take holds \(Self.stockScanLimit) tags.")
    }
    try store(&take)
    return .init(stockTake: take, findings: findings.compactMap(\.self))
  }

  func finishStockTake(_ request: FinishStockTake) throws -> StockTake {
    var take = try openStockTake(request.id)
    if request.correct == true { try requireStaff(for: "correct") }
    for (position, finding) in try findings(of: take).enumerated() {
      try transaction.run(
        "INSERT INTO stock_findings VALUES (\(take.id), \(position), \(Self.encode(finding)))")
      guard request.correct == true else { continue }
      if finding.kind == .misplaced, let unit = try finding.tag.flatMap(unit(tagged:)) {
        _ = try updateUnit(UpdateUnit(id: unit.id, location: finding.found))
      } else if finding.kind == .miscounted, let model = try finding.model.map(model),
        let found = finding.found.flatMap({ Int($0) })
      {
        _ = try updateModel(
          UpdateModel(id: model.id, stock: max(0, model.size + found - onShelf(model))))
      }
    }
    try transaction.run("DELETE FROM stock_scans WHERE stock_take = \(take.id)")
    take.finished = stamp(in: try room(take.room))
    try store(&take)
    return take
  }

  func listStockTakes(_ request: ListStockTakes) throws -> Page<StockTake> {
    try page(
      request, of: StockTake.self,
      where: .all(roomFilter(request.room), request.open.map { "finished = \(!$0)" }),
      by: Order("-number", among: ["number": "number"])
    ) { $0 }
  }

  func listStockFindings(_ request: ListStockFindings) throws -> Page<StockTake.Finding> {
    let take = try find(StockTake.self, request.id)
    let all =
      try take.finished == nil
      ? findings(of: take)
      : transaction.rows(
        "SELECT record FROM stock_findings WHERE stock_take = \(take.id) ORDER BY position"
      ) {
        try Self.decode(Finding.self, $0["record"])
      }
    guard let start = UInt32(request.cursor ?? "0").map({ Int($0) }) else {
      throw ServiceError.invalid(field: "cursor", "must be the `next` of an earlier page")
    }
    let rest = all.filter { $0.kind == request.kind ?? $0.kind }.dropFirst(start)
    let size = try request.pageSize()
    return Page(
      items: Array(rest.prefix(size)), next: rest.count > size ? String(start + size) : nil)
  }

  private func openStockTake(_ id: StockTake.ID) throws -> StockTake {
    let take = try find(StockTake.self, id)
    guard take.finished == nil else {
      throw ServiceError(.conflict, "Stock-take \(take.number) is finished.")
    }
    return take
  }

  private func findings(of take: StockTake) throws -> [Finding] {
    let scans = try transaction.rows(
      "SELECT * FROM stock_scans WHERE stock_take = \(take.id) ORDER BY seen"
    ) {
      try (
        seen: $0["seen"] as String, tag: $0["tag"] as String?, place: $0["location"] as String?,
        difference: $0["quantity"] as Int?, at: $0["at"] as Timestamp
      )
    }
    let seen = Set(scans.map(\.seen))
    let category = take.category.map { "category_key = \($0.matchKey)" as SQL }
    let models = SQL.all("room = \(take.room)", category)
    // What crossed the desk meanwhile has been seen there.
    let units = try all(
      GearUnit.self,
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
    let counts = try all(
      GearModel.self,
      where: "\(models) AND archived = 0 AND kind IN ('counted', 'consumable') ORDER BY search_key"
    )
    .filter { take.location == nil || seen.contains($0.id.description) }
    .compactMap { try finding(for: $0, difference: differences[$0.id.description] ?? nil) }
    return try missing
      + scans.compactMap { scan in
        try scan.tag.flatMap { try finding(for: $0, seenIn: scan.place, at: scan.at, in: take) }
      } + counts
  }

  private func finding(
    for tag: String, seenIn place: String?, at time: Timestamp, in take: StockTake
  ) throws -> Finding? {
    guard let room = try room(ofTag: tag) else {
      return Finding(kind: .unknown, tag: tag, found: place)
    }
    guard room == take.room, let unit = try unit(tagged: tag) else {
      return Finding(kind: .unexpected, tag: tag, expected: "in another room", found: place)
    }
    var finding = Finding(
      kind: .unexpected, tag: unit.tag, model: unit.model, modelName: unit.modelName, found: place)
    // One that went out after it was scanned was where it should be.
    if let loan = try unit.booking.map({ try booking($0) }),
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
  private func finding(for model: GearModel, difference: Int?) throws -> Finding? {
    guard difference != 0 else { return nil }
    let expected = try onShelf(model)
    return Finding(
      kind: difference == nil ? .uncounted : .miscounted, model: model.id, modelName: model.name,
      expected: String(expected),
      found: difference.map { String(expected + $0) })
  }

  private func onShelf(_ model: GearModel) throws -> Int {
    try model.size
      - transaction.rows("SELECT quantity FROM holds WHERE model = \(model.id) AND stage = 'out'") {
        try $0["quantity"] as Int
      }.reduce(0, +)
  }
}
