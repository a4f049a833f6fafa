import GearbusMessaging

/// A count of what is on the shelves, made by scanning. Several people can scan into one.
public struct StockTake: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<StockTake>

  /// A difference between what is on the shelves and what is recorded.
  public struct Finding: Codable, Hashable, Sendable {
    /// The way in which the shelves differ from the records.
    public struct Kind: OpenEnum {
      /// Should be on the shelf, and was not scanned.
      public static let missing = Kind(name: "missing")
      /// Was scanned in another place than its own.
      public static let misplaced = Kind(name: "misplaced")
      /// Was scanned, though it is out, lost, retired or another room's.
      public static let unexpected = Kind(name: "unexpected")
      /// No unit has this tag.
      public static let unknown = Kind(name: "unknown")
      /// Counted stock of which there is more or less than there should be.
      public static let miscounted = Kind(name: "miscounted")
      /// Counted stock that nobody counted.
      public static let uncounted = Kind(name: "uncounted")
      /// The values that this release knows. A later release may send others.
      public static let known = [missing, misplaced, unexpected, unknown, miscounted, uncounted]

      /// The value as it is written in JSON.
      public let name: String

      /// Wraps a name, whether or not this release knows it.
      public init(name: String) { self.name = name }
    }

    /// What is wrong.
    public var kind: Kind
    /// The tag that it is about. Nil for counted stock.
    public var tag: String?
    /// The model that it is about. Nil for a tag that is unknown or another room's.
    public var model: GearModel.ID?
    /// That model's name, to show without a second call.
    public var modelName: String?
    /// What the records say: a place, a state or a quantity.
    public var expected: String?
    /// The place where it was scanned, or the quantity that was counted.
    public var found: String?

    /// Builds one from its fields, as the service or a test's stub does.
    public init(
      kind: Kind, tag: String? = nil, model: GearModel.ID? = nil, modelName: String? = nil,
      expected: String? = nil, found: String? = nil
    ) {
      self.kind = kind
      self.tag = tag
      self.model = model
      self.modelName = modelName
      self.expected = expected
      self.found = found
    }
  }

  /// The permanent id by which requests refer to it.
  public var id: ID
  /// The room that is being counted.
  public var room: Room.ID
  /// A short running number within the room.
  public var number: Int
  /// If set, only units that are kept in this place are expected.
  public var location: String?
  /// If set, only gear in this category is expected.
  public var category: String?
  /// When it was started, and by whom.
  public var started: Stamp
  /// When it was finished, and by whom. Nil while it is open.
  public var finished: Stamp?
  /// How many different tags have been scanned.
  public var scanned: Int
  /// Goes up with each change.
  public var version: Int

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    id: ID, room: Room.ID, number: Int, location: String? = nil, category: String? = nil,
    started: Stamp, finished: Stamp? = nil, scanned: Int, version: Int
  ) {
    self.id = id
    self.room = room
    self.number = number
    self.location = location
    self.category = category
    self.started = started
    self.finished = finished
    self.scanned = scanned
    self.version = version
  }
}

/// Starts a stock-take, of the whole room or of one place or category.
public struct StartStockTake: InventoryRequest {
  /// The new stock-take, whose id the scans need.
  public typealias Reply = StockTake
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.startStockTake", access: .desk, effect: .write, summary: "Starts a stock-take.")
  /// A valid request, which `gear describe` shows.
  public static let example = StartStockTake(location: "Shelf A")

  /// The room to count. Nil means the oldest room.
  public var room: Room.ID?
  /// Expects only the units that are kept in this place. Nil means everywhere.
  public var location: String?
  /// Expects only the gear in this category. Nil means every category.
  public var category: String?

  /// Asks to start counting a room, or a part of it.
  public init(room: Room.ID? = nil, location: String? = nil, category: String? = nil) {
    self.room = room
    self.location = location
    self.category = category
  }

  /// Throws `invalid` for a place or category that is blank, too long or more than one line.
  public func validate() throws {
    try Check.name(location, field: "location")
    try Check.name(category, field: "category")
  }
}

