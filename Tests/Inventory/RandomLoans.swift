import GearbusServiceHost
import GearbusTestSupport
import Testing

/// A room with random prices, in which one loan after another goes through random steps. Each
/// hand-over is held to its preview and to its signed record.
final class RandomLoans {
  private static let reason = "Sample reason"

  private let cage: Cage
  private let seed: UInt64
  private var random: SeededGenerator
  private var room: Room
  private var models: [GearModel] = []
  private var units: [DeskUnit] = []
  private var classes: [RoomClass] = []
  private var gearRules: RandomGearRules
  private var borrower: Person.ID
  private(set) var vectors: [DeskVector] = []

  private let staff: ServiceClient
  /// Who takes the steps at the counter.
  private let worker: ServiceClient
  private let role: Role

  /// The interceptors see each step on its way to the inventory.
  init(seed: UInt64, interceptors: (Cage, Identity) -> [any ClientInterceptor] = { _, _ in [] })
    async throws
  {
    cage = try await Cage()
    staff = cage.staff
    role = seed.isMultiple(of: 2) ? .desk : .staff
    let user = Identity(id: "worker", username: "worker", role: role)
    var client = cage.bus.client(as: user)
    client.interceptors = interceptors(cage, user)
    worker = client
    self.seed = seed
    random = SeededGenerator(seed: seed)
    borrower = cage.b
    gearRules = RandomGearRules(seed: seed)
    // The first two change their clocks while the loans run.
    let zones = ["America/Chicago", "Europe/Berlin", "Asia/Kathmandu"]
    room = try await cage.staff.call(
      UpdateRoom(timeZone: zones[Int(seed) % zones.count], signatures: false))
    try await stockTheRoom()
  }

  func recordLoan() async throws {
    borrower = pick([cage.a, cage.b])
    try await changeRules()
    guard var booking = try await chance(0.45) ? walkUp() : book() else { return }
    // A booking keeps the terms that it was made with, and what is added to it gets the new ones.
    try await changeRoom()
    try await changeRates(on: booking)
    if chance(0.3) {
      try await staff.call(CreateEntry(booking: booking.id, kind: .payment, amount: 500))
      booking = try await cage.reload(booking)
    }
    if chance(0.7) { booking = try await priceByHand(booking) }
    for step in 0..<number(3...6) where [.confirmed, .out].contains(booking.status) {
      if step > 0, chance(0.5) {
        let isLate = booking.status == .out && chance(0.4)
        cage.clock.advance(by: .seconds(number(1...(isLate ? 1_500_000 : 200_000))))
        booking = try await cage.reload(booking)
      }
      booking =
        try await booking.status == .out && chance(0.6) ? checkIn(booking) : checkOut(booking)
      if booking.status == .out, booking.to != nil, chance(0.2) {
        let end = RoomTime(max(booking.to ?? .placeholder, cage.clock.now()) + .days(number(1...9)))
        booking = try await staff.call(
          ChangeBooking(id: booking.id, to: .at(end), override: Self.reason))
      }
      if chance(0.15) { booking = try await undoAScan(on: booking) }
    }
    if booking.status == .out {
      booking = try await worker.call(CheckIn(booking: booking.id)).bookings[0]
      #expect(booking.lines.flatMap(\.pieces).allSatisfy { $0.stage != .out }, "seed \(seed)")
    }
    if booking.status == .confirmed { try await staff.call(CancelBooking(id: booking.id)) }
  }

  // MARK: The room

  private func stockTheRoom() async throws {
    try await staff.call(CreateGroup(kind: .priceClass, name: "Guest"))
    try await staff.call(UpdatePerson(id: cage.a, priceClass: "Guest"))
    let camera = try await add(CreateModel(name: "Camera", tags: (1...9).map { "CAM\($0)" }))
    let lens = try await add(CreateModel(name: "Lens", tags: (1...9).map { "LENS\($0)" }))
    let cable = try await add(CreateModel(name: "Cable", stock: 5000))
    let tape = try await add(CreateModel(name: "Tape", kind: .consumable, stock: 5000))
    try await add(CreateModel(name: "Studio", kind: .space, stock: 9))
    try await add(
      CreateModel(
        name: "Kit in a case", tags: (1...4).map { "CASE\($0)" },
        contents: [
          .init(model: camera, quantity: 1), .init(model: lens, quantity: 1),
          .init(model: cable, quantity: 3),
        ]))
    try await add(
      CreateModel(
        name: "Loose kit",
        contents: [.init(model: lens, quantity: 1), .init(model: tape, quantity: 2)]))
    let packing = [
      ("CAM1", "CASE1"), ("LENS1", "CASE1"), ("LENS2", "CASE1"), ("CAM2", "CASE2"),
      ("LENS3", "CASE2"),
    ]
    for (tag, kitCase) in packing {
      try await staff.call(UpdateUnit(id: cage.unit(tag).id, packedIn: cage.unit(kitCase).id))
    }
    try await cage.set("LENS3", to: .broken)
    try await staff.call(UpdateUnit(id: cage.unit("CAM1").id, purchaseCost: 700))
    try await staff.call(UpdatePerson(id: cage.a, renterType: "faculty"))
    classes = [try await staff.call(CreateClass(name: "Sound", enrol: [cage.b]))]
    units = try await cage.units().map {
      DeskUnit(
        id: $0.id, tag: $0.tag, model: $0.model, condition: $0.condition, packedIn: $0.packedIn,
        purchaseCost: $0.purchaseCost)
    }
    try await changeRoom()
  }

