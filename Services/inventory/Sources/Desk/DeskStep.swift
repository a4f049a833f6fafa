import GearbusDatabase

/// One step at the desk on one booking. Its pieces are moved, and `finish` then brings everything
/// else into line with them: units, stock, money, status and history.
final class DeskStep {
  let ledger: Ledger
  let room: Room
  let stamp: Stamp
  let before: BookingRecord
  private var entries: [LedgerEntry] = []

  init(on booking: BookingRecord, in ledger: Ledger) throws {
    self.ledger = ledger
    before = booking
    room = try ledger.room(booking.room)
    stamp = ledger.stamp(in: room)
  }

  /// Charges for a piece. Returns the entry's id, or nil if it costs nothing.
  func charge(_ kind: LedgerEntry.Kind, _ amount: Money, note: String) throws -> LedgerEntry.ID? {
    guard amount > 0 else { return nil }
    entries.append(try ledger.entry(kind, amount, on: before, note: note))
    return entries.last?.id
  }

  /// Reverses a charge, unless staff have waived it. Returns what was reversed.
  @discardableResult
  func reverse(_ id: LedgerEntry.ID?, note: String) throws -> Money? {
    guard !entries.contains(where: { $0.reverses == id }),
      let reversal = try ledger.reversal(of: id, on: before, note: note)
    else { return nil }
    entries.append(reversal)
    return 0 - reversal.amount
  }

  func describe(_ piece: Booking.Piece, on line: BookingRecord.Line) throws -> String {
    try piece.tag.map { "\($0) (\(try ledger.name(of: line)))" }
      ?? "\(piece.quantity) × \(ledger.name(of: line))"
  }

  /// Ends a piece's time out, and with it the late fee.
  func close(_ piece: inout Booking.Piece, on line: BookingRecord.Line, as stage: Booking.Stage)
    throws
  {
    piece.stage = stage
    if stage == .lost { piece.lost = stamp } else { piece.returned = stamp }
    let days = before.lateDays(in: room, at: stamp.at)
    guard days > 0, let fee = line.rates.lateFee else { return }
    piece.lateFee = try charge(
      .lateFee, fee.times(days).times(piece.quantity),
      note: "\(describe(piece, on: line)), \(counted(days, "day")) late")
  }

  func finish(_ booking: inout BookingRecord, as action: HistoryEvent.Action, note: String? = nil)
    throws
  {
    booking.settleStatus(at: stamp.at)
    let old = Self.stagesOfUnits(in: before)
    let new = Self.stagesOfUnits(in: booking)
    for id in Set(old.keys).union(new.keys).sorted() where old[id] != new[id] {
      // A pin that only gave way, or was released, is nothing that happened to its unit.
      guard
        (old[id] ?? []).union(new[id] ?? []).contains(where: { $0 != .held && $0 != .released })
          || action == .swapped
      else { continue }
      var unit = try ledger.find(GearUnit.self, id)
      let isOut = new[id]?.contains(.out) == true
      if isOut != (unit.booking == booking.id) {
        unit.booking = isOut ? booking.id : nil
        try ledger.store(&unit)
      }
      let gaveWay = new[id] == nil && (action == .out || action == .prepped)
      try ledger.record(gaveWay ? .released : action, on: booking, unit: unit, note: note)
    }
    let moved = try zip(before.lines, booking.lines).filter { $0.0.kind?.hasUnits != true }
      .compactMap(settleStock)
    if !moved.isEmpty {
      try ledger.record(
        action, on: booking, note: (moved + [note].compactMap(\.self)).joined(separator: ", "))
    }
    for entry in entries { try ledger.post(entry, on: &booking) }
    try ledger.save(&booking)
  }

  /// Takes what was used up or lost out of a model's stock, or puts it back. Says what moved.
  private func settleStock(from old: BookingRecord.Line, to new: BookingRecord.Line) throws
    -> String?
  {
    let moved = Booking.Stage.known.filter { $0 != .released }.reduce(0) { sum, stage in
      sum + max(0, new.quantity { $0 == stage } - old.quantity { $0 == stage })
    }

    let gone =
      new.quantity { $0 == .used || $0 == .lost } - old.quantity { $0 == .used || $0 == .lost }
    if gone != 0, new.isStock, let id = new.model {
      let stored = try ledger.find(GearModel.self, id)
      var model = stored
      guard let stock = model.stock, gone <= stock || model.kind != .consumable else {
        throw ServiceError(
          .conflict,
          "Not enough \(model.name.quoted): \(gone) asked for, and the room has \(model.stock ?? 0)."
        )
      }
      model.stock = max(0, stock - gone)
      _ = try ledger.save(model, replacing: stored)
    }
    return try moved == 0 && gone == 0 ? nil : "\(max(moved, abs(gone))) × \(ledger.name(of: new))"
  }

  private static func stagesOfUnits(in booking: BookingRecord) -> [GearUnit.ID: Set<Booking.Stage>]
  {
    booking.lines.lazy.flatMap(\.pieces).reduce(into: [:]) { stages, piece in
      if let unit = piece.unit { stages[unit, default: []].insert(piece.stage) }
    }
  }
}
