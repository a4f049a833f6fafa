import GearbusTestSupport
import Testing

@testable import GearbusRules

/// A room, a borrower and some gear as plain values, on Saturday 1 March 2031 at noon. Days in its
/// helpers are days of that month. A model's id is its name, and a unit's id is its tag.
struct Sample {
  var room = Room(
    id: "room", name: "Sample room", timeZone: "UTC", currency: .dollar, terms: "",
    signatures: false, version: 1)
  var person = Person(id: "person", room: "room", name: "Borrower", version: 1)
  var models: [GearModel.ID: GearModel] = [
    "Camera": GearModel(
      id: "Camera", room: "room", name: "Camera", dayRate: 1000, deposit: 5000, lateFee: 300,
      replacementValue: 90_000, version: 1),
    "Cable": GearModel(
      id: "Cable", room: "room", name: "Cable", kind: .counted, stock: 50, dayRate: 10,
      replacementValue: 700, version: 1),
    "Kit": GearModel(
      id: "Kit", room: "room", name: "Kit", kind: .kit,
      contents: [.init(model: "Camera", quantity: 1), .init(model: "Cable", quantity: 2)],
      version: 1),
  ]
  var now = day(1)
  /// Every entry that a step has made.
  private(set) var ledger: [LedgerEntry] = []

  static func day(_ day: Int, hour: Int = 12) -> Timestamp {
    Timestamp(millisecondsSince1970: 1_930_089_600_000) + .days(day - 1) + .hours(hour)
  }

  var facts: BookingFacts {
    let gear = GearLookup(model: { [models] in models[$0] }, unit: { _ in nil })
    // The lookups here do not throw.
    // swift-format-ignore: NeverUseForceTry
    return try! BookingFacts(
      room: room, person: person, now: now, models: Array(models.keys), gear: gear
    ) { _ in false }
  }

  func book(_ gear: KeyValuePairs<GearModel.ID, Int>, _ days: Range<Int>, as role: Role = .staff)
    throws -> BookingRecord
  {
    var booking = BookingRecord(
      id: "booking", number: 7,
      during: Period(start: Self.day(days.lowerBound), end: Self.day(days.upperBound)), notes: nil,
      madeBy: role, given: facts)
    try booking.setLines(
      to: gear.map { LineRequest(model: $0.key, quantity: $0.value) }, pins: gear.map { _ in [] },
      by: role, given: facts)
    try booking.settle(changing: nil, asksForMore: true, by: role, given: facts)
    return booking
  }

  func camera(_ tag: String) -> GearUnit {
    GearUnit(
      id: .init(tag), room: "room", tag: tag, model: "Camera", modelName: "Camera", version: 1)
  }

  mutating func step(
    on booking: inout BookingRecord, _ body: (inout BookingRecord, inout DeskStep) throws -> Void
  ) throws {
    var count = ledger.count
    var step = DeskStep(on: booking, by: "worker", given: facts, ledger: ledger) {
      count += 1
      return .init("entry \(count)")
    }
    var moved = booking
    try body(&moved, &step)
    try moved.finish(step)
    booking = moved
    ledger += step.entries
  }

  mutating func handOver(_ booking: inout BookingRecord, _ tags: String...) throws {
    let scans = tags.map { Scan(unit: camera($0), field: "tags") }
    try step(on: &booking) {
      try $0.handOver(scans, stock: nil, as: "hand-over", in: $1)
    }
  }

  mutating func takeBack(_ booking: inout BookingRecord, _ tags: String...) throws {
    try step(on: &booking) { _ = try $0.takeBack(Set(tags.map { .init($0) }), stock: nil, in: &$1) }
  }
}

extension BookingRecord {
  /// Each piece as "TAG stage" or "3 stage".
  var stages: [String] {
    lines.flatMap { $0.pieces.map { "\($0.tag ?? String($0.quantity)) \($0.stage)" }.sorted() }
  }
}