  @discardableResult
  private func add(_ request: CreateModel) async throws -> GearModel.ID {
    var request = request
    request.category =
      ["Camera", "Lens", "Kit in a case"].contains(request.name) ? RandomGearRules.category : nil
    request.dayRate = amount(0.6)
    request.weekRate = amount(0.5, upTo: 30_000)
    request.price = amount(0.3)
    request.deposit = amount(0.6)
    request.lateFee = amount(0.4)
    request.replacementValue = amount(0.5)
    request.classRates =
      chance(0.5) ? [.init(priceClass: "Guest", dayRate: amount(0.7), price: amount(0.3))] : []
    let model = try await staff.call(request)
    models.append(model)
    return model.id
  }

  private func changeRoom() async throws {
    let cap = amount(0.6, upTo: 20_000)
    room = try await staff.call(
      UpdateRoom(
        graceMinutes: pick([0, 90, 1500]), taxPercent: pick([0, 7.5, 8.875, 19]), depositCap: cap,
        lateFeePercent: pick([0, 33.3333, 150]), clear: cap == nil ? ["depositCap"] : nil))
  }

  /// Most loans are under few rules, so that a desk worker gets through with them too.
  private func changeRules() async throws {
    let hours = chance(0.4) ? [Weekday.monday, .wednesday, .friday] : []
    let tomorrow = (cage.clock.now() + .days(1)).in(room.zone).day
    var rules = try UpdateRoom(
      openingHours: hours.map {
        .init(day: $0, from: try TimeOfDay(parsing: "09:00"), to: try TimeOfDay(parsing: "20:00"))
      },
      closedDays: chance(0.2) ? [tomorrow] : [], longestLoanHours: chance(0.3) ? 48 : nil,
      piecesPerPerson: chance(0.15) ? number(2...6) : nil, lateFeeSkipsClosedDays: chance(0.7),
      lateFeeCap: amount(0.3), lateFeeCapPercent: pick([nil, nil, 12.5, 100]),
      balanceLimit: amount(0.15, upTo: 90_000))
    let limits: [(String, Any?)] = [
      ("longestLoanHours", rules.longestLoanHours), ("piecesPerPerson", rules.piecesPerPerson),
      ("lateFeeCap", rules.lateFeeCap), ("lateFeeCapPercent", rules.lateFeeCapPercent),
      ("balanceLimit", rules.balanceLimit),
    ]
    rules.clear = limits.filter { $0.1 == nil }.map(\.0)
    room = try await staff.call(rules)
    let kept = number(0...1)
    models[kept] = try await staff.call(
      UpdateModel(id: models[kept].id, renterTypes: chance(0.15) ? ["faculty"] : []))
    try await staff.call(
      UpdateClass(
        id: classes[0].id, models: chance(0.2) ? [pick(models).id] : [], exclusive: chance(0.05)))
    classes = try await staff.call(ListClasses(include: ["students"])).items
    try await gearRules.change(in: cage, for: models, and: classes[0].id)
  }

  private func changeRates(on booking: Booking) async throws {
    let booked = models.indices.filter { booking.lines.map(\.model).contains(models[$0].id) }
    for index in some(of: booked, 2...2) {
      models[index] = try await staff.call(
        UpdateModel(
          id: models[index].id, dayRate: models[index].dayRate.map { $0 + 7 }, deposit: amount(0.2))
      )
    }
  }

  // MARK: Bookings

