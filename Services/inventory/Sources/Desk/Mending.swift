import GearbusDatabase

// Taking back a step at the desk. Nothing is erased: history and the ledger get more rows.
extension Ledger {
  func undoScan(_ request: UndoScan) throws -> Booking {
    let unit = try unit(tagged: request.tag, field: "tag")
    let last = try transaction.first(
      "SELECT booking FROM history WHERE unit = \(unit.id) AND booking IS NOT NULL AND action <> 'released' ORDER BY sequence DESC LIMIT 1"
    ) { try $0["booking"] as Booking.ID }
    let nothing = ServiceError(
      .conflict, field: "tag", "\(unit.tag) has no scan that can be undone")
    guard let id = unit.booking ?? last else { throw nothing }
    var booking = try booking(id)
    let pieces = booking.lines.flatMap(\.pieces)
    // A unit can cross the desk twice on one booking. What is not over is the later time.
    let own = pieces.filter { $0.unit == unit.id }
    let unfinished = [Booking.Stage.out, .lost, .prepped].lazy.compactMap { stage in
      own.first { $0.stage == stage }
    }.first
    guard
      let piece = unfinished
        ?? own.max(by: { $0.returned?.at ?? .placeholder < $1.returned?.at ?? .placeholder })
    else { throw nothing }
    let step = try DeskStep(on: booking, in: self)

    /// The piece, and if it was the only unit of its scan, whatever else moved by that.
    func ofSameScan(_ mark: @escaping (Booking.Piece) -> Stamp?) -> (
      Booking.Piece, BookingRecord.Line
    ) -> Bool {
      let isAlone = !pieces.contains {
        $0.unit != nil && $0.unit != unit.id && mark($0) == mark(piece)
      }
      return { other, line in
        other == piece
          || (other.unit == nil && mark(other) == mark(piece)
            && (other.stage == piece.stage || (other.stage == .used && piece.stage == .out))
            && (isAlone || (!line.isPooled && piece.stage == .in)))
      }
    }
    switch piece.stage {
    case .prepped:
      let isUndone = ofSameScan(\.prepped)
      booking.changePieces { if isUndone($0, $1) { $0.unprep() } }
    case .out where piece.handOver != nil:
      let isUndone = ofSameScan(\.out)
      booking.changePieces { if isUndone($0, $1), $0.handOver == piece.handOver { $0.recall() } }
      if !booking.lines.contains(where: { $0.pieces.contains { $0.handOver == piece.handOver } }) {
        try void(piece.handOver, in: booking.room)
      }
    case .in where piece.lost == nil && unit.condition != .lost:
      // It cannot be out again here if it has been on another loan since.
      guard
        try !exists(
          "holds WHERE unit = \(unit.id) AND ends > \(piece.returned?.at) AND stage IN ('in', 'shelved', 'swapped')"
        )
      else { throw nothing }
      let isUndone = ofSameScan(\.returned)
      try booking.changePieces { piece, line in
        guard isUndone(piece, line) else { return }
        try step.reverse(piece.lateFee, note: "The scan was undone")
        piece.stage = .out
        piece.returned = nil
        piece.lateFee = nil
      }
    case .shelved:
      let isUndone = ofSameScan(\.shelved)
      booking.changePieces {
        if isUndone($0, $1) {
          $0.stage = .in
          $0.shelved = nil
        }
      }
    default: throw nothing
    }
    try step.finish(&booking, as: .undone, note: piece.stage.name)
    return try present(booking)
  }

  func voidCheckOut(_ request: VoidCheckOut) throws -> Booking {
    var booking = try booking(request.id)
    let standing: SQL = "booking = \(booking.id) AND kind = 'out' AND voided_at IS NULL"
    let id = try transaction.first(
      "SELECT id FROM hand_overs WHERE \(.all(standing, request.handOver.map { "id = \($0)" })) ORDER BY sequence DESC LIMIT 1"
    ) {
      try $0["id"] as HandOver.ID
    }.orNotFound("handOver", "names no hand-over of booking \(booking.number) that can be voided")
    let step = try DeskStep(on: booking, in: self)
    try booking.changePieces { piece, line in
      guard piece.handOver == id else { return }
      guard piece.stage == .out || piece.stage == .used else {
        throw ServiceError(
          .conflict,
          "That hand-over cannot be voided: \(try step.describe(piece, on: line)) is \(piece.stage) already."
        )
      }
      piece.recall()
    }
    try void(id, in: booking.room)
    try step.finish(&booking, as: .voided, note: request.reason.trimmed)
    return try present(booking)
  }
}

extension Booking.Piece {
  /// As it was before it went out.
  fileprivate mutating func recall() {
    stage = .prepped
    out = nil
    handOver = nil
    if prepped == nil { unprep() }
  }

  /// As it was before it was picked: a unit that was only chosen at the scan is let go.
  fileprivate mutating func unprep() {
    stage = .held
    prepped = nil
    if !pinned {
      unit = nil
      tag = nil
    }
  }
}
