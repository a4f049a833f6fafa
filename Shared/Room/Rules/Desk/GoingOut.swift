import Foundation
import GearbusContracts
import GearbusMessaging

// Gear leaves the room.
extension BookingRecord {
  static let nothingToHandOver = ServiceError.invalid(
    field: "tags", "must name a unit: nothing would be handed over")

  /// Picks units and counts for the booking, to wait at the desk.
  package mutating func prep(_ scans: [Scan], stock: [StockCount]?, in step: DeskStep) throws {
    try place(scans, as: .prepped) { $0.prepped = step.stamp }
    try moveStock(stock, from: [.held]) { piece, _ in
      piece.stage = .prepped
      piece.prepped = step.stamp
    }
  }

  /// Makes room on the booking for whatever it has no place for. Kits go first, since their parts
  /// make places too.
  package mutating func addUnbooked(_ scans: [Scan], stock: [StockCount], given facts: BookingFacts)
    throws
  {
    let byModel = Dictionary(grouping: scans, by: \.unit.model)
    let models = scans.map(\.unit.model).withoutRepeats.compactMap { facts.models[$0] }
    for model in models.filter({ $0.kind == .kit }) + models.filter({ $0.kind != .kit }) {
      guard let scans = byModel[model.id],
        case let missing = scans.count - waiting(of: model.id), missing > 0
      else { continue }
      guard model.room == room else {
        throw ServiceError(
          .conflict, field: scans[0].field, "\(scans[0].unit.tag) belongs to another room")
      }
      try add(missing, of: model.id, field: scans[0].field, given: facts)
    }
    for (index, count) in stock.enumerated() {
      try add(
        StockCount(
          model: count.model, quantity: count.quantity - waiting(of: count.model)),
        place: index, given: facts)
    }
  }

  /// Gives a new booking the lines of a loan that nobody booked. Its counts come on top of the kits'.
  mutating func addWalkUp(_ scans: [Scan], stock: [StockCount], given facts: BookingFacts)
    throws
  {
    try addUnbooked(scans, stock: [], given: facts)
    for (index, count) in stock.enumerated() { try add(count, place: index, given: facts) }
    guard !lines.isEmpty else { throw Self.nothingToHandOver }
  }

  /// Sends out these units, and so much counted gear, or with nil all of it.
  package mutating func handOver(
    _ scans: [Scan], stock: [StockCount]?, as id: HandOver.ID,
    in step: DeskStep
  ) throws {
    func send(_ piece: inout Piece, on line: Line) {
      piece.stage = line.kind == .consumable ? .used : .out
      piece.out = step.stamp
      piece.handOver = id
    }
    try place(scans, as: .out) {
      $0.out = step.stamp
      $0.handOver = id
    }
    try moveStock(stock, from: [.prepped, .held], send)
    let hasGear = lines.contains { $0.isPooled && $0.kind != .space }
    guard self != step.before || !hasGear else { throw Self.nothingToHandOver }
    sendCompanions(send)
    guard self != step.before else { throw Self.nothingToHandOver }
    // With only consumables gone there is nothing to wait for.
    if lines.contains(where: { $0.isPooled && $0.quantity { $0 == .used } > 0 }) {
      bringCompanions(from: .out) { piece, _ in piece.stage = .used }
    }
  }

  /// The mate who may sign for a booking in its borrower's place.
  func collector(_ account: Account.ID?) throws -> Booking.Mate? {
    guard let account else { return nil }
    guard let mate = crew?.first(where: { $0.account == account && $0.may == .collect })
    else {
      throw ServiceError(
        .conflict, field: "collectedBy",
        "is not somebody whom the borrower has named to collect booking \(number)")
    }
    return mate
  }

  /// Notes that these units and all counted gear have been out since the start, with nothing signed.
  package mutating func markAsOut(_ scans: [Scan], in room: Room) throws {
    let stamp = Stamp(at: period.start.in(room.zone))
    try place(scans, as: .out) { $0.out = stamp }
    try moveStock(nil, from: [.held]) { piece, _ in
      piece.stage = .out
      piece.out = stamp
    }
  }

  /// Puts one unit in the place of another that is pinned or out. Says whether that one was out.
  /// `handOver` is what the borrower signs for the new one, if anything.
  package mutating func swap(
    _ old: GearUnit, for new: GearUnit, handOver: HandOver.ID?, in step: DeskStep
  )
    throws -> Bool
  {
    func isLive(_ piece: Piece, _ unit: GearUnit) -> Bool {
      piece.unit == unit.id && (piece.stage.isWaiting || piece.stage == .out)
    }
    guard let line = lines.firstIndex(where: { $0.pieces.contains { isLive($0, old) } }),
      let position = lines[line].pieces.firstIndex(where: { isLive($0, old) })
    else {
      throw ServiceError(
        .conflict, field: "tag", "\(old.tag) is neither pinned nor out on booking \(number)"
      )
    }
    guard !lines.contains(where: { $0.pieces.contains { isLive($0, new) } }) else {
      throw ServiceError(
        .conflict, field: "newTag", "\(new.tag) is on booking \(number) already")
    }
    var piece = lines[line].pieces[position]
    let wasOut = piece.stage == .out
    if wasOut {
      // The late fee runs on with the new unit, so none is charged for the old one.
      var returned = piece
      returned.stage = .swapped
      returned.returned = step.stamp
      lines[line].pieces.append(returned)
      piece = Piece(stage: .out, out: step.stamp, handOver: handOver)
    }
    piece.unit = new.id
    piece.tag = new.tag
    piece.prepped = piece.stage == .prepped ? step.stamp : nil
    lines[line].pieces[position] = piece
    return wasOut
  }

  private mutating func add(_ count: StockCount, place: Int, given facts: BookingFacts) throws {
    let field = "stock[\(place)].model"
    let model = try facts.model(count.model, field: field)
    guard model.kind == .counted || model.kind == .consumable else {
      throw ServiceError.invalid(field: field, "\(model.name.quoted) is not counted gear")
    }
    if count.quantity > 0 { try add(count.quantity, of: model.id, field: field, given: facts) }
  }
}

extension Period {
  /// A walk-up loan begins with the present minute, or with that in which its total was just shown.
  init(walkUpUntil end: PeriodEnd, in room: Room, at now: Timestamp, shownAt: Timestamp?) throws {
    let start = shownAt.flatMap { ((now - .minutes(10))...now).contains($0) ? $0 : nil } ?? now
    let minute = Timestamp(millisecondsSince1970: start.millisecondsSince1970 / 60_000 * 60_000)
    try self.init(from: RoomTime(minute), to: end, in: room)
  }
}
