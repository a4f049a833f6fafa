import GearbusDatabase

/// What a request names on one booking.
struct Batch {
  var booking: BookingRecord
  /// Nil for everything that is at the stage.
  var units: Set<GearUnit.ID>?
}

extension Ledger {
  /// The most other bookings that a reply names as put at risk.
  private static let affectedLimit = 100

  func checkIn(_ request: CheckIn) throws -> DeskResult {
    var result = DeskResult(bookings: [])
    var returned: [GearUnit.ID: Booking.ID] = [:]
    var bookings: [(record: BookingRecord, tags: [String])] = []
    for batch in try batches(
      tags: request.tags, booking: request.booking, stock: request.stock, at: .out)
    {
      var booking = batch.booking
      let step = try DeskStep(on: booking, in: self)
      var back: [Booking.Piece] = []
      let takeBack: BookingRecord.Change = { piece, line in
        try self.requireOutByNow(piece, on: step.before)
        try step.close(&piece, on: line, as: .in)
        back.append(piece)
      }
      try booking.moveUnits(batch.units, from: .out, takeBack)
      if request.stock != nil || !booking.hasUnits(at: .out) {
        try booking.moveStock(request.stock, from: [.out], takeBack)
      }
      try booking.bringCompanions(from: .out, takeBack)
      try step.finish(&booking, as: .in)
      for unit in back.compactMap(\.unit) { returned[unit] = booking.id }
      result.missing += try missing(fromCases: Set(back.compactMap(\.unit)), on: booking)
      bookings.append((booking, back.compactMap(\.tag)))
    }
    let damaged = try (request.damage ?? []).enumerated().map { index, damage in
      let field = "damage[\(index)].tag"
      let old = try unit(tagged: damage.tag, field: field)
      guard let booking = returned[old.id] else {
        throw ServiceError.invalid(field: field, "\(old.tag) is not among what is coming back")
      }
      var unit = old
      unit.set(damage.condition, note: damage.note)
      return try save(unit, replacing: old, as: .damaged, on: booking)
    }
    result.bookings = try bookings.map { booking, tags in
      try request.signature?.isEmpty == false
        ? freeze(
          booking, as: .unique(prefix: "hnd"), kind: .in, tags: tags, signature: request.signature)
        : present(booking)
    }
    result.affected = try affected(
      byLossOf: damaged.filter { !$0.condition.isLendable }.map(\.model))
    return result
  }

  func shelve(_ request: Shelve) throws -> DeskResult {
    let bookings = try batches(
      tags: request.tags, booking: request.booking, stock: request.stock, at: .in
    ).map { batch in
      var booking = batch.booking
      let step = try DeskStep(on: booking, in: self)
      let shelve: BookingRecord.Change = { piece, _ in
        piece.stage = .shelved
        piece.shelved = step.stamp
      }
      try booking.moveUnits(batch.units, from: .in, shelve)
      if request.stock != nil || !booking.hasUnits(at: .in) {
        try booking.moveStock(request.stock, from: [.in], shelve)
      }
      try booking.bringCompanions(from: .in, shelve)
      try step.finish(&booking, as: .shelved)
      return booking
    }
    return DeskResult(bookings: try bookings.map { try present($0) })
  }

  /// Sorts scanned units by the booking on which each is at a stage. A booking alone means all
  /// that is at the stage on it.
  func batches(
    tags: [String]?, booking named: Booking.ID?, stock: [StockCount]?, at stage: Booking.Stage
  ) throws -> [Batch] {
    var order: [Booking.ID] = named.map { [$0] } ?? []
    var units: [Booking.ID: Set<GearUnit.ID>] = [:]
    for scan in try scans(of: tags) {
      let unit = scan.unit
      guard
        let id = try stage == .out
          ? unit.booking : unit.booking == nil ? booking(where: unit, is: stage) : nil
      else {
        let state =
          stage == .in ? "waiting to be shelved" : stage == .lost ? "lost on any booking" : "out"
        throw ServiceError(
          .conflict, field: scan.field,
          "\(unit.tag) is not \(state)\(stage == .out && unit.condition == .lost ? ": it is lost, so declare it found" : "")"
        )
      }
      guard named ?? id == id else {
        throw ServiceError(
          .conflict, field: scan.field,
          "\(unit.tag) is \(stage) on booking \(try outline(of: id).number), not on this one")
      }
      if !order.contains(id) { order.append(id) }
      units[id, default: []].insert(unit.id)
    }
    guard stock == nil || order.count == 1 else {
      throw ServiceError.invalid(field: "stock", "needs the tags to be of one booking")
    }
    return try order.map { id in
      let booking = try booking(id, field: "booking")
      guard booking.has({ $0 == stage }) else {
        throw ServiceError(
          .conflict,
          "Booking \(booking.number) has nothing that is \(stage): it is \(booking.status).",
          details: ["status": .string(booking.status.name)])
      }
      return Batch(booking: booking, units: units.isEmpty && stock == nil ? nil : units[id] ?? [])
    }
  }

  func affected(byLossOf models: [GearModel.ID]) throws -> [Booking] {
    try bookingsAtRisk(for: models.withoutRepeats).sorted().prefix(Self.affectedLimit).map {
      try present(booking($0))
    }
  }

  /// What is still out of the kits whose cases have just come back.
  private func missing(fromCases back: Set<GearUnit.ID>, on booking: BookingRecord) throws
    -> [DeskResult.Missing]
  {
    try booking.lines.filter { $0.kind == .kit }.flatMap { kit -> [DeskResult.Missing] in
      let cases = kit.pieces.filter { $0.unit.map(back.contains) ?? false }
      let away = Set(kit.pieces.filter { $0.stage == .out }.compactMap(\.unit))
      guard let first = cases.first?.tag else { return [] }
      return try booking.lines.filter { $0.partOf == kit.id }.flatMap {
        part -> [DeskResult.Missing] in
        let name = try name(of: part)
        // The cases that are still out account for their share.
        let short = part.quantity { $0 == .out } - away.count * (part.perKit ?? 1)
        guard part.kind == .tagged else {
          return short > 0 ? [.init(kit: first, name: name, quantity: short)] : []
        }
        let out = try part.pieces.filter { $0.stage == .out }.compactMap(\.unit).map {
          try find(GearUnit.self, $0)
        }
        let own = out.filter { $0.packedIn.map(back.contains) ?? false }
        let loose = out.filter { !own.contains($0) && !($0.packedIn.map(away.contains) ?? false) }
        return (own + loose.prefix(max(0, short - own.count))).map { unit in
          .init(
            kit: cases.first { $0.unit == unit.packedIn }?.tag ?? first, name: name, tag: unit.tag,
            quantity: 1)
        }
      }
    }
  }
}
