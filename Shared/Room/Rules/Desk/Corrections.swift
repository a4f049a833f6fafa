import GearbusContracts
import GearbusMessaging

// Taking back a step at the desk.
extension BookingRecord {
  /// The piece whose last scan `undo` would take back. Nil if the unit was never on this booking.
  package func lastPiece(of unit: GearUnit.ID) -> Piece? {
    // A unit can cross the desk twice on one booking. What is not over is the later time.
    let own = lines.flatMap(\.pieces).filter { $0.unit == unit }
    let unfinished = [Booking.Stage.out, .lost, .prepped].lazy.compactMap { stage in
      own.first { $0.stage == stage }
    }.first
    return unfinished
      ?? own.max { $0.returned?.at ?? .placeholder < $1.returned?.at ?? .placeholder }
  }

  /// Takes back the scan that brought a unit's piece to its stage. False if no scan did, or if the
  /// unit is lost.
  package mutating func undo(_ piece: Piece, of unit: GearUnit, in step: inout DeskStep) -> Bool {
    let pieces = lines.flatMap(\.pieces)

    /// The piece, and if it was the only unit of its scan, whatever else moved by that.
    func ofSameScan(_ mark: @escaping (Piece) -> Stamp?) -> (
      Piece, Line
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
      changePieces { if isUndone($0, $1) { $0.unprep() } }
    case .out where piece.handOver != nil:
      let isUndone = ofSameScan(\.out)
      changePieces { if isUndone($0, $1), $0.handOver == piece.handOver { $0.recall() } }
    case .in where piece.lost == nil && unit.condition != .lost:
      let isUndone = ofSameScan(\.returned)
      changePieces { piece, line in
        guard isUndone(piece, line), piece.tally != .counted else { return }
        piece.reopen(in: &step, because: "The scan was undone")
      }
    case .shelved:
      let isUndone = ofSameScan(\.shelved)
      changePieces {
        if isUndone($0, $1) {
          $0.stage = .in
          $0.shelved = nil
        }
      }
    default: return false
    }
    return true
  }

  /// Puts all that went out in a hand-over back as it was before.
  package mutating func recall(_ handOver: HandOver.ID, given facts: BookingFacts) throws {
    try changePieces { piece, line in
      guard piece.handOver == handOver else { return }
      guard piece.stage == .out || piece.stage == .used else {
        throw ServiceError(
          .conflict,
          "That hand-over cannot be voided: \(facts.describe(piece, on: line)) is \(piece.stage) already."
        )
      }
      piece.recall()
    }
  }
}

extension BookingRecord.Piece {
  /// As it was before it went out.
  fileprivate mutating func recall() {
    stage = .prepped
    out = nil
    handOver = nil
    tally = nil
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
