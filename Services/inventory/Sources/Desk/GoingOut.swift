import GearbusDatabase

extension Ledger {
  func prepBooking(_ request: PrepBooking) throws -> Booking {
    var booking = try booking(request.id)
    try booking.require(.confirmed, .out, toBe: "prepped")
    let step = try DeskStep(on: booking, in: self)
    try place(outgoingScans(of: request.tags), on: &booking, as: .prepped) {
      $0.prepped = step.stamp
    }
    try booking.moveStock(request.stock, from: [.held]) { piece, _ in
      piece.stage = .prepped
      piece.prepped = step.stamp
    }
    guard booking != step.before else { return try present(booking) }
    try enforce(
      Admission(ledger: self, booking: booking).admitAtDesk(replacing: step.before),
      override: request.override, on: booking)
    try step.finish(&booking, as: .prepped)
    return try present(booking)
  }

  func checkOut(_ request: CheckOut) throws -> Booking {
    let before = try booking(request.id, version: request.version)
    var booking = before
    revive(&booking)
    try booking.require(.confirmed, .out, toBe: "checked out")
    let scans = try outgoingScans(of: request.tags)
    if request.add == true { try addUnbooked(scans, stock: request.stock ?? [], to: &booking) }
    if booking != before {
      try admit(&booking, replacing: before, override: request.override, atDesk: true)
    } else {
      try enforce(
        RoomRules(ledger: self, room: room(booking.room), booking: booking, old: booking)
          .standingBreaches(), override: request.override, on: booking)
    }
    return try handOver(
      scans, stock: request.stock, on: booking, signature: request.signature,
      collector: collector(request.collectedBy, of: booking),
      override: request.override)
  }

  func walkUp(_ request: WalkUp) throws -> Booking {
    let person = try borrower(request.person, field: "person")
    let minute = Timestamp(millisecondsSince1970: now.millisecondsSince1970 / 60_000 * 60_000)
    var booking = try draft(
      for: person, during: Period(from: RoomTime(minute), to: request.to, in: room(person.room)),
      notes: request.notes)
    let scans = try outgoingScans(of: request.tags)
    try addUnbooked(scans, stock: [], to: &booking)
    for (index, count) in (request.stock ?? []).enumerated() {
      try add(count, place: index, to: &booking)
    }
    guard !booking.lines.isEmpty else { throw Self.nothingToHandOver }
    try admit(&booking, replacing: nil, override: request.override, atDesk: true)
    return try handOver(
      scans, stock: nil, on: booking, signature: request.signature, override: request.override)
  }

  func swapUnit(_ request: SwapUnit) throws -> Booking {
    let old = try unit(tagged: request.tag, field: "tag")
    let new = try unit(tagged: request.newTag, field: "newTag")
    guard let id = request.booking ?? old.booking else {
      throw ServiceError.invalid(field: "booking", "is needed, since \(old.tag) is not out")
    }
    guard new.model == old.model, new.id != old.id else {
      throw ServiceError.invalid(field: "newTag", "must be another unit of \(old.modelName.quoted)")
    }
    try requireOnShelf(Scan(unit: new, field: "newTag"))
    var booking = try booking(id, field: "booking")
    let step = try DeskStep(on: booking, in: self)
    func isLive(_ piece: Booking.Piece, _ unit: GearUnit) -> Bool {
      piece.unit == unit.id && (piece.stage.isWaiting || piece.stage == .out)
    }
    guard let line = booking.lines.firstIndex(where: { $0.pieces.contains { isLive($0, old) } }),
      let position = booking.lines[line].pieces.firstIndex(where: { isLive($0, old) })
    else {
      throw ServiceError(
        .conflict, field: "tag", "\(old.tag) is neither pinned nor out on booking \(booking.number)"
      )
    }
    guard !booking.lines.contains(where: { $0.pieces.contains { isLive($0, new) } }) else {
      throw ServiceError(
        .conflict, field: "newTag", "\(new.tag) is on booking \(booking.number) already")
    }
    var piece = booking.lines[line].pieces[position]
    let signed =
      piece.stage == .out && request.signature?.isEmpty == false
      ? HandOver.ID.unique(prefix: "hnd") : nil
    if piece.stage == .out {
      // The late fee runs on with the new unit, so none is charged for the old one.
      var returned = piece
      returned.stage = .swapped
      returned.returned = step.stamp
      booking.lines[line].pieces.append(returned)
      piece = Booking.Piece(stage: .out, out: step.stamp, handOver: signed)
    }
    piece.unit = new.id
    piece.tag = new.tag
    piece.prepped = piece.stage == .prepped ? step.stamp : nil
    booking.lines[line].pieces[position] = piece
    try enforce(
      Admission(ledger: self, booking: booking).admitAtDesk(replacing: step.before),
      override: request.override, on: booking)
    try step.finish(&booking, as: .swapped, note: "\(old.tag) → \(new.tag)")
    return try signed.map {
      try freeze(booking, as: $0, kind: .out, tags: [new.tag], signature: request.signature)
    } ?? present(booking)
  }

