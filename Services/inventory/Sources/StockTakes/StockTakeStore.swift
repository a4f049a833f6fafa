import GearbusDatabase

/// Stock-takes, with the scans of those that are open and the findings of those that are finished.
struct StockTakeStore: RecordStore {
  typealias Record = StockTakeRecord

  /// A tag that was scanned, or a model that was counted.
  struct Sighting {
    /// "tag " and the tag's key, or the model's id.
    var seen: String
    var tag: String?
    var place: String?
    /// How many more were counted than should be there.
    var difference: Int?
    var at: Timestamp
  }

  static let table: SQL = "stock_takes"

  let context: CallContext

  static func columns(of take: StockTake) -> Columns {
    ["room": take.room, "number": take.number, "finished": take.finished != nil]
  }

  /// Takes the place of an earlier sighting of the same thing. True if there was none.
  @discardableResult
  func add(_ sighting: Sighting, to take: StockTake.ID) throws -> Bool {
    let replaced = try transaction.run(
      "DELETE FROM stock_scans WHERE stock_take = \(take) AND seen = \(sighting.seen)")
    try transaction.run(
      """
      INSERT INTO stock_scans VALUES (
        \(take), \(sighting.seen), \(sighting.tag), \(sighting.place), \(sighting.difference), \(sighting.at))
      """)
    return replaced == 0
  }

  func sightings(in take: StockTake.ID) throws -> [Sighting] {
    try transaction.rows("SELECT * FROM stock_scans WHERE stock_take = \(take) ORDER BY seen") {
      try Sighting(
        seen: $0["seen"], tag: $0["tag"], place: $0["location"], difference: $0["quantity"],
        at: $0["at"])
    }
  }

  /// Keeps the findings in place of the sightings.
  func finish(_ take: inout StockTake, with findings: [StockTake.Finding]) throws {
    for (position, finding) in findings.enumerated() {
      try transaction.run(
        "INSERT INTO stock_findings VALUES (\(take.id), \(position), \(FindingRecord.text(of: finding)))"
      )
    }
    try transaction.run("DELETE FROM stock_scans WHERE stock_take = \(take.id)")
    try write(&take)
  }

  func findings(of take: StockTake.ID) throws -> [StockTake.Finding] {
    try transaction.rows(
      "SELECT record FROM stock_findings WHERE stock_take = \(take) ORDER BY position",
      FindingRecord.value)
  }

  func page(_ request: ListStockTakes, in room: Room.ID?) throws -> Page<StockTake> {
    try page(
      request, where: .all(.inRoom(room), request.open.map { "finished = \(!$0)" }),
      by: Order("-number", among: ["number": "number"])
    ) { $0 }
  }
}