  private func book() async throws -> Booking? {
    var lines = some(of: models, 1...4).map { model in
      let pins = some(of: lendable.filter { $0.model == model.id }, 0...2).map(\.tag)
      return LineRequest(
        model: model.id, quantity: max(pins.count, number(1...2)), tags: pins.isEmpty ? nil : pins,
        amount: amount(0.3))
    }
    if chance(0.3) { lines.append(LineRequest(text: "Cleaning", quantity: 1, amount: amount(0.7))) }
    let booking = try await staff.call(
      CreateBooking(
        person: borrower, from: RoomTime(cage.clock.now()), to: end(dueDate()), lines: lines,
        override: Self.reason))
    guard chance(0.3) else { return booking }
    let tagged = lendable.filter { unit in
      booking.lines.contains { $0.model == unit.model && $0.kind == .tagged }
    }
    let stock = booking.lines.first { $0.kind == .counted }?.model
    return try await staff.call(
      PrepBooking(
        id: booking.id, tags: some(of: tagged, 1...1).map(\.tag),
        stock: stock.map { [StockCount(model: $0, quantity: 1)] }, override: Self.reason))
  }

  private func priceByHand(_ booking: Booking) async throws -> Booking {
    try await staff.call(
      PriceBooking(
        id: booking.id, chargedDays: chance(0.3) ? number(0...9) : nil,
        discountPercent: pick([nil, 12.5, 33.3333, 95]), discount: amount(0.5), deposit: amount(0.2)
      ))
  }

  /// On the room's clock, at an hour that no clock change skips.
  private func dueDate() -> String? {
    guard chance(0.8) else { return nil }
    let day = (cage.clock.now() + .days(pick([1, 1, 2, 2, 6, 7, 10, 31]))).in(room.zone)
      .dayAndMinute
    return day.prefix(10) + "T\(number(10...23)):\(number(10...59))"
  }

  private func end(_ due: String?) throws -> PeriodEnd {
    try due.map { .at(try RoomTime(parsing: $0)) } ?? .open
  }

  // MARK: Steps

  private func walkUp() async throws -> Booking? {
    var vector = try await vector(
      "walkUp", nil, some(of: lendable, 1...4).map(\.tag), counts(0...2))
    vector.due = dueDate()
    let to = try end(vector.due)
    return try await handOver(vector, asking: PreviewCheckOut(person: borrower, to: to)) {
      [borrower, vector] in
      WalkUp(person: borrower, to: to, tags: vector.tags, stock: vector.stock, override: $0)
    }
  }

  private func checkOut(_ booking: Booking) async throws -> Booking {
    let pieces = booking.lines.flatMap(\.pieces)
    let shelved = lendable.filter { unit in
      !pieces.contains { $0.unit == unit.id && $0.stage == .out }
    }
    let pinned = shelved.filter { unit in pieces.contains { $0.unit == unit.id } }
    let booked = shelved.filter { unit in booking.lines.contains { $0.model == unit.model } }
    let scanned = some(of: booked, 0...2) + some(of: pinned, 0...1) + some(of: shelved, 0...1)
    let tags = scanned.map(\.tag).reduce(into: [String]()) { if !$0.contains($1) { $0.append($1) } }
    var vector = try await vector("checkOut", booking, tags, chance(0.4) ? counts(0...2) : nil)
    // As a worker does it: the room says what is not booked and what is not scanned.
    let asked = try await staff.call(PreviewCheckOut(id: booking.id, tags: tags))
    if let tag = asked.problems.first(where: { $0.unbooked == true })?.tag,
      let model = some(of: asked.unscanned ?? [], 1...1).first, chance(0.8)
    {
      vector.substitutes = [Substitute(tag: tag, insteadOf: model)]
    }
    let question = PreviewCheckOut(id: booking.id, add: true, substitutes: vector.substitutes)
    return try await handOver(vector, asking: question) { [vector] in
      CheckOut(
        id: booking.id, tags: tags, stock: vector.stock, add: true, substitutes: vector.substitutes,
        override: $0)
    } ?? booking
  }

