import GearbusBusClient
import GearbusContracts

// What a queued step will have done, so that the next one can build on it. This only moves pieces:
// prices, rules and clashes are the room's to judge when the step arrives.
extension Replica {
  /// Gives the reply that the room is expected to give. After an error the copy is of no more use.
  mutating func take(_ step: QueuedStep) throws -> [UInt8] {
    let stamp = Stamp(at: step.occasion.at ?? .now, by: step.occasion.author?.username)
    if let request = try step.request(CheckOut.self) {
      try request.validate()
      var booking = try bookings[request.id.description].orNotFound(
        "id", "names no open booking in the offline copy")
      guard booking.status != .requested else {
        throw ServiceError(
          .conflict, "Booking \(booking.number) cannot be checked out: it is requested.")
      }
      try handOver(
        request.tags, stock: request.stock, on: &booking, adds: request.add == true,
        signature: request.signature, stamp)
      return try JSON.encode(booking)
    }
    if let request = try step.request(WalkUp.self) {
      try request.validate()
      let person = try people[request.person.description].orNotFound(
        "person", "names nobody in the offline copy")
      let room = try rooms.first { $0.id == person.room }.orNotFound(
        "person", "is of no known room")
      var booking = Booking(
        id: .init("queued_\(step.occasion.id)"), room: room.id, number: 0, person: person.id,
        personName: person.name,
        status: .confirmed, from: stamp.at.in(room.zone), lines: [], chargedDays: 0,
        currency: room.currency, total: 0, version: 0)
      if case .at(let end) = request.to { booking.to = end.moment(in: room.zone) }
      try handOver(
        request.tags, stock: request.stock, on: &booking, adds: true, signature: request.signature,
        stamp)
      return try JSON.encode(booking)
    }
    if let request = try step.request(CheckIn.self) {
      try request.validate()
      return try JSON.encode(DeskResult(bookings: takeBack(request, stamp)))
    }
    if let request = try step.request(ReportDamage.self) {
      try request.validate()
      units[try unit(tagged: request.tag, field: "tag").id.description]?.condition =
        request.condition
    }
    return try JSON.encode(DeskResult(bookings: []))
  }

  private func unit(tagged tag: String, field: String) throws -> GearUnit {
    let key = tag.matchKey
    return try units.values.first { $0.tag.matchKey == key }.orNotFound(
      field, "\(tag.quoted) is not the tag of any unit in the offline copy")
  }

  private mutating func handOver(
    _ tags: [String], stock: [StockCount]?, on booking: inout Booking, adds: Bool,
    signature: Signature?, _ stamp: Stamp
  ) throws {
    guard
      signature?.isEmpty == false
        || rooms.contains(where: { $0.id == booking.room && !$0.signatures })
    else {
      throw ServiceError.invalid(field: "signature", "is missing: the borrower has to sign")
    }
    let scanned = try tags.enumerated().map { try unit(tagged: $1, field: "tags[\($0)]") }
    let cases = Set(scanned.map(\.id))
    let packed = units.values.filter {
      $0.packedIn.map(cases.contains) == true && !cases.contains($0.id) && $0.booking == nil
        && $0.condition.isLendable
    }
    for unit in scanned + packed {
      guard unit.booking == nil, unit.condition.isLendable else {
        throw ServiceError(
          .conflict,
          "\(unit.tag) is \(unit.booking == nil ? unit.condition.name : "already out"), by the offline copy."
        )
      }
      guard booking.takeWaiting(1, of: unit.model, preferring: unit.id) == 1 || adds else {
        throw ServiceError(.conflict, "\(unit.tag) has no place on booking \(booking.number).")
      }
      put(
        Booking.Piece(unit: unit.id, tag: unit.tag, stage: .out, out: stamp), of: unit.model,
        on: &booking)
    }
    for count in stock ?? booking.stock(at: .held, .prepped) where count.quantity > 0 {
      _ = booking.takeWaiting(count.quantity, of: count.model, preferring: nil)
      let stage: Booking.Stage = models[count.model.description]?.kind == .consumable ? .used : .out
      put(
        Booking.Piece(quantity: count.quantity, stage: stage, out: stamp), of: count.model,
        on: &booking)
    }
    booking.status = .out
    keep(booking)
  }