/// Records what was seen. Scanning a tag or counting a model again replaces the earlier record.
public struct ScanStockTake: InventoryRequest {
  /// The stock-take's progress, and what is wrong with this batch.
  public struct Reply: Codable, Sendable {
    /// The stock-take as it is afterwards.
    public var stockTake: StockTake
    /// What is wrong among the tags and counts of this request alone.
    public var findings: [StockTake.Finding]

    /// Builds one from its fields, as the service or a test's stub does.
    public init(stockTake: StockTake, findings: [StockTake.Finding]) {
      self.stockTake = stockTake
      self.findings = findings
    }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.scanStockTake", access: .desk, effect: .write,
    summary: "Notes tags and quantities that were seen in a stock-take.")
  /// A valid request, which `gear describe` shows.
  public static let example = ScanStockTake(id: "stk_1", tags: ["CAM-001"], location: "Shelf A")
  /// What `gear describe` says about the fields, by field name.
  public static let notes = ["location": "where they were seen; the stock-take's own if left out"]

  /// The stock-take, which must still be open.
  public var id: StockTake.ID
  /// The tags that were scanned, including any that no unit has.
  public var tags: [String]?
  /// How many of each model without tags are on the shelf.
  public var stock: [StockCount]?
  /// Where they were seen. Nil means the stock-take's own `location`.
  public var location: String?

  /// Asks to record a batch of scans and counts.
  public init(
    id: StockTake.ID, tags: [String]? = nil, stock: [StockCount]? = nil, location: String? = nil
  ) {
    self.id = id
    self.tags = tags
    self.stock = stock
    self.location = location
  }

  /// Throws `invalid`, naming the field, for a bad or repeated tag, or a bad count or place.
  public func validate() throws {
    try StockCount.check(stock, tags: tags)
    try Check.name(location, field: "location")
  }
}

/// Ends a stock-take, and keeps its findings as they are now.
public struct FinishStockTake: InventoryRequest {
  /// The finished stock-take. `ListStockFindings` gives what it found.
  public typealias Reply = StockTake
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.finishStockTake", access: .desk, effect: .write,
    summary: "Ends a stock-take, and keeps its findings.")
  /// A valid request, which `gear describe` shows.
  public static let example = FinishStockTake(id: "stk_1")
  /// What `gear describe` says about the fields, by field name.
  public static let notes = [
    "correct":
      "for staff: gives misplaced units the place where they were seen, and takes over counts"
  ]

  /// The stock-take, which must still be open.
  public var id: StockTake.ID
  /// True also corrects the places of misplaced units and miscounted stock. Only staff may.
  public var correct: Bool?

  /// Asks to finish one stock-take.
  public init(id: StockTake.ID, correct: Bool? = nil) {
    self.id = id
    self.correct = correct
  }
}

/// Lists stock-takes, newest first.
public struct ListStockTakes: InventoryRequest, ListRequest {
  /// What the list holds.
  public typealias Item = StockTake
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<StockTake>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listStockTakes", access: .desk, effect: .read, summary: "Lists stock-takes.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListStockTakes(open: true)

  /// The room to look in. Nil means the oldest room.
  public var room: Room.ID?
  /// True lists those that are not finished, false the finished ones, and nil both.
  public var open: Bool?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for a room's stock-takes.
  public init(room: Room.ID? = nil, open: Bool? = nil, limit: Int? = nil, cursor: String? = nil) {
    self.room = room
    self.open = open
    self.limit = limit
    self.cursor = cursor
  }
}

/// Lists what a stock-take found, or for an open one has found so far.
public struct ListStockFindings: InventoryRequest, ListRequest {
  /// What the list holds.
  public typealias Item = StockTake.Finding
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<StockTake.Finding>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listStockFindings", access: .desk, effect: .read,
    summary: "Lists what is missing or misplaced in a stock-take.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListStockFindings(id: "stk_1")

  /// The stock-take whose findings are wanted.
  public var id: StockTake.ID
  /// Only findings of this kind.
  public var kind: StockTake.Finding.Kind?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for the findings of one stock-take.
  public init(
    id: StockTake.ID, kind: StockTake.Finding.Kind? = nil, limit: Int? = nil, cursor: String? = nil
  ) {
    self.id = id
    self.kind = kind
    self.limit = limit
    self.cursor = cursor
  }

  /// Throws `invalid` for a `kind` that this release does not know.
  public func validate() throws { try Check.known(kind, field: "kind") }
}
