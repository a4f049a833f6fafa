import GearbusDatabase

/// A stock-take as it is stored.
struct StockTakeRecord: StoredRecord {
  var id: StockTake.ID
  var room: Room.ID
  var number: Int
  var location: String?
  var category: String?
  var started: Stamp
  var finished: Stamp?
  var scanned: Int
  var version: Int

  init(_ take: StockTake) {
    id = take.id
    room = take.room
    number = take.number
    location = take.location
    category = take.category
    started = take.started
    finished = take.finished
    scanned = take.scanned
    version = take.version
  }

  var value: StockTake {
    StockTake(
      id: id, room: room, number: number, location: location, category: category, started: started,
      finished: finished, scanned: scanned, version: version)
  }
}

extension StockTake: Versioned {
  static let noun = "stock-take"
}

/// A finding of a finished stock-take as it is stored.
struct FindingRecord: StoredRecord {
  var kind: StockTake.Finding.Kind
  var tag: String?
  var model: GearModel.ID?
  var modelName: String?
  var expected: String?
  var found: String?

  init(_ finding: StockTake.Finding) {
    kind = finding.kind
    tag = finding.tag
    model = finding.model
    modelName = finding.modelName
    expected = finding.expected
    found = finding.found
  }

  var value: StockTake.Finding {
    StockTake.Finding(
      kind: kind, tag: tag, model: model, modelName: modelName, expected: expected, found: found)
  }
}
