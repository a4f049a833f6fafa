import GearbusServiceHost
import GearbusTestSupport
import Testing

/// A desk at which every step and every mend is tried at random, on every kind of gear.
private final class Commotion {
  let cage: Cage
  let tags = ["CAM1", "CAM2", "CAM3", "KIT1"]
  var random: SeededGenerator
  var models: [GearModel.ID] = []
  var succeeded: Set<String> = []

  init(seed: UInt64) async throws {
    cage = try await Cage()
    random = SeededGenerator(seed: seed)
    try await cage.staff.call(
      UpdateRoom(
        bufferMinutes: Int(seed % 2) * 60, noShowMinutes: 2000, taxPercent: 7.5, lateFeePercent: 100
      ))
    for request in [
      CreateModel(
        name: "Camera", tags: Array(tags.prefix(3)), dayRate: 1000, replacementValue: 9000),
      CreateModel(name: "Cable", stock: 12, dayRate: 100, replacementValue: 700),
      CreateModel(name: "Tape", kind: .consumable, stock: 40, price: 300),
      CreateModel(name: "Suite", kind: .space),
    ] { models.append(try await cage.staff.call(request).id) }
    let contents = models.prefix(3).map { GearModel.Content(model: $0, quantity: 1) }
    models.append(
      try await cage.staff.call(
        CreateModel(name: "Kit", tags: ["KIT1"], contents: contents, dayRate: 1200)
      ).id)
    models.append(try await cage.staff.call(CreateModel(name: "Bundle", contents: contents)).id)
    try await cage.staff.call(UpdateUnit(id: cage.unit("CAM1").id, packedIn: cage.unit("KIT1").id))
  }

  func number(_ range: ClosedRange<Int>) -> Int { .random(in: range, using: &random) }
  func time(hours: Int) -> RoomTime { RoomTime(cage.clock.now() + .hours(hours)) }

  func lines() -> [LineRequest] {
    (0...number(0...2)).map { _ in number(0...6) }.map {
      $0 == 6
        ? LineRequest(text: "Manual", quantity: 1, amount: 50)
        : LineRequest(model: models[$0], quantity: $0 < 3 ? number(1...2) : 1)
    }
  }

  func someRequest(on bookings: [Booking]) -> any InventoryRequest {
    let id = bookings.suffix(3).randomElement(using: &random)?.id ?? ""
    let tag = tags[number(0...3)]
    let other = tags[number(0...2)]
    let stock = number(0...2) == 0 ? [StockCount(model: models[1], quantity: number(0...2))] : nil
    let (scanned, named) = number(0...2) == 0 ? ([], id) : ([tag], nil) as ([String], Booking.ID?)
    let requests: [any InventoryRequest] = [
      CreateBooking(
        person: cage.a, from: time(hours: number(0...3)), to: .at(time(hours: number(4...30))),
        lines: lines()),
      WalkUp(
        person: cage.b, to: .at(time(hours: number(1...9))), tags: scanned, stock: stock,
        signature: Cage.signature),
      ChangeBooking(
        id: id, to: .at(time(hours: number(1...30))), lines: number(0...1) == 0 ? lines() : nil),
      PrepBooking(id: id, tags: scanned, stock: stock),
      CheckOut(id: id, tags: scanned, stock: stock, signature: Cage.signature, add: true),
      CheckOut(id: id, tags: [other], signature: Cage.signature),
      CheckIn(tags: scanned, booking: named, stock: stock), CheckIn(tags: [other]),
      Shelve(tags: scanned, booking: named), SwapUnit(booking: id, tag: tag, newTag: other),
      DeclareLost(tags: scanned, booking: named, stock: stock),
      DeclareFound(tags: scanned, booking: named, stock: stock), DeclareFound(tags: [other]),
      UndoScan(tag: tag),
      UndoScan(tag: other), VoidCheckOut(id: id, reason: "Mistake"), ReleaseBooking(id: id),
      CancelBooking(id: id), PriceBooking(id: id, discountPercent: 10),
    ]
    return requests[number(0...requests.count - 1)]
  }