  private func put(_ piece: Booking.Piece, of id: GearModel.ID, on booking: inout Booking) {
    let model = models[id.description]
    if !booking.lines.contains(where: { $0.model == id }) {
      let next = (booking.lines.map(\.id).max() ?? 0) + 1
      booking.lines.append(
        .init(
          id: next, model: id, kind: model?.kind, name: model?.name ?? "", quantity: 0, amount: 0))
    }
    let lines = booking.lines.indices.filter { booking.lines[$0].model == id }
    let held = { (line: Booking.Line) in line.pieces.reduce(0) { $0 + $1.quantity } }
    let index = lines.first { held(booking.lines[$0]) < booking.lines[$0].quantity } ?? lines[0]
    booking.lines[index].pieces.append(piece)
    booking.lines[index].quantity = max(booking.lines[index].quantity, held(booking.lines[index]))
  }

  /// A unit that is not out by the copy may have gone out at another desk, so it is not refused.
  private mutating func takeBack(_ request: CheckIn, _ stamp: Stamp) throws -> [Booking] {
    let scanned = try (request.tags ?? []).enumerated().map {
      try unit(tagged: $1, field: "tags[\($0)]")
    }
    let back = Set(scanned.map(\.id))
    let takesAll = scanned.isEmpty && request.stock == nil
    for damage in request.damage ?? [] {
      units[try unit(tagged: damage.tag, field: "damage").id.description]?.condition =
        damage.condition
    }
    return Set(scanned.compactMap(\.booking) + [request.booking].compactMap(\.self)).sorted()
      .compactMap { id in
        guard var booking = bookings[id.description] else { return nil }
        booking.bringBack(stamp) { takesAll || $0.unit.map(back.contains) == true }
        let isUnitOut = booking.lines.contains {
          $0.pieces.contains { $0.stage == .out && $0.unit != nil }
        }
        if request.stock == nil, !isUnitOut { booking.bringBack(stamp) { _ in true } }
        if booking.lines.allSatisfy({ $0.quantity(at: .out) == 0 }) {
          booking.status =
            booking.lines.contains { $0.model != nil && $0.quantity(at: .held, .prepped) > 0 }
            ? .confirmed : .returned
        }
        keep(booking)
        return booking
      }
  }
}

extension Booking {
  fileprivate func stock(at first: Stage, _ second: Stage) -> [StockCount] {
    lines.filter { $0.kind == .counted || $0.kind == .consumable }.compactMap { line in
      line.model.map { StockCount(model: $0, quantity: line.quantity(at: first, second)) }
    }
  }

  /// Takes up to so many waiting pieces off the booking, and says how many there were.
  fileprivate mutating func takeWaiting(
    _ quantity: Int, of model: GearModel.ID, preferring unit: GearUnit.ID?
  ) -> Int {
    var left = quantity
    let choices: [(Piece) -> Bool] = [{ $0.unit == unit }, { $0.unit == nil }, { _ in true }]
    for isChosen in choices {
      for line in lines.indices where lines[line].model == model {
        for (index, piece) in lines[line].pieces.enumerated()
        where piece.stage.isWaiting && isChosen(piece) {
          let taken = min(left, piece.quantity)
          lines[line].pieces[index].quantity -= taken
          left -= taken
        }
        lines[line].pieces.removeAll { $0.quantity == 0 }
      }
    }
    return quantity - left
  }

  fileprivate mutating func bringBack(_ stamp: Stamp, where isBack: (Piece) -> Bool) {
    for line in lines.indices {
      for (index, piece) in lines[line].pieces.enumerated()
      where piece.stage == .out && isBack(piece) {
        lines[line].pieces[index].stage = .in
        lines[line].pieces[index].returned = stamp
      }
    }
  }
}
