import GearbusMessaging

/// A count of what is on the shelves, made by scanning. Several people can scan into one.
public struct StockTake: Codable, Hashable, Sendable {
  public typealias ID = Identifier<StockTake>

  /// Something that is not as the books have it.
  public struct Finding: Codable, Hashable, Sendable {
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
      public static let known = [missing, misplaced, unexpected, unknown, miscounted, uncounted]

      public let name: String

      public init(name: String) { self.name = name }
    }

    public var kind: Kind
    public var tag: String?
    public var model: GearModel.ID?
    public var modelName: String?
    /// A place, a state or a quantity, by the books and as it was found.
    public var expected: String?
    public var found: String?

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

  public var id: ID
  public var room: Room.ID
  public var number: Int
  /// The only place, and the only category, in which something can be missing.
  public var location: String?
  public var category: String?
  public var started: Stamp
  public var finished: Stamp?
  /// How many different tags have been scanned.
  public var scanned: Int
  public var version: Int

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
  public typealias Reply = StockTake
  public static let route = Route(
    "inventory.startStockTake", access: .desk, effect: .write, summary: "Starts a stock-take.")
  public static let example = StartStockTake(location: "Shelf A")

  public var room: Room.ID?
  public var location: String?
  public var category: String?

  public init(room: Room.ID? = nil, location: String? = nil, category: String? = nil) {
    self.room = room
    self.location = location
    self.category = category
  }

  public func validate() throws {
    try Check.name(location, field: "location")
    try Check.name(category, field: "category")
  }
}

/// Notes what was seen. Scanning a tag again, or counting a model again, replaces the earlier note.
public struct ScanStockTake: InventoryRequest {
  public struct Reply: Codable, Sendable {
    public var stockTake: StockTake
    /// What is wrong among just these.
    public var findings: [StockTake.Finding]

    public init(stockTake: StockTake, findings: [StockTake.Finding]) {
      self.stockTake = stockTake
      self.findings = findings
    }
  }

  public static let route = Route(
    "inventory.scanStockTake", access: .desk, effect: .write,
    summary: "Notes tags and quantities that were seen in a stock-take.")
  public static let example = ScanStockTake(id: "stk_1", tags: ["CAM-001"], location: "Shelf A")
  public static let notes = ["location": "where they were seen; the stock-take's own if left out"]

  public var id: StockTake.ID
  public var tags: [String]?
  public var stock: [StockCount]?
  public var location: String?

  public init(
    id: StockTake.ID, tags: [String]? = nil, stock: [StockCount]? = nil, location: String? = nil
  ) {
    self.id = id
    self.tags = tags
    self.stock = stock
    self.location = location
  }

  public func validate() throws {
    try StockCount.check(stock, tags: tags)
    try Check.name(location, field: "location")
  }
}

/// Ends a stock-take, and keeps its findings as they are now.
public struct FinishStockTake: InventoryRequest {
  public typealias Reply = StockTake
  public static let route = Route(
    "inventory.finishStockTake", access: .desk, effect: .write,
    summary: "Ends a stock-take, and keeps its findings.")
  public static let example = FinishStockTake(id: "stk_1")
  public static let notes = [
    "correct":
      "for staff: gives misplaced units the place where they were seen, and takes over counts"
  ]

  public var id: StockTake.ID
  public var correct: Bool?

  public init(id: StockTake.ID, correct: Bool? = nil) {
    self.id = id
    self.correct = correct
  }
}

/// Lists stock-takes, newest first.
public struct ListStockTakes: InventoryRequest, ListRequest {
  public typealias Item = StockTake
  public typealias Reply = Page<StockTake>
  public static let route = Route(
    "inventory.listStockTakes", access: .desk, effect: .read, summary: "Lists stock-takes.")
  public static let example = ListStockTakes(open: true)

  public var room: Room.ID?
  public var open: Bool?
  public var limit: Int?
  public var cursor: String?

  public init(room: Room.ID? = nil, open: Bool? = nil, limit: Int? = nil, cursor: String? = nil) {
    self.room = room
    self.open = open
    self.limit = limit
    self.cursor = cursor
  }
}

/// Lists what a stock-take found, or for an open one has found so far.
public struct ListStockFindings: InventoryRequest, ListRequest {
  public typealias Item = StockTake.Finding
  public typealias Reply = Page<StockTake.Finding>
  public static let route = Route(
    "inventory.listStockFindings", access: .desk, effect: .read,
    summary: "Lists what is missing or misplaced in a stock-take.")
  public static let example = ListStockFindings(id: "stk_1")

  public var id: StockTake.ID
  public var kind: StockTake.Finding.Kind?
  public var limit: Int?
  public var cursor: String?

  public init(
    id: StockTake.ID, kind: StockTake.Finding.Kind? = nil, limit: Int? = nil, cursor: String? = nil
  ) {
    self.id = id
    self.kind = kind
    self.limit = limit
    self.cursor = cursor
  }

  public func validate() throws { try Check.known(kind, field: "kind") }
}