  func attempt(_ request: some InventoryRequest) async -> Bool {
    let error = await failure { try await cage.staff.call(request) }
    #expect(error?.status != .internal, "\(request) \(cage.bus.logLines.suffix(2))")
    if error == nil { succeeded.insert(request.operation) }
    return error == nil
  }

  /// The first thing that does not add up. Nil if all does.
  func fault(in bookings: [Booking]) async throws -> String? {
    let units = try await cage.units()
    let stocks = try await cage.staff.call(ListModels()).items
    let entries = try await cage.staff.items(ListEntries()).all()
    func pieces(of model: GearModel.ID, at stage: Booking.Stage) -> Int {
      bookings.flatMap(\.lines).reduce(0) { $0 + ($1.model == model ? $1.quantity(at: stage) : 0) }
    }
    for unit in units {
      func holders(at stage: Booking.Stage) -> [Booking.ID] {
        bookings.flatMap { booking in
          booking.lines.flatMap(\.pieces).filter { $0.unit == unit.id && $0.stage == stage }.map {
            _ in booking.id
          }
        }
      }
      if holders(at: .out) != [unit.booking].compactMap(\.self) { return "where \(unit.tag) is" }
      if holders(at: .lost).count != (unit.condition == .lost ? 1 : 0) {
        return "whether \(unit.tag) is lost"
      }
    }
    for model in stocks {
      if model.units != units.count(where: { $0.model == model.id && $0.condition.isLendable }) {
        return "the pool of \(model.name)"
      }
      if model.kind == .counted,
        model.stock != 12 - pieces(of: model.id, at: .lost)
          || pieces(of: model.id, at: .out) > model.stock ?? 0
      {
        return "the cables"
      }
      if model.kind == .consumable, model.stock != 40 - pieces(of: model.id, at: .used) {
        return "the tape"
      }
    }
    for booking in bookings {
      let own = entries.filter { $0.booking == booking.id }
      let all = booking.lines.flatMap(\.pieces)
      let lostValue = booking.lines.reduce(0) {
        $0 + $1.quantity(at: .lost)
          * ($1.model == models[0] ? 9000 : $1.model == models[1] ? 700 : 0)
      }
      let checks: KeyValuePairs = [
        "fees": booking.fees == own.reduce(0) { $0 + $1.amount },
        "replacements": own.filter { $0.kind == .replacement }.reduce(0) {
          $0 + Int($1.amount.minorUnits)
        } == lostValue,
        "total": booking.total == booking.lines.reduce(0) { $0 + $1.amount } - booking.discount
          + booking.tax,
        "status": (booking.status == .out) == all.contains { $0.stage == .out }
          && booking.status.isOpen == all.contains { $0.stage == .out || $0.stage.isWaiting },
        "pieces": all.allSatisfy { $0.quantity > 0 }
          && booking.lines.allSatisfy { $0.quantity > 0 },
        "kits": booking.lines.allSatisfy { part in
          part.partOf == nil
            || booking.lines.contains { $0.id == part.partOf && $0.quantity == part.quantity }
        },
      ]
      if let failed = checks.first(where: { !$0.value }) {
        return "the \(failed.key) of booking \(booking.number): \(booking.status) \(booking.pieces)"
      }
    }
    return nil
  }
}

@Suite struct InvariantTests {
  @Test(arguments: [1, 2, 3, 21, 72, 108] as [UInt64]) func unitsStockMoneyAndStatusAlwaysAddUp(
    seed: UInt64
  ) async throws {
    let desk = try await Commotion(seed: seed)
    var bookings: [Booking] = []
    for _ in 0..<250 {
      desk.cage.clock.advance(by: .minutes(desk.number(0...3) * desk.number(0...20)))
      let request = desk.someRequest(on: bookings)
      guard await desk.attempt(request) else { continue }
      bookings = try await desk.cage.staff.items(ListBookings()).all()
      let fault = try await desk.fault(in: bookings)
      try #require(fault == nil, "after \(request)")
    }
    #expect(desk.succeeded.count >= 11)
  }
}