  private static let nothingToHandOver = ServiceError.invalid(
    field: "tags", "must name a unit: nothing would be handed over")

  private func handOver(
    _ scans: [Scan], stock: [StockCount]?, on old: BookingRecord, signature: Signature?,
    collector: Booking.Mate? = nil,
    override: String?
  ) throws -> Booking {
    let step = try DeskStep(on: old, in: self)
    let id = HandOver.ID.unique(prefix: "hnd")
    guard signature?.isEmpty == false || !step.room.signatures else {
      throw ServiceError.invalid(
        field: signature == nil ? "signature" : "signature.strokes",
        "is \(signature == nil ? "missing" : "empty"): the borrower has to sign")
    }
    var booking = old
    let send: BookingRecord.Change = { piece, line in
      piece.stage = line.kind == .consumable ? .used : .out
      piece.out = step.stamp
      piece.handOver = id
    }
    try place(scans, on: &booking, as: .out) {
      $0.out = step.stamp
      $0.handOver = id
    }
    try booking.moveStock(stock, from: [.prepped, .held], send)
    let hasGear = booking.lines.contains { $0.isPooled && $0.kind != .space }
    guard booking != old || !hasGear else { throw Self.nothingToHandOver }
    try booking.sendCompanions(send)
    guard booking != old else { throw Self.nothingToHandOver }
    try enforce(
      Admission(ledger: self, booking: booking).admitAtDesk(replacing: old), override: override,
      on: booking)
    // With only consumables gone there is nothing to wait for.
    if booking.lines.contains(where: { $0.isPooled && $0.quantity { $0 == .used } > 0 }) {
      booking.bringCompanions(from: .out) { piece, _ in piece.stage = .used }
    }
    try step.finish(&booking, as: .out)
    return try freeze(
      booking, as: id, kind: .out, tags: scans.map(\.unit.tag), signature: signature,
      collector: collector)
  }

  /// Makes room on the booking for whatever it has no place for. Kits go first, since their parts
  /// make places too.
  func addUnbooked(_ scans: [Scan], stock: [StockCount], to booking: inout BookingRecord)
    throws
  {
    func shortfall(of model: GearModel.ID, wanted: Int) -> Int {
      wanted - booking.lines.reduce(0) { $0 + ($1.model == model ? $1.quantity(\.isWaiting) : 0) }
    }
    let byModel = Dictionary(grouping: scans, by: \.unit.model)
    let models = try scans.map(\.unit.model).withoutRepeats.map { try find(GearModel.self, $0) }
    for model in models.filter({ $0.kind == .kit }) + models.filter({ $0.kind != .kit }) {
      guard let scans = byModel[model.id],
        case let missing = shortfall(of: model.id, wanted: scans.count), missing > 0
      else { continue }
      guard model.room == booking.room else {
        throw ServiceError(
          .conflict, field: scans[0].field, "\(scans[0].unit.tag) belongs to another room")
      }
      try grow(&booking, by: missing, of: model.id, field: scans[0].field)
    }
    for (index, count) in stock.enumerated() {
      try add(
        StockCount(
          model: count.model, quantity: shortfall(of: count.model, wanted: count.quantity)),
        place: index, to: &booking)
    }
  }

  private func add(_ count: StockCount, place: Int, to booking: inout BookingRecord) throws {
    let field = "stock[\(place)].model"
    let model = try find(GearModel.self, count.model, in: booking.room, field: field)
    guard model.kind == .counted || model.kind == .consumable else {
      throw ServiceError.invalid(field: field, "\(model.name.quoted) is not counted gear")
    }
    if count.quantity > 0 { try grow(&booking, by: count.quantity, of: model.id, field: field) }
  }
}