  /// Nil if it was refused. Staff override whatever can be overridden.
  private func handOver<Request: InventoryRequest>(
    _ step: DeskVector, asking: PreviewCheckOut, request: (_ override: String?) -> Request
  ) async throws -> Booking? where Request.Reply == Booking {
    var (vector, question) = (step, asking)
    (question.tags, question.stock) = (vector.tags, vector.stock)
    let preview = try await worker.call(question)
    vector.preview = preview
    let override = role == .staff && !preview.problems.isEmpty ? Self.reason : nil
    let obstacles = preview.problems.filter { $0.rule == nil || override == nil }
    let comment: Comment = "seed \(seed), \(vector.operation) \(vector.tags): \(preview.problems)"
    defer { vectors.append(vector) }
    do {
      let after = try await worker.call(request(override))
      vector.after = after
      let signed = try #require(await staff.call(ListHandOvers(booking: after.id)).items.last)
        .booking
      #expect(obstacles == [], comment)
      for booking in [after, signed, try await cage.reload(after)] {
        #expect([booking.total, booking.deposit] == [preview.total, preview.deposit], comment)
        #expect(booking.lines.map(\.amount) == preview.quote?.lines.map(\.amount), comment)
      }
      return after
    } catch let error as ServiceError where [.conflict, .invalid].contains(error.status) {
      // A preview is silent only about there being nothing to hand over yet.
      #expect(!obstacles.isEmpty || vector.tags.isEmpty, "\(comment.rawValue) \(error)")
      if let before = vector.before { #expect(try await cage.reload(before) == before, comment) }
      return nil
    }
  }

  private func undoAScan(on booking: Booking) async throws -> Booking {
    let crossed = booking.lines.flatMap(\.pieces).filter { [.out, .in].contains($0.stage) }
    guard let tag = some(of: crossed.compactMap(\.tag), 1...1).first else { return booking }
    // It is refused for a scan that is too long ago.
    _ = await failure { try await worker.call(UndoScan(tag: tag)) }
    return try await cage.reload(booking)
  }

  private func checkIn(_ booking: Booking) async throws -> Booking {
    let out = booking.lines.flatMap { line in
      line.pieces.filter { $0.stage == .out }.map { (line: line, piece: $0) }
    }
    let tags = some(of: out.compactMap(\.piece.tag), 1...3)
    let counted = out.filter { $0.line.kind == .counted }
    let total = counted.reduce(0) { $0 + $1.piece.quantity }
    let stock = counted.first?.line.model.flatMap {
      tags.isEmpty || chance(0.4) ? [StockCount(model: $0, quantity: number(1...total))] : nil
    }
    let after = try await takeBack(booking, tags, stock)
    if let count = stock?.first {
      let stillOut = after.lines.filter { $0.model == count.model }.flatMap(\.pieces).filter {
        $0.stage == .out
      }
      #expect(stillOut.reduce(0) { $0 + $1.quantity } == total - count.quantity, "seed \(seed)")
    }
    // A count that follows the last unit. Only the room can take a late fee back.
    let assumed = after.lines.first { $0.pieces.contains { $0.tally == .assumed } }
    guard let model = assumed?.model, after.fees == 0, chance(0.7),
      !after.lines.contains(where: { $0.model == model && $0.pieces.contains { $0.stage == .out } })
    else { return after }
    return try await takeBack(after, [], [StockCount(model: model, quantity: number(0...1))])
  }

  private func takeBack(_ booking: Booking, _ tags: [String], _ stock: [StockCount]?) async throws
    -> Booking
  {
    var vector = try await vector("checkIn", booking, tags, stock)
    let after = try await worker.call(CheckIn(tags: tags, booking: booking.id, stock: stock))
      .bookings[0]
    vector.after = after
    vectors.append(vector)
    return after
  }

  private func vector(
    _ operation: String, _ before: Booking?, _ tags: [String], _ stock: [StockCount]?
  ) async throws -> DeskVector {
    try await DeskVector(
      seed: seed, operation: operation, at: cage.clock.now().millisecondsSince1970,
      person: staff.call(ListPeople(id: borrower)).items[0], isStaff: role == .staff, room: room,
      models: models,
      units: units, classes: classes, rules: gearRules.rules, trainings: gearRules.trainings,
      others: staff.call(ListBookings(person: borrower)).items.filter { $0.id != before?.id },
      before: before, tags: tags, stock: stock)
  }

  // MARK: Chance

  private var lendable: [DeskUnit] { units.filter(\.condition.isLendable) }

  private func chance(_ share: Double) -> Bool { Double.random(in: 0..<1, using: &random) < share }
  private func number(_ range: ClosedRange<Int>) -> Int { .random(in: range, using: &random) }
  private func pick<Item>(_ items: [Item]) -> Item { items[number(0...items.count - 1)] }

  private func some<Item>(of items: [Item], _ count: ClosedRange<Int>) -> [Item] {
    let count = number(count)
    return Array(items.shuffled(using: &random).prefix(count))
  }

  private func amount(_ share: Double, upTo limit: Int = 9000) -> Money? {
    chance(share) ? Money(minorUnits: Int64(chance(0.1) ? 0 : number(1...limit))) : nil
  }

  private func counts(_ kinds: ClosedRange<Int>) -> [StockCount] {
    some(of: models.filter { [.counted, .consumable].contains($0.kind) }, kinds).map {
      StockCount(model: $0.id, quantity: number(1...5))
    }
  }
}
